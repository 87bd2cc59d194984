"""The shape of an export, which docs/export.md describes. Files live for ever: only add to it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

FORMAT = 1

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
# With a leading zero, the same address would give another face.
_NUMBER = "[1-9][0-9]{0,8}"
_ID = f"(0|{_NUMBER})"
Address = Annotated[
    str, Meta(pattern=rf"^1/{_NUMBER}/{_ID}/[a-z_]{{1,40}}(\.{_NUMBER})?/{_ID}/{_NUMBER}/{_NUMBER}\Z")
]


class Die(Struct):
    address: Address
    sides: Annotated[int, Meta(ge=1, le=2**31)] | None
    face: int


class ShownDie(Struct):
    """A die in a line of the log. `die` is its address; none if its step rolled no such die."""

    die: Address | None
    face: int


Words = list[str | ShownDie]


class LogLine(Struct):
    round: int
    tone: str
    sentence: Words
    working: list[Words]


class Step(Struct):
    number: int
    kind: str
    round: int
    at: datetime
    undone: bool
    discards: list[int]
    lines: list[LogLine]
    dice: list[Die]
    rollers: dict[int, str] = {}
    """Names by id, as they were then: the id of an arrival that is undone goes to the next."""


class Gauge(Struct):
    value: int
    maximum: int


class Fighter(Struct):
    id: int
    name: str
    side: str
    veiled: bool
    removed: bool
    health: str
    level: int | None
    gauges: dict[str, Gauge]
    marks: list[str]
    fled: bool = False


class Export(Struct):
    format: int
    title: str
    system: str
    language: str
    round: int
    ended: bool
    undos: int
    gm_changes: int
    seal: Hash
    secret: str | None
    dice_count: int
    digest: Hash | None
    fighters: list[Fighter]
    steps: list[Step]
