"""A piece of Paliers gear in a cell: "Épée longue +2 (palier 3)"."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from equipment.paliers.items import PaliersItem
from equipment.paliers.tables import PaliersEnchantment
from equipment.spreadsheets.cells import is_nothing, whole_number
from equipment.spreadsheets.vocabulary import Vocabulary
from rpgcombat.rules.paliers.figures import TIERS

_TIER_WORD = r"(?:palier|tier|rang|pal\.?|[pt]) ?"
_SUFFIX = re.compile(
    rf"[ ,(\[–—-]*(?:\+ ?(?P<enchantment>\d{{1,9}})|\b{_TIER_WORD}(?P<tier>\d{{1,9}}))[ )\]]*$", re.IGNORECASE
)


@dataclass(frozen=True)
class Piece:
    item: PaliersItem
    tier: int | None = None
    """None if the cell does not say."""
    enchantment: int | None = None


def read_tier(text: str) -> int:
    tier = whole_number(re.sub(f"(?i)^{_TIER_WORD}", "", text))
    if tier not in TIERS:
        raise ValidationError(_("Tiers go from 1 to 10."))
    return tier


class Pieces:
    def __init__(self) -> None:
        items = PaliersItem.objects.select_related("kind").prefetch_related("kind__tiers")
        self.items: Vocabulary[PaliersItem] = Vocabulary.of_rows(items)
        self._bonuses = set(PaliersEnchantment.objects.values_list("bonus", flat=True))

    def read_enchantment(self, text: str) -> int:
        bonus = whole_number(text)
        if bonus and bonus not in self._bonuses:
            raise ValidationError(_("Enchantments go from +1 to +{limit}.").format(limit=max(self._bonuses)))
        return bonus

    def read(self, text: str) -> Piece:
        name = " ".join(text[:200].split())
        found: dict[str, int] = {}
        while not (item := self.items.find(name)):
            match = _SUFFIX.search(name)
            if not match or not match.lastgroup or match.lastgroup in found:
                raise self.items.unknown(name)
            read = read_tier if match["tier"] else self.read_enchantment
            found[match.lastgroup], name = read(match[match.lastgroup]), name[: match.start()]
        return Piece(item, **found)

    def read_or_none(self, text: str) -> Piece | None:
        bare = is_nothing(text) or text.casefold() in ("mains nues", "bare hands")
        return None if bare and not self.items.find(text) else self.read(text)

    def show(self, item: PaliersItem, enchantment: int | None, tier: int | None = None) -> str:
        name = item.name
        if enchantment:  # in brackets if another item is called just that
            name += f" (+{enchantment})" if self.items.find(f"{name} +{enchantment}") else f" +{enchantment}"
        return _("{item} (tier {tier})").format(item=name, tier=tier) if tier else name
