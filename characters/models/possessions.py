"""What every system's possessions have in common: a slot, a count, and the bag that a combat changes."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from hashlib import sha256
from typing import Any, Generic, TypeVar

from django.db import models
from django.db.models import QuerySet

from equipment.kinds import Kind, KindedItem
from equipment.rows import CatalogueRow, NameColumn, between
from rpgcombat.community.names import fold
from rpgcombat.rules.state import Condition

from ..own_names import MAX_LENGTH, with_own_name
from .character import Figures
from .figures import within

BAG = "bag"
MAX_COUNT = 999


class Possession(models.Model):
    """A system's subclass adds `sheet`, whose `related_name` is `possessions`, and `item`."""

    item: Any
    sheet: Any

    slot = models.CharField(max_length=10, default=BAG)
    """The bag, or the kind of the item when it is held or worn."""
    count = models.PositiveSmallIntegerField(default=1, validators=between(1, MAX_COUNT))
    own_name = NameColumn(max_length=MAX_LENGTH, blank=True, default="")
    """Only gear has one."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return with_own_name(self.own_name, self.item_name)

    @property
    def item_name(self) -> str:
        return str(self.item)

    @property
    def named_item(self) -> Any:
        """Its item as a combat must call it. It is a copy, never to be saved."""
        item = copy(self.item)
        item.name = self.own_name or item.name
        return item

    @property
    def counted(self) -> str:
        return f"{self} × {self.count}" if self.count > 1 else str(self)

    @property
    def label(self) -> str:
        """Enough to tell it from the sheet's other pieces."""
        return str(self)

    @property
    def summary(self) -> str:
        return str(self.item.summary)

    @property
    def is_gear(self) -> bool:
        """Override it, and `fits`, for gear that is not a `KindedItem`."""
        return isinstance(self.item, KindedItem) and self.item.kind != Kind.CONSUMABLE

    @property
    def likeness(self) -> str:
        """The same for pieces that can share a pile."""
        mark = f"--{sha256(self.own_name.encode()).hexdigest()[:10]}" if self.own_name else ""
        return self.unnamed_likeness + mark

    @property
    def unnamed_likeness(self) -> str:
        """The same for pieces that differ only by their own names."""
        return str(self.item.key)

    def fits(self, slot: str) -> bool:
        return bool(self.item.kind == slot)

    def maker(self) -> Callable[[str, int], object]:
        """Makes piles like this one, given a slot and a count, even once this one is deleted."""
        same = {"item": self.item, "own_name": self.own_name}
        return lambda slot, count: self.sheet.possessions.create(slot=slot, count=count, **same)


def set_count(sheet: Figures, item: CatalogueRow, count: int, own_name: str = "") -> None:
    pile = {"item": item, "slot": BAG, "own_name": own_name}
    if count:
        sheet.possessions.update_or_create(**pile, defaults={"count": count})
    else:
        sheet.possessions.filter(**pile).delete()


def pile_of(sheet: Figures, item: CatalogueRow) -> Possession:
    """The bag's unnamed pile of that item, or else a new and empty one."""
    piles = (one for one in sheet.held() if one.slot == BAG and one.item == item and not one.own_name)
    pile: Possession = next(piles, None) or sheet.possessions.model(sheet=sheet, item=item, count=0)
    return pile


def take_bag_home(
    sheet: Figures, consumables: QuerySet[CatalogueRow], before: Condition, after: Condition
) -> None:
    """Add what a combat spent or gave to the bag as it is now. The caller saves."""
    changes = {
        key: after.items.get(key, 0) - before.items.get(key, 0) for key in (*before.items, *after.items)
    }
    for item in consumables.filter(key__in=[key for key, change in changes.items() if change]):
        pile = pile_of(sheet, item)
        sheet.restock(pile, within(pile.count + changes[item.key], MAX_COUNT))


Item = TypeVar("Item", bound=KindedItem)


class Inventory(Generic[Item]):
    """The possessions of a sheet whose items have fixed kinds (`equipment.kinds`), by name."""

    def __init__(self, possessions: Iterable[Possession]) -> None:
        self._held = sorted(possessions, key=lambda held: (fold(held.item.name), held.own_name))

    def all_in(self, slot: str) -> list[Item]:
        """Each under its own name, if it has one."""
        return [held.named_item for held in self.pieces_in(slot)]

    def pieces_in(self, slot: str) -> list[Possession]:
        return [held for held in self._held if held.slot == slot]

    def one_in(self, slot: str) -> Item | None:
        return next(iter(self.all_in(slot)), None)

    @property
    def bag(self) -> list[Possession]:
        return self.pieces_in(BAG)

    @property
    def spare(self) -> list[Item]:
        """The gear in the bag."""
        return [held.item for held in self.bag if held.is_gear]

    @property
    def consumables(self) -> dict[Item, int]:
        return {held.item: held.count for held in self.bag if held.item.kind == Kind.CONSUMABLE}


def equip(sheet: Figures, items: QuerySet[KindedItem], worn: Iterable[str], bag: Mapping[str, int]) -> None:
    """Give a new sheet these items, by key."""
    rows = items.in_bulk([*worn, *bag], field_name="key")
    for key in worn:
        sheet.possessions.create(item=rows[key], slot=rows[key].kind)
    for key, count in bag.items():
        sheet.possessions.create(item=rows[key], count=count)
