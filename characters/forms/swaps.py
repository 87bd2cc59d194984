"""Gear that a sheet's form takes from the bag changes places with the piece that it replaces."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ..models.character import Figures
from ..models.possessions import BAG, Possession
from .loot import add_to


class _Gear:
    def __init__(self, sheet: Figures) -> None:
        rows: list[Possession] = [row for row in sheet.possessions.select_related("item") if row.is_gear]
        self.worn = {(row.slot, row.likeness): row for row in rows if row.slot != BAG}
        self.piles = [(row.likeness, row) for row in rows if row.slot == BAG]

    def in_bag(self, likeness: str) -> int:
        return sum(pile.count for kind, pile in self.piles if kind == likeness)

    def pile(self, likeness: str) -> Possession | None:
        return dict(self.piles).get(likeness)


@contextmanager
def swapping_with_bag(sheet: Figures, picked: Mapping[str, str]) -> Iterator[None]:
    """The block stores the possessions as they were typed. The bag is then corrected, unless the user did.

    `picked` gives, by slot, the likeness that a piece had in the bag: it may be altered as it is put on.
    """
    before = _Gear(sheet)
    makers = {likeness: row.maker() for (_slot, likeness), row in before.worn.items()}
    yield
    after = _Gear(sheet)
    for likeness, count in _moves(before, after, picked).items():
        if pile := after.pile(likeness):
            _change(pile, count)
        elif count > 0:
            makers[likeness](BAG, count)


def _moves(before: _Gear, after: _Gear, picked: Mapping[str, str]) -> Counter[str]:
    """How many pieces of each likeness have yet to enter the bag, or to leave it."""
    put_on = [(slot, picked.get(slot, kind)) for slot, kind in after.worn if (slot, kind) not in before.worn]
    moves = Counter[str]()
    for slot, likeness in before.worn:
        replaced_from_bag = any(before.in_bag(kind) for where, kind in put_on if where == slot)
        stowed = after.in_bag(likeness) > before.in_bag(likeness)
        if replaced_from_bag and (slot, likeness) not in after.worn and not stowed:
            moves[likeness] += 1
    for _slot, likeness in put_on:
        taken_out = after.in_bag(likeness) < before.in_bag(likeness)
        if before.in_bag(likeness) + moves[likeness] > 0 and not taken_out:
            moves[likeness] -= 1
    return moves


def _change(pile: Possession, count: int) -> None:
    if pile.count + count > 0:
        add_to(pile, count)
    else:
        pile.delete()
