"""Paliers gear that a GM makes for a monster has a tier, and perhaps an enchantment (P12, P14)."""

from django.http import QueryDict

from equipment.paliers.items import PaliersGear
from equipment.paliers.tables import PaliersEnchantment
from equipment.rows import HeldRow

from ..forms.gifts import GiftForm
from ..models.character import Character
from .loot import check_enchantable, enchantment_field, tier_field


class PaliersGiftForm(GiftForm):
    def __init__(self, monster: Character, row: HeldRow, data: QueryDict | None = None) -> None:
        super().__init__(monster, row, data)
        if isinstance(row, PaliersGear):
            self.fields = {
                "tier": tier_field(required=False),
                "enchantment": enchantment_field(),
                **self.fields,
            }

    def clean_enchantment(self) -> PaliersEnchantment | None:
        enchantment: PaliersEnchantment | None = self.cleaned_data["enchantment"]
        if enchantment and isinstance(self.row, PaliersGear) and self.row.kind:
            check_enchantable(self.row)
        return enchantment
