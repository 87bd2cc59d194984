"""What every system's possessions have in common: a slot, a count, and the bag that a combat changes."""

from typing import Any

from django.db import models
from django.db.models import QuerySet

from equipment.rows import CatalogueRow, between
from rpgcombat.rules.state import Condition

from .figures import within

BAG = "bag"
MAX_COUNT = 999


class Possession(models.Model):
    """A system's subclass adds `sheet`, whose `related_name` is `possessions`, and `item`."""

    item: Any

    slot = models.CharField(max_length=10, default=BAG)
    """The bag, or the kind of the item when it is held or worn."""
    count = models.PositiveSmallIntegerField(default=1, validators=between(1, MAX_COUNT))

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.item)

    @property
    def counted(self) -> str:
        return f"{self} × {self.count}" if self.count > 1 else str(self)


def set_count(sheet: Any, item: CatalogueRow, count: int) -> None:
    if count:
        sheet.possessions.update_or_create(item=item, slot=BAG, defaults={"count": count})
    else:
        sheet.possessions.filter(item=item, slot=BAG).delete()


def take_bag_home(sheet: Any, consumables: QuerySet[Any], before: Condition, after: Condition) -> None:
    """Add what a combat spent or gave to the bag as it is now."""
    held = dict(sheet.possessions.filter(slot=BAG).values_list("item_id", "count"))
    for item in consumables.filter(key__in={*before.items, *after.items}):
        if change := after.items.get(item.key, 0) - before.items.get(item.key, 0):
            set_count(sheet, item, within(held.get(item.pk, 0) + change, MAX_COUNT))
