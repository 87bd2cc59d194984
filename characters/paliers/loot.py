"""Paliers loot: gear has a tier, and perhaps an enchantment (P12, P14)."""

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from equipment.paliers.items import PaliersItem
from equipment.paliers.tables import Family, PaliersEnchantment
from equipment.rulebooks import Rulebook
from rpgcombat.rules.paliers.figures import TIERS

from ..forms.loot import Loot, LootForm
from ..models.character import Figures
from ..refusals import Refusal, SheetRefusedError
from .models import PaliersPossession, PaliersSheet, Slot


def tier_field(required: bool = True) -> forms.Field:
    choices = [(tier, tier) for tier in TIERS]
    return forms.TypedChoiceField(
        label=capfirst(_("tier")), choices=choices, coerce=int, initial=TIERS[0], required=required
    )


def enchantment_field() -> forms.Field:
    return forms.ModelChoiceField(
        PaliersEnchantment.objects.all(), label=capfirst(_("enchantment")), required=False, empty_label="—"
    )


def check_enchantable(item: PaliersItem) -> None:
    if not item.kind or item.kind.family not in (Family.WEAPON, Family.ARMOUR):
        raise SheetRefusedError(
            Refusal.INVALID, _("{item} cannot be enchanted: only weapons and armours can.").format(item=item)
        )


class PaliersLootForm(LootForm):
    catalogue = PaliersItem.objects.select_related("kind")

    def __init__(self, rulebook: Rulebook, data: QueryDict | None = None, prefix: str | None = None) -> None:
        super().__init__(rulebook, data, prefix)
        self.fields["tier"] = tier_field(required=False)
        self.fields["enchantment"] = enchantment_field()

    def clean_enchantment(self) -> PaliersEnchantment | None:
        enchantment: PaliersEnchantment | None = self.cleaned_data["enchantment"]
        if enchantment and (item := self.cleaned_data.get("item")):
            check_enchantable(item)
        return enchantment

    def loot(self) -> Loot | None:
        if not (loot := super().loot()):
            return None
        tier, enchantment = self.cleaned_data["tier"], self.cleaned_data["enchantment"]
        return replace(loot, tier=tier or TIERS[0], enchantment=enchantment.bonus if enchantment else 0)

    @classmethod
    def pile_for(cls, sheet: Figures, loot: Loot) -> PaliersPossession:
        item = cls.item_of(sheet, loot)
        assert isinstance(sheet, PaliersSheet)
        assert isinstance(item, PaliersItem)
        if loot.enchantment:
            check_enchantable(item)
        new = PaliersPossession(sheet=sheet, item=item, count=0, enchantment_id=loot.enchantment or None)
        if item.kind:
            new.tier = loot.tier
        piles = (
            one
            for one in sheet.held()
            if (one.slot, one.item, one.enchantment_id, one.own_name)
            == (Slot.BAG, item, new.enchantment_id, "")
            and (one.tier == new.tier or not item.kind)
            and not one.written
        )
        return next(piles, new)
