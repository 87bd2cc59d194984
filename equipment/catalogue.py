"""What a rule system gives to this app. `registry.py` lists one for each system."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Model

from .inventables import Inventable
from .reference.system import Reference
from .rows import HeldRow
from .rulebooks import Rulebook
from .spreadsheets.kind import SpreadsheetKind
from .staff_admin import StaffAdmin


@dataclass(frozen=True, kw_only=True)
class Catalogue:
    reference: Reference
    """Its public pages."""
    install: Callable[[], None]
    """Adds the starter rows that the database lacks, after each `migrate`."""
    admin_pages: Mapping[type[Model], type[StaffAdmin]]
    spreadsheets: Sequence[SpreadsheetKind]

    @property
    def key(self) -> str:
        return self.reference.key

    def spreadsheets_of(self, rulebook: Rulebook) -> Sequence[SpreadsheetKind]:
        """A system that plays rulesets has others for each."""
        return self.spreadsheets

    def inventables_of(self, rulebook: Rulebook) -> list[Inventable]:
        return [Inventable(model) for model in self.admin_pages if issubclass(model, HeldRow)]
