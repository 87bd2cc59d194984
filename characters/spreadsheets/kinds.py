"""Every kind of spreadsheet: each system's characters, its monsters, then its catalogue."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from equipment.registry import CATALOGUES
from equipment.rulebooks import Rulebook
from equipment.rulesets import Ruleset
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Batch, SpreadsheetKind
from rpgcombat.community.models import Member
from rpgcombat.rules.registry import SYSTEMS as RULES

from ..models import Character
from ..registry import SYSTEMS
from ..services.importing import SheetBatch
from .sheets import SheetColumns


class SheetKind(SpreadsheetKind):
    """A system's characters, or its monsters."""

    for_gms = True

    def __init__(self, rulebook: Rulebook, *, monsters: bool) -> None:
        self.sheets, self.monsters = SYSTEMS[rulebook.system], monsters
        if monsters:
            slug, noun = "monsters", pgettext_lazy("spreadsheet", "monsters")
        else:
            slug, noun = "characters", pgettext_lazy("spreadsheet", "characters")
        super().__init__(rulebook.system, slug, noun, rulebook.ruleset)

    def _columns(self) -> SheetColumns:
        """Made anew each time, since they remember the catalogue."""
        return self.sheets.columns(monsters=self.monsters, ruleset=self.rulebook.ruleset)

    def columns(self) -> list[Column]:
        return self._columns().columns()

    def list_url(self) -> str:
        return reverse("characters:bestiary" if self.monsters else "characters:list")

    def rows(self) -> QuerySet[Character]:
        ruleset = self.rulebook.ruleset
        sheets = ruleset.characters.all() if ruleset else Character.objects.filter(system=self.sheets.key)
        sheets = sheets.filter(is_monster=self.monsters)
        relation = self.sheets.model.relation()
        paths = (f"{relation}__{path}" for path in self.sheets.columns.shown_with)
        return sheets.select_related("owner", relation).prefetch_related("own_values__field", *paths)

    def caution(self, row: Character) -> str:
        if row.retired:
            found = _("“{name}” is a retired sheet.")
        elif not row.approved:
            found = _("“{name}” is a player's sheet that awaits approval.")
        elif row.key and not row.is_monster:
            found = _("“{name}” is a sample sheet.")
        elif row.key and not row.revision:
            found = _("“{name}” is a monster of the starter bestiary.")
        else:
            return ""
        advice = _(
            "This row changes it, and it keeps whatever the file does not give. "
            "To have two sheets, rename one."
        )
        return f"{found.format(name=row.name)} {advice}"

    def batch(self, author: Member | None) -> Batch:
        return SheetBatch(self, self._columns(), author)


def kinds_of(rulebook: Rulebook) -> list[SpreadsheetKind]:
    sheets = [SheetKind(rulebook, monsters=monsters) for monsters in (False, True)]
    return [*sheets, *CATALOGUES[rulebook.system].spreadsheets_of(rulebook)]


KINDS = {
    kind.key: kind for key in SYSTEMS if not RULES[key].plays_rulesets for kind in kinds_of(Rulebook(key))
}
"""Those that every site has."""


def every_kind() -> dict[str, SpreadsheetKind]:
    """With those of the site's rulesets, offered or not."""
    books = (Rulebook(one.system, one) for one in Ruleset.objects.select_related("newest"))
    return KINDS | {kind.key: kind for book in books for kind in kinds_of(book)}
