"""A post and its lines."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from rpgcombat.rules.text_files import composed

Authors = Callable[[str], frozenset[int]]
"""The fighters for whom a poster of this name speaks."""
Tells = Callable[[str], object]
"""Whether a line speaks of this fight, as only a post's message does."""

RE: dict[str, re.Pattern[str]] = {}
"""The expressions of engines.toml."""
for _table in tomllib.loads(Path(__file__).with_name("engines.toml").read_text("utf-8")).values():
    for _name, _source in _table.items():
        _whole = re.sub(r"\{([a-z_]+)\}", lambda part: f"(?:{RE[part[1]].pattern})", _source)
        RE[_name] = re.compile(_whole.replace("\n", ""), re.IGNORECASE)


class Zone(Enum):
    MESSAGE = auto()
    SPOILER = auto()
    BOX = auto()
    """A quote that names no author. Players also use one to frame their action."""
    MAYBE_QUOTED = auto()
    """Plain text shows where a quote starts, but not where it ends."""
    MARGIN = auto()
    """A signature, a profile or the page around."""


@dataclass(slots=True, eq=False)
class PastedLine:
    text: str
    zone: Zone = Zone.MESSAGE
    bold: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Post:
    lines: list[PastedLine]
    poster: str = ""
    fighters: frozenset[int] = frozenset()
    headed: bool = True
    """False for text outside any post, which may be by several people."""
    closed_spoiler: bool = False
    quoted: frozenset[int] = frozenset()
    """The fighters whose players it quotes."""
    quotes_a_player: bool = False
    """Whether every quote whose end is not shown is of another player."""
    round: int | None = None
    """The round that it seems to be for, going by our own posts around it."""
    is_a_plan: bool = False
    """Whether its "next round" is the present one."""


def visible(text: str) -> str:
    return " ".join(composed(RE["invisible"].sub("", text)).split())


def is_our_first_line(line: PastedLine) -> bool:
    """Swords alone do not make it so: it also has a title and a subject."""
    first = RE["first_line"].match(line.text)
    return bool(first and first[1])


def shorten(lines: list[PastedLine], room: int) -> bool:
    """Empties the first lines if there is too much to read in a few seconds, and says whether it did."""
    for line in reversed(lines):
        room, line.text = room - len(line.text) - 20, line.text[-room:] if room > 0 else ""
    return room < -20


def date_in(text: str) -> re.Match[str] | None:
    """Only a date that may head a post."""
    likely = len(text) <= 300 and RE["may_be_dated"].search(text) and not RE["not_a_header"].match(text)
    return RE["date"].search(text) if likely else None


def poster_in(line: str, authors: Authors) -> str | None:
    """For a post's header, the name in it, or "" if that is on another line. None for any other line."""
    if not (date := date_in(line)):
        return None
    before, after = line[: date.start()], RE["date"].sub("", line[date.end() :])
    titled = RE["title"].search(line)
    wordy = [bool(RE["header_words"].sub("", side)) for side in (before, after)]
    for side, alone in ((before, not wordy[1]), (after, not wordy[0])):
        by, name = RE["by"].search(side), RE["around_a_name"].sub("", side)
        if by and (titled or alone or authors(by[1])) and (titled or side[: by.start()].count(" ") < 3):
            return by[1]
        if alone and authors(name):
            return name
    if ":" in date[0] and wordy == [True, False] and not titled and (dash := RE["dash"].fullmatch(before)):
        return RE["around_a_name"].sub("", dash[1])
    return "" if titled or not any(wordy) else None
