"""A piece of Paliers gear in a cell: "Épée longue +2 (palier 3)"."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from equipment.paliers.items import SUFFIX, TIER_WORD, PaliersItem
from equipment.paliers.tables import PaliersEnchantment
from equipment.spreadsheets.cells import holds_nothing, says_bare, whole_number
from equipment.spreadsheets.vocabulary import Vocabulary, in_every_language
from rpgcombat.community.names import fold
from rpgcombat.rules.paliers.figures import TIERS

from ..spreadsheets.named_gear import only_gear, read_named, show_named
from .models import PaliersPossession

NAKED = pgettext_lazy("armour cell", "Nothing at all")
"""Not even clothes."""


@dataclass(frozen=True)
class Piece:
    item: PaliersItem
    tier: int | None = None
    """None if the cell does not say."""
    enchantment: int | None = None
    own_name: str = ""


class NoArmour(Enum):
    BLANK = auto()
    IN_WORDS = auto()


def dressed(
    armour: Piece | NoArmour | None, clothes: PaliersItem, is_monster: bool, was_naked: bool
) -> Piece | None:
    """P4: a character with no armour wears clothes.

    A blank does not dress one who wore nothing, since version 0.1.0 exports them with a blank.
    """
    if not isinstance(armour, NoArmour):
        return armour
    if is_monster or (was_naked and armour is NoArmour.BLANK):
        return None
    return Piece(clothes)


def read_tier(text: str) -> int:
    tier = whole_number(re.sub(f"(?i)^{TIER_WORD}", "", text))
    if tier not in TIERS:
        raise ValidationError(_("Tiers go from 1 to 10."))
    return tier


class Pieces:
    def __init__(self) -> None:
        items = PaliersItem.objects.prefetch_related("kind__tiers", "school", "spell__school")
        self.items: Vocabulary[PaliersItem] = Vocabulary.of_rows(items)
        self._bonuses = set(PaliersEnchantment.objects.values_list("bonus", flat=True))

    def read_enchantment(self, text: str) -> int:
        bonus = whole_number(text)
        if bonus and bonus not in self._bonuses:
            raise ValidationError(_("Enchantments go from +1 to +{limit}.").format(limit=max(self._bonuses)))
        return bonus

    def read(self, text: str, *, listed: bool = False) -> Piece:
        piece, own_name = read_named(text, self._read_item, self.items, listed=listed)
        if own_name and not piece.item.kind:
            raise only_gear(piece.item)
        return replace(piece, own_name=own_name)

    def _read_item(self, text: str) -> Piece:
        name = " ".join(text[:200].split())
        found: dict[str, int] = {}
        while not (item := self.items.find(name)):
            match = SUFFIX.search(name)
            if not match or not match.lastgroup or match.lastgroup in found:
                raise self.items.unknown(name)
            read = read_tier if match["tier"] else self.read_enchantment
            found[match.lastgroup], name = read(match[match.lastgroup]), name[: match.start()]
        return Piece(item, found.get("tier"), found.get("enchantment"))

    def read_or_none(self, text: str) -> Piece | None:
        return None if holds_nothing(text) and not self.items.find(text) else self.read(text)

    def read_armour(self, text: str) -> Piece | NoArmour | None:
        if not self.items.find(text):
            if fold(text) in map(fold, in_every_language(NAKED)):
                return None
            if says_bare(text):
                return NoArmour.IN_WORDS
        return self.read_or_none(text) or NoArmour.BLANK

    def show(self, held: PaliersPossession, tier: int | None = None) -> str:
        name, enchantment = held.item.name, held.enchantment_id
        if enchantment:  # in brackets if another item is called just that
            name += f" (+{enchantment})" if self.items.find(f"{name} +{enchantment}") else f" +{enchantment}"
        name = show_named(held.own_name, name, self.items)
        return _("{item} (tier {tier})").format(item=name, tier=tier) if tier else name
