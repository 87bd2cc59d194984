"""The columns of the Memtis catalogue."""

from django.utils.translation import pgettext_lazy

from rpgcombat.rules.memtis.profile import SCORES

from ..spreadsheets.catalogue import CatalogueKind
from ..spreadsheets.kind import SpreadsheetKind
from .items import MemtisArmour, MemtisConsumable, MemtisFamily, MemtisWeapon
from .spells import MemtisSpell
from .states import MemtisState

KINDS: list[SpreadsheetKind] = [
    CatalogueKind(
        "memtis",
        "weapons",
        pgettext_lazy("spreadsheet", "weapons"),
        MemtisWeapon,
        dice=(),
        precision=(),
        family=("famille", "type"),
        reach=("range",),
    ),
    CatalogueKind(
        "memtis", "armours", pgettext_lazy("spreadsheet", "armours"), MemtisArmour, armour=("protection",)
    ),
    CatalogueKind("memtis", "items", pgettext_lazy("spreadsheet", "items"), MemtisConsumable, heal=()),
    CatalogueKind(
        "memtis",
        "spells",
        pgettext_lazy("spreadsheet", "spells"),
        MemtisSpell,
        actions=("coût", "cost"),
        physical=("physique",),
        magic=("magique",),
        heal=(),
        state=(),
        reach=("range",),
        defence=("defense",),
        bonus=(),
        state_on=(),
    ),
    CatalogueKind(
        "memtis",
        "states",
        pgettext_lazy("spreadsheet", "states"),
        MemtisState,
        rounds=("durée", "tours", "duration"),
        damage=(),
        heal=(),
        lasting=(),
        **dict.fromkeys(SCORES, ()),
    ),
    CatalogueKind("memtis", "families", pgettext_lazy("spreadsheet", "weapon families"), MemtisFamily),
]
