"""The catalogue's pages on which an edit can make a sheet's loadout impossible."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from django.db.models import Model
from django.urls import reverse

from equipment.paliers import rows_admin, tables_admin
from equipment.rows import by_name
from equipment.staff_admin import BrokenSheet, StaffAdmin
from rpgcombat.community.sorting import Folded
from rpgcombat.rules.paliers.loadout import LoadoutError

from .models import PaliersPossession, PaliersSheet, Slot
from .profiles import GEAR_PATHS, explain, loadout_of


class _WarningAdmin(StaffAdmin):
    leads_here: str
    """The lookup from a possession to this page's row."""

    def broken_sheets(self, rows: Iterable[Model]) -> list[BrokenSheet]:
        """`rows` count as they are in memory, since an import's preview has not saved them."""
        edited = {row: row for row in rows}
        pieces = PaliersPossession.objects.exclude(slot=Slot.BAG)
        pieces = pieces.filter(**{f"{self.leads_here}__in": list(edited)})
        holders = PaliersSheet.objects.filter(pk__in=pieces.values("sheet"), character__retired=False)
        holders = holders.select_related("character", "school").order_by(Folded("character__name"))
        return [
            BrokenSheet(reverse("characters:edit", args=[sheet.pk]), sheet.character.name, fault)
            for sheet in holders.prefetch_related(*GEAR_PATHS).iterator(chunk_size=200)
            if (fault := _fault(sheet, edited))
        ]


def _fault(sheet: PaliersSheet, edited: Mapping[Any, Any]) -> str:
    gear = {}
    for piece in sheet.possessions.all():
        if piece.slot != Slot.BAG:
            item = copy(edited.get(piece.item, piece.item))
            item.name, item.kind = piece.own_name or item.name, edited.get(item.kind, item.kind)
            written = by_name(edited.get(spell, spell) for spell in piece.spells.all())
            gear[piece.slot] = item.as_gear(piece.tier, piece.enchantment_id or 0, written)
    loadout = loadout_of(sheet, gear)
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
