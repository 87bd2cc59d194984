"""Fits a post to the forum's limit. Rows are shared out before they get their tags, so none is left open."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from django.utils.text import Truncator

from rpgcombat.community.markup.document import Block, Post, PostRow, Run, Runs, row
from rpgcombat.community.markup.formats import Markup

SWORDS = "⚔"
LONGEST_TITLE = 60


@dataclass(frozen=True)
class Part:
    """A whole post: its `text` to copy, and the `blocks` that it shows."""

    text: str
    blocks: list[Block]

    @property
    def size(self) -> int:
        return size(self.text)


def size(text: str) -> int:
    """As the strictest engines count: in UTF-16 units, and two for a line break, as a form sends it."""
    return len(text.encode("utf-16-le")) // 2 + text.count("\n")


def split(post: Post, markup: Markup, limit: int) -> list[Part]:
    blocks = [block for block in markup.arrange(post.blocks) if block.rows]
    whole = _part(post, markup, blocks, "")
    if whole.size <= limit:
        return [whole]
    shares = list(_share_out(blocks, markup, room_in(post, markup, limit)))
    return [_part(post, markup, share, f" ({nth}/{len(shares)})") for nth, share in enumerate(shares, 1)]


def room_in(post: Post, markup: Markup, limit: int) -> int:
    """What each part has left, after the lines that they all have."""
    return limit - _part(post, markup, [], " (9999/9999)").size


def _part(post: Post, markup: Markup, blocks: list[Block], numbering: str) -> Part:
    heading = Run(f"{Truncator(post.title).chars(LONGEST_TITLE)} · {post.subject}", "heading")
    # Within our two marks, so that the reader of pastes skips them too.
    header, footer = (
        [Block([row(Run(text, "raw"))], role="raw")] if text else [] for text in (post.header, post.footer)
    )
    blocks = [
        Block([row(f"{SWORDS} ", heading, numbering)], role="first-line"),
        *header,
        *blocks,
        *footer,
        Block([row(f"{SWORDS} rpgcombat · {post.mark} {SWORDS}")], role="last-line"),
    ]
    return Part(markup.write(blocks), blocks)


def _share_out(blocks: list[Block], markup: Markup, room: int) -> Iterator[list[Block]]:
    share: list[Block] = []
    left = room
    for block in blocks:
        frame = size(markup.block(replace(block, rows=[])) + markup.block_break)
        begun = False
        for one in (piece for whole in block.rows for piece in _pieces(whole, block, markup, room - frame)):
            cost = _cost(one, block, markup)
            if share and cost + (0 if begun else frame) > left:
                yield share
                share, left, begun = [], room, False
            if not begun:
                share.append(replace(block, rows=[]))
                left, begun = left - frame, True
            share[-1].rows.append(one)
            left -= cost
    yield share


def _cost(one: PostRow, block: Block, markup: Markup) -> int:
    return size(markup.rows(block, [one]) + markup.line_break)


def _pieces(whole: PostRow, block: Block, markup: Markup, room: int) -> Iterator[PostRow]:
    """The row itself if a post can hold it; otherwise cut, between two words if possible."""
    if _cost(whole, block, markup) <= room:
        yield whole
        return

    def fits(runs: Runs) -> bool:
        return _cost(PostRow([runs], quote=whole.quote), block, markup) <= room

    for runs in ([_unlinked(run, fits) for run in whole.runs], whole.dice):
        while runs:
            head, runs = _cut(runs, _longest_start(runs, fits, room))
            yield PostRow([head], quote=whole.quote)


def _unlinked(run: Run, fits: Callable[[Runs], bool]) -> Run:
    """An address that no post could hold is given as text."""
    is_bare = run.text == run.url
    if (
        not run.url
        or run.style == "image"
        or fits([run if is_bare else run._replace(text=run.text.strip()[:1])])
    ):
        return run
    return run._replace(text=run.url if is_bare else f"{run.text} ({run.url})", url="")


def _longest_start(runs: Runs, fits: Callable[[Runs], bool], room: int) -> int:
    text = "".join(run.text for run in runs)
    lengths = range(1, min(len(text), room) + 1)
    length = bisect_right(lengths, False, key=lambda n: not fits(_cut(runs, n)[0]))
    if length == len(text):
        return length
    # 0: not even a part of the first run fits, so it goes whole.
    return text.rfind(" ", 0, length) + 1 or length or len(runs[0].text) or len(text)


def _cut(runs: Runs, length: int) -> tuple[Runs, Runs]:
    for index, run in enumerate(runs):
        if length < len(run.text):
            head, tail = run._replace(text=run.text[:length]), run._replace(text=run.text[length:])
            return [*runs[:index], head], [tail, *runs[index + 1 :]]
        length -= len(run.text)
    return runs, []
