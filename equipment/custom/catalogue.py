"""What a forum's own rules give to the registry."""

from collections.abc import Sequence

from ..catalogue import Catalogue
from ..inventables import Inventable
from ..rulebooks import Rulebook
from ..spreadsheets.kind import SpreadsheetKind
from . import reference
from .inventables import ListInventable
from .rows import CustomRow, RowList
from .rows_admin import RowAdmin
from .spreadsheets import ListKind


class CustomCatalogue(Catalogue):
    def spreadsheets_of(self, rulebook: Rulebook) -> Sequence[SpreadsheetKind]:
        assert rulebook.ruleset
        return [ListKind(rows) for rows in RowList.all_of(rulebook.ruleset)]

    def inventables_of(self, rulebook: Rulebook) -> list[Inventable]:
        assert rulebook.ruleset
        return [ListInventable(rows) for rows in RowList.all_of(rulebook.ruleset)]


CATALOGUE = CustomCatalogue(
    reference=reference.REFERENCE, install=lambda: None, admin_pages={CustomRow: RowAdmin}, spreadsheets=()
)
