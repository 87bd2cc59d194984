import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import ClassVar

from django.utils.translation import gettext as _

from ..document import Block, PostRow, Quote, Run, Runs, merged
from ..escaping import escape_address

COLOURS = {"harm": "#d9434a", "heal": "#2b9350", "magic": "#447ddb", "notable": "#b3780a", "faint": "#808080"}
"""They read on light themes and on dark ones."""
GAUGE_COLOURS = {"good": "heal", "warn": "notable", "bad": "harm"}
BOLD = ("strong", "heading", "harm", "heal", "magic", "notable")


@dataclass(frozen=True)
class Markup(ABC):
    """`write` gives a whole text, and `line` a few runs."""

    colours: Mapping[str, str] = field(default_factory=lambda: COLOURS)
    engine: str = ""
    """The forum's software, if staff have named it: no small print or mention works on them all."""

    syntax: ClassVar[str]
    SMALL: ClassVar[Mapping[str, str]] = {}
    """Small print, by engine, with `{}` for its text."""
    SPOILER: ClassVar[str] = "{}"
    """For any other engine. At worst its tags show, whereas another engine's small print may be huge."""
    line_break = "\n"
    block_break = "\n\n"

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def dress(self, text: str, run: Run) -> str:
        """Gives the run's style to `text`, which is escaped and has no space at either end."""

    @abstractmethod
    def link(self, label: str, address: str) -> str:
        """Both are escaped, as for `image`. With no label, the address shows."""

    @abstractmethod
    def image(self, description: str, address: str) -> str: ...

    @abstractmethod
    def quote(self, lines: list[str], quote: Quote) -> str: ...

    def escape_anywhere(self, text: str) -> str:
        """For the staff's own markup, where it may be a tag's option or a link's label."""
        return self.escape(text.replace('"', "”").replace("'", "’"))

    def mention(self, name: str) -> str:
        """Quotes show where a name ends. XenForo needs none, and would not read them."""
        if self.engine == "xenforo" or re.fullmatch(r"\w+", name, re.ASCII):
            return f"@{self.escape(name)}"
        quote = "'" if '"' in name else '"'
        return f"@{quote}{self.escape(name)}{quote}"

    def join(self, pieces: list[str]) -> str:
        return "".join(pieces)

    def line(self, runs: Runs) -> str:
        pieces = []
        for run in merged(runs):
            before, words, after = run.text.partition(run.text.strip() or run.text)
            pieces += (
                [before, self._words(run._replace(text=words), after), after] if words.strip() else [words]
            )
        return self.join([piece for piece in pieces if piece]).strip()

    def _words(self, run: Run, after: str) -> str:
        if run.style == "mention":
            return self.mention(run.text)
        # The space that follows spares a colon its hidden one.
        text = self.escape(run.text + after).removesuffix(after)
        if run.style == "image":
            return self.image(text, escape_address(run.url))
        if run.url:
            text = self.link("" if run.text == run.url else text, escape_address(run.url))
        return self.dress(text, run)

    def arrange(self, blocks: list[Block]) -> list[Block]:
        """The blocks in the layouts that this format has."""
        return list(map(self._in_lines, blocks))

    def _in_lines(self, block: Block) -> Block:
        """A spoiler becomes small print."""
        if block.layout != "spoiler":
            return replace(block, layout="lines")
        rows = [PostRow([[run._replace(style="faint") for run in row.runs]]) for row in block.rows]
        return Block(rows, layout="small", role=block.role)

    def small(self, text: str) -> str:
        return self.SMALL.get(self.engine, self.SPOILER).format(text)

    def row(self, block: Block, row: PostRow) -> list[str]:
        """Its lines."""
        return [self.line(runs) for runs in ([row.runs, row.dice] if row.dice else [row.runs])]

    def paragraph(self, lines: list[str]) -> str:
        return self.line_break.join(lines)

    def passages(self, block: Block, rows: list[PostRow]) -> Iterable[str]:
        for quote, group in groupby(rows, lambda row: row.quote):
            lines = [line for row in group for line in self.row(block, row)]
            yield self.quote(lines, quote) if quote else self.paragraph(lines)

    def rows(self, block: Block, rows: list[PostRow]) -> str:
        return self.line_break.join(self.passages(block, rows))

    def block(self, block: Block) -> str:
        title = [self.line([Run(block.title, "heading")])] if block.title else []
        return self.line_break.join(title + ([self.rows(block, block.rows)] if block.rows else []))

    def write(self, blocks: Iterable[Block]) -> str:
        return self.block_break.join(
            self.raw(block.rows[0].runs[0].text) if block.role == "raw" else self.block(block)
            for block in blocks
        )

    def raw(self, text: str) -> str:
        return text


def fold_dice(blocks: list[Block]) -> list[Block]:
    """Moves each block's dice into a spoiler after it."""
    arranged = []
    for block in blocks:
        arranged.append(replace(block, rows=[replace(row, dice=[]) for row in block.rows]))
        if dice := [PostRow([_roller(row), row.dice]) for row in block.rows if row.dice]:
            arranged.append(Block(dice, _("The dice"), "spoiler", "dice"))
    return arranged


def _roller(row: PostRow) -> Runs:
    return [Run(row.roller, "strong")] if row.roller else []
