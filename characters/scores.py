"""A derived score, with its working."""

from typing import NamedTuple


class WorkedScore(NamedTuple):
    name: str
    total: int | str
    working: str = ""
