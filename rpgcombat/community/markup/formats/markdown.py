import re
from itertools import pairwise
from unicodedata import category

from ..document import Block, PostRow, Quote, Run, Runs
from ..escaping import ZERO_WIDTH, defuse
from .base import BOLD, Markup


class Markdown(Markup):
    """What Discord and Discourse both read, so no tables and no colours."""

    syntax = "markdown"
    line_break = "  \n"
    SMALL = {"discord": "-# {}", "discourse": "<small>{}</small>"}
    SPOILER = "||{}||"

    def escape(self, text: str) -> str:
        return defuse(re.sub(r"[\\`*_~|\[<>#&$]", r"\\\g<0>", text))

    def escape_anywhere(self, text: str) -> str:
        return super().escape_anywhere(text).replace("]", "\\]")

    def dress(self, text: str, run: Run) -> str:
        stars = "**" * (run.bold or run.style in BOLD) + "*" * (run.italic or run.style == "story")
        return f"{stars}{text}{stars}"

    def link(self, label: str, address: str) -> str:
        return "[{}]({})".format(label.replace("]", "\\]"), address) if label else f"<{address}>"

    def image(self, description: str, address: str) -> str:
        """Discord has no syntax for one, but shows the picture that a link leads to."""
        return "!" * (self.engine != "discord") + self.link(description, address)

    def quote(self, lines: list[str], quote: Quote) -> str:
        """It ends with a blank line, or what follows would join it."""
        author = [self.line([Run(quote.author, "strong")])] if quote.author else []
        return self.paragraph([f"> {line}" for line in author + lines]) + "\n"

    def mention(self, name: str) -> str:
        """No name has a space on these engines. Discord would ring everyone for two words."""
        words = map(self.escape, re.split(r"\s+|(?<=[^\W_])_(?=[^\W_])", name))
        return "@" + ZERO_WIDTH * name.startswith(("everyone", "here")) + "_".join(words)

    def row(self, block: Block, row: PostRow) -> list[str]:
        lines = super().row(block, row)
        return list(map(self.small, lines)) if block.layout == "small" else lines

    def join(self, pieces: list[str]) -> str:
        """A hidden space goes wherever a run's marks would be misread beside its neighbour's."""
        spaced = pieces[:1]
        for before, piece in pairwise(pieces):
            clash = before[0] == piece[0] == "*" or (before[-1] == "!" and piece[0] == "[")
            spaced += [ZERO_WIDTH, piece] if clash else [piece]
        around = [" ", *spaced, " "]
        return "".join(map(_flanked, around, spaced, around[2:]))

    def line(self, runs: Runs) -> str:
        # At the start of a line, these would begin a list or underline a heading.
        return re.sub(r"^(?:(?=[-+=])|\d+(?=[.)]))", r"\g<0>\\", super().line(runs))


def _flanked(before: str, piece: str, after: str) -> str:
    """Stars between a letter and a punctuation mark are not read as emphasis."""
    if not (stars := piece[: len(piece) - len(piece.lstrip("*"))]):
        return piece
    text = piece[len(stars) : -len(stars)]
    return stars + _padding(before[-1], text[0]) + text + _padding(after[0], text[-1]) + stars


def _padding(outside: str, inside: str) -> str:
    is_clear = inside.isalnum() or outside.isspace() or category(outside).startswith("P")
    return "" if is_clear else ZERO_WIDTH
