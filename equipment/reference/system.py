"""What a rule system gives to the public pages.

Its prose is in `templates/systems/KEY/rules.LANGUAGE.html`, or in `rules.html` for every language.
It also receives the forum's `options`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from rpgcombat.community.sorting import Folded

from ..rows import CatalogueRowT, tables_of
from ..rulebooks import Rulebook
from ..rulesets import RulesetVersion
from .sections import Section
from .terms import Term

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

TABLE_ROWS = 30


@dataclass(frozen=True)
class Table:
    """A table of the rules, drawn from the catalogue."""

    anchor: str
    caption: str
    columns: Sequence[object]
    rows: Sequence[Sequence[object]]
    """The first cell of each is its heading."""
    notes: Sequence[str] = ()
    """Empty ones are not shown."""


def first_rows(rows: QuerySet[CatalogueRowT]) -> tuple[list[CatalogueRowT], str]:
    """For a table of the rules: as many as it shows, by name, and a note if the catalogue has more."""
    found = list(rows.order_by(Folded("name"))[: TABLE_ROWS + 1])
    note = _("These are the first {count}. The catalogue has them all.").format(count=TABLE_ROWS)
    return found[:TABLE_ROWS], note if len(found) > TABLE_ROWS else ""


@dataclass(frozen=True, kw_only=True)
class Reference:
    key: str
    letter: str
    """The one that its rules' numbers start with, if they have numbers."""
    in_short: "StrOrPromise"
    sections: Callable[[], Sequence[Section]]
    figures: Callable[[], Mapping[str, object]]
    """What its prose reads from the catalogue."""
    terms: Callable[[], Sequence[Term]] = tuple
    """Those that its prose names as buttons."""
    effect_anchor: Callable[[str], str] | None = None
    read_name: Callable[[str], tuple[str, Sequence[str]]] = lambda text: (text, ())
    """A name without what a sheet adds to it, such as "+1", and the numbers of the rules on that."""
    version: RulesetVersion | None = None

    def under(self, version: RulesetVersion | None) -> "Reference":
        """As it is for one version of a ruleset. Only a system that plays rulesets has any."""
        return self

    def tables(self) -> list[QuerySet[Any]]:
        """All that its sections may read."""
        return tables_of(self.key)

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.key, self.version.ruleset if self.version else None)

    @property
    def name(self) -> str:
        return self.rulebook.name
