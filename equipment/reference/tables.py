"""A table of the rules, drawn from the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    anchor: str
    caption: str
    columns: Sequence[object]
    rows: Sequence[Sequence[object]]
    """The first cell of each is its heading."""
    notes: Sequence[str] = ()
    """Empty ones are not shown."""
