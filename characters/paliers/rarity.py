"""P15: only so many items of each rarity may exist on the characters' approved sheets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from equipment.paliers.tables import PaliersEnchantment

from ..facts import Facts
from ..models.character import Character
from ..own_names import with_own_name
from ..refusals import Refusal, SheetRefusedError
from ..spreadsheets.sheets import Move
from .facts import facts
from .models import PaliersPossession

_NAMED = 20
"""The most holders that a refusal lists."""


def copies(enchantment: PaliersEnchantment) -> QuerySet[PaliersPossession]:
    held = PaliersPossession.objects.filter(
        enchantment=enchantment, sheet__character__is_monster=False, sheet__character__approved=True
    )
    return held.select_related("item", "sheet__character").order_by("pk")


def check_caps(before: Facts, after: Facts) -> None:
    """Only a gain is refused, so a sheet can still be edited after staff have lowered a cap."""
    if not (gained := _enchanted(after) - _enchanted(before)):
        return
    for enchantment in lock_caps():
        if enchantment.bonus in gained:
            _check_cap(enchantment, list(copies(enchantment)))


def foresee_caps(gained: Sequence[PaliersPossession], earlier: Sequence[PaliersPossession]) -> None:
    bonuses = {pile.enchantment_id for pile in gained if pile.enchantment_id}
    for enchantment in PaliersEnchantment.objects.exclude(cap=None).filter(pk__in=bonuses):
        unsaved = [pile for pile in (*earlier, *gained) if pile.enchantment_id == enchantment.pk]
        _check_cap(enchantment, [*(pile for pile in copies(enchantment) if pile not in unsaved), *unsaved])


def _check_cap(enchantment: PaliersEnchantment, held: list[PaliersPossession]) -> None:
    if enchantment.cap is not None and sum(piece.count for piece in held) > enchantment.cap:
        raise _refusal(enchantment, [_holder(piece) for piece in held])


def lock_caps() -> list[PaliersEnchantment]:
    """Writers queue on these rows, so each counts what the one before it has committed."""
    return list(PaliersEnchantment.objects.exclude(cap=None).select_for_update(no_key=True))


def capped_facts(character: Character) -> Facts:
    if character.is_monster or not character.approved:
        return {}
    return {subject: count for subject, count in facts(character).items() if subject.enchantment}


def over_caps(moves: Sequence[Move]) -> Iterator[tuple[int, SheetRefusedError]]:
    """`check_caps` for sheets that change together: one may take what another gives up, in any order."""
    for enchantment in PaliersEnchantment.objects.exclude(cap=None) if moves else ():
        bonus = enchantment.bonus
        gains = [(one, _enchanted(one.after)[bonus] - _enchanted(one.before)[bonus]) for one in moves]
        if all(gain <= 0 for _move, gain in gains):
            continue
        stored = list(copies(enchantment))
        total = sum(piece.count for piece in stored) + sum(min(gain, 0) for _move, gain in gains)
        holders: dict[int, list[str]] = defaultdict(list)
        for piece in stored:
            holders[piece.sheet_id].append(_holder(piece))
        holders |= {move.pk: _pieces(move, bonus) for move, gain in gains if gain < 0}
        for move, gain in gains:
            if gain > 0 and total + gain > (enchantment.cap or 0):
                others = (text for pk, texts in holders.items() if pk != move.pk for text in texts)
                yield move.line, _refusal(enchantment, [*islice(others, _NAMED), *_pieces(move, bonus)])
            elif gain > 0:
                total, holders[move.pk] = total + gain, _pieces(move, bonus)


def _enchanted(facts: Facts) -> Counter[int]:
    counts: Counter[int] = Counter()
    for subject, count in facts.items():
        if subject.enchantment and isinstance(count, int):
            counts[subject.enchantment] += count
    return counts


def _holder(piece: PaliersPossession) -> str:
    return f"{piece.sheet} ({piece.counted})"


def _pieces(move: Move, bonus: int) -> list[str]:
    return [
        f"{move.name} ({with_own_name(one.own_name, f'{one.name} +{bonus}')}{f' × {count}' * (count != 1)})"
        for one, count in move.after.items()
        if one.enchantment == bonus
    ]


def _refusal(enchantment: PaliersEnchantment, holders: list[str]) -> SheetRefusedError:
    named = ", ".join(holders if len(holders) <= _NAMED else [*holders[: _NAMED - 1], "…", holders[-1]])
    message = _("Too many items at {rarity}: the forum allows {cap}. They would be held by: {holders}.")
    return SheetRefusedError(
        Refusal.LIMIT, message.format(rarity=enchantment, cap=enchantment.cap, holders=named)
    )
