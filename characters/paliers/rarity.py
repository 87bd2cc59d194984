"""P15: only so many items of each rarity may exist on the characters' approved sheets."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from equipment.paliers.tables import PaliersEnchantment

from ..facts import Facts
from ..refusals import Refusal, SheetRefusedError
from .models import PaliersPossession


def copies(enchantment: PaliersEnchantment) -> QuerySet[PaliersPossession]:
    held = PaliersPossession.objects.filter(
        enchantment=enchantment, sheet__character__is_monster=False, sheet__character__approved=True
    )
    return held.select_related("item", "sheet__character").order_by("pk")


def check_caps(before: Facts, after: Facts) -> None:
    """Only a gain is refused, so a sheet can still be edited after staff have lowered a cap."""
    if not (gained := _enchanted(after) - _enchanted(before)):
        return
    # Writers queue on these rows, so each counts what the one before it has committed.
    for enchantment in list(PaliersEnchantment.objects.exclude(cap=None).select_for_update(no_key=True)):
        if enchantment.bonus in gained:
            _check_cap(enchantment, list(copies(enchantment)))


def foresee_caps(gained: Sequence[PaliersPossession], earlier: Sequence[PaliersPossession]) -> None:
    bonuses = {pile.enchantment_id for pile in gained if pile.enchantment_id}
    for enchantment in PaliersEnchantment.objects.exclude(cap=None).filter(pk__in=bonuses):
        unsaved = [pile for pile in (*earlier, *gained) if pile.enchantment_id == enchantment.pk]
        _check_cap(enchantment, [*(pile for pile in copies(enchantment) if pile not in unsaved), *unsaved])


def _check_cap(enchantment: PaliersEnchantment, held: list[PaliersPossession]) -> None:
    if enchantment.cap is not None and sum(piece.count for piece in held) > enchantment.cap:
        raise SheetRefusedError(Refusal.LIMIT, _refusal(enchantment, held))


def _enchanted(facts: Facts) -> Counter[int]:
    counts: Counter[int] = Counter()
    for subject, count in facts.items():
        if subject.enchantment and isinstance(count, int):
            counts[subject.enchantment] += count
    return counts


def _refusal(enchantment: PaliersEnchantment, held: list[PaliersPossession]) -> str:
    holders = ", ".join(f"{piece.sheet} ({piece.counted})" for piece in held)
    message = _("Too many items at {rarity}: the forum allows {cap}. They would be held by: {holders}.")
    return message.format(rarity=enchantment, cap=enchantment.cap, holders=holders)
