"""The catalogue's pages on which an edit can make a sheet's loadout impossible."""

from collections.abc import Iterable

from django.db.models import Model
from django.urls import reverse

from equipment.paliers import rows_admin, tables_admin
from equipment.staff_admin import BrokenSheet, StaffAdmin
from rpgcombat.community.sorting import Folded
from rpgcombat.rules.paliers.loadout import LoadoutError

from .models import PaliersPossession, PaliersSheet, Slot
from .profiles import explain, gear_of, loadout_of, worn


class _WarningAdmin(StaffAdmin):
    leads_here: str
    """The lookup from a possession to this page's row."""

    def broken_sheets(self, rows: Iterable[Model]) -> list[BrokenSheet]:
        pieces = PaliersPossession.objects.exclude(slot=Slot.BAG).filter(**{f"{self.leads_here}__in": rows})
        holders = PaliersSheet.objects.filter(pk__in=pieces.values("sheet"), character__retired=False)
        return [
            BrokenSheet(reverse("characters:edit", args=[sheet.pk]), sheet.character.name, fault)
            for sheet in holders.select_related("character", "school").order_by(Folded("character__name"))
            if (fault := _fault(sheet))
        ]


def _fault(sheet: PaliersSheet) -> str:
    loadout = loadout_of(sheet, {piece.slot: gear_of(piece) for piece in worn(sheet)})
    try:
        loadout.check()
    except LoadoutError as error:
        return explain(error, loadout)
    return ""


class HeldGearAdmin(_WarningAdmin, rows_admin.GearAdmin):
    leads_here = "item"


class HeldKindAdmin(_WarningAdmin, tables_admin.KindAdmin):
    leads_here = "item__kind"


class HeldSpellAdmin(_WarningAdmin, rows_admin.SpellAdmin):
    leads_here = "spells"
