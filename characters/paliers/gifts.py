"""Paliers gear that a GM makes for a monster has a tier, and perhaps an enchantment (P12, P14)."""

from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext as _

from equipment.paliers.items import PaliersGear
from equipment.paliers.tables import PaliersEnchantment, PaliersTier
from equipment.rows import HeldRow
from rpgcombat.rules.dice import TWO_D6, Dice, totals

from ..forms.gifts import GiftForm
from ..models.character import Character
from .details import attack_of
from .loot import check_enchantable, enchantment_field, tier_field
from .models import PaliersSheet, Slot


def _mean_damage(tier: PaliersTier) -> float:
    """Of an attack that hits, with its second strike (P8), which free dice never have."""
    number = tier.kind.as_rule(hands=1).strikes_again_on
    again = sum(ways for total, ways in totals(TWO_D6).items() if total >= number) / 36 if number else 0
    return (tier.as_rule().dice or Dice.fixed(0)).mean * (1 + again)


def _matching_tier(sheet: PaliersSheet) -> int:
    """That of its weapon, or else the one at which a one-handed weapon is nearest to its free dice."""
    if held := sheet.possessions.filter(slot=Slot.WEAPON).first():
        return int(held.tier)
    if not sheet.natural_dice:
        return 1
    mean = Dice.parse(sheet.natural_dice).mean
    tiers = PaliersTier.objects.filter(kind__key="one_handed").select_related("kind").order_by("number")
    return min(tiers, key=lambda tier: abs(_mean_damage(tier) - mean)).number


class PaliersGiftForm(GiftForm):
    def __init__(self, monster: Character, row: HeldRow, data: QueryDict | None = None) -> None:
        super().__init__(monster, row, data)
        if isinstance(row, PaliersGear):
            self.fields = {
                "tier": tier_field(required=False),
                "enchantment": enchantment_field(),
                **self.fields,
            }
            hint = _("The tier offered suits a weapon about as strong as its present attack: {attack}.")
            self.fields["tier"].initial = _matching_tier(self.sheet)
            self.fields["tier"].help_text = escape(hint.format(attack=attack_of(monster)))

    def clean_enchantment(self) -> PaliersEnchantment | None:
        enchantment: PaliersEnchantment | None = self.cleaned_data["enchantment"]
        if enchantment and isinstance(self.row, PaliersGear) and self.row.kind:
            check_enchantable(self.row)
        return enchantment
