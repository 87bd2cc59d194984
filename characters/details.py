"""What a system works out for a sheet's page and its BBCode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class WorkedScore(NamedTuple):
    """A derived score, with its working."""

    name: str
    total: int | str
    working: str = ""


class SpellEntry(NamedTuple):
    name: str
    summary: str
    price: str
    heading: str = ""
    inflicts: Sequence[tuple[str, str]] = ()
    """Effects, each as a name and what it does."""
    lifts: Sequence[tuple[str, str]] = ()
    is_known: bool = True
    """False for a spell that a piece of gear lends."""
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Details:
    scores: Sequence[WorkedScore]
    figures: Sequence[tuple[str, int | str]] = ()
    """Each with its label."""
    spells: Sequence[SpellEntry] = ()
    books: Sequence[tuple[str, Sequence[str]]] | None = None
    """For a system that has no single spell book: the label of each list, and the names in it."""
    own: Mapping[str, object] = field(default_factory=dict)
    """The rest of the context of the system's `sheet.html`."""
