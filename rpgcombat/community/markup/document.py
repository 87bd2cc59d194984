"""A post before it has a format: blocks of rows of styled runs, all of them plain text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Style = Literal[
    "text",
    "strong",
    "heading",
    "story",
    "upright",
    "faint",
    "harm",
    "heal",
    "magic",
    "notable",
    "good",
    "warn",
    "bad",
    "image",
    "mention",
    "raw",
]
"""`good`, `warn` and `bad` colour a gauge. The text of an `image` describes it, and its `url` is its file.

`story` is narration in italics, and `upright` narration without.
The text of a `mention` is a member's name. That of `raw` is the staff's own markup, and is not escaped.
"""


class Run(NamedTuple):
    text: str
    style: Style = "text"
    url: str = ""
    """Makes it a link."""
    bold: bool = False
    italic: bool = False
    colour: str = ""
    """As `#rrggbb`. These three are what a GM chose, on top of the style."""


Runs = list[Run]


class Quote(NamedTuple):
    """`nth` tells a quotation from the one that follows it."""

    nth: int
    author: str = ""


@dataclass(frozen=True)
class PostRow:
    """One line of a post. Only a table keeps its cells apart."""

    cells: list[Runs]
    dice: Runs = field(default_factory=list)
    """The working behind the line."""
    quote: Quote | None = None
    roller: str = ""
    """Whose `dice` they are, for when they are shown away from the line."""

    @property
    def runs(self) -> Runs:
        return [run for cell in self.cells if cell for run in (Run(" "), *cell)][1:]


@dataclass(frozen=True)
class Block:
    rows: list[PostRow]
    title: str = ""
    layout: Literal["lines", "table", "spoiler", "small"] = "lines"
    role: str = "text"
    """What it is about, such as `gauges`: HTML makes a class of it."""


@dataclass(frozen=True)
class Post:
    """`subject` opens each part of the post, and `mark` closes it: the reader of pastes looks for both."""

    title: str
    subject: str
    mark: str
    blocks: list[Block]
    round: int = 0
    log: str = ""
    """The log's address."""
    header: str = ""
    footer: str = ""
    """Both are in the post's format already, and go in each part."""


def row(*runs: Run | str) -> PostRow:
    return PostRow([[Run(run) if isinstance(run, str) else run for run in runs]])


def merged(runs: Iterable[Run]) -> Runs:
    """Neighbours of one style become one run, so that escaping sees what they spell together."""
    found: Runs = []
    for run in runs:
        if found and found[-1][1:] == run[1:]:
            found[-1] = run._replace(text=found[-1].text + run.text)
        elif run.text:
            found.append(run)
    return found
