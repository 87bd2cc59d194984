"""The possessions of a sheet whose items have fixed kinds (`equipment.kinds`): read, shipped and edited."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.choices import RowField, RowsField, offered
from equipment.kinds import Kind, KindedItem
from rpgcombat.community.names import fold

from ..models.character import Character
from ..models.possessions import BAG
from .sheet import SheetForm

Item = TypeVar("Item", bound=KindedItem)


class Outfit(Generic[Item]):
    def __init__(self, possessions: Iterable[Any]) -> None:
        self._held = sorted(possessions, key=lambda held: fold(held.item.name))

    def all_in(self, slot: str) -> list[Item]:
        return [held.item for held in self._held if held.slot == slot]

    def one_in(self, slot: str) -> Item | None:
        return next(iter(self.all_in(slot)), None)

    @property
    def bag(self) -> list[Any]:
        return [held for held in self._held if held.slot == BAG]

    @property
    def spare(self) -> list[Item]:
        """The gear in the bag."""
        return [item for item in self.all_in(BAG) if item.kind != Kind.CONSUMABLE]

    @property
    def consumables(self) -> dict[Item, int]:
        return {held.item: held.count for held in self.bag if held.item.kind == Kind.CONSUMABLE}


def equip(sheet: Any, items: QuerySet[Any], worn: Iterable[str], bag: Mapping[str, int]) -> None:
    """Give a new sheet these items, by key."""
    rows = items.in_bulk([*worn, *bag], field_name="key")
    for key in worn:
        sheet.possessions.create(item=rows[key], slot=rows[key].kind)
    for key, count in bag.items():
        sheet.possessions.create(item=rows[key], count=count)


class OutfitForm(SheetForm):
    """Each slot's field bears its name; the field of the gear in the bag is `spare`."""

    single_slots: ClassVar[tuple[Kind, ...]]

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        outfit: Outfit[Any] = Outfit(self.instance.possessions.select_related("item") if character.pk else ())
        self._gear: dict[str, str] = {}
        self.outfit, items = outfit, self.catalogue()
        for kind in self.single_slots:
            item = outfit.one_in(kind)
            rows = offered(items.filter(kind=kind), [item and item.pk])
            self.fields[kind] = RowField(rows, label=kind.label, empty_label="—", initial=item and item.key)
            self._gear[kind] = kind
        self.add_boxes("spare", _("Spare gear"), BAG, items.exclude(kind=Kind.CONSUMABLE), outfit.spare)
        counts = {item.pk: count for item, count in outfit.consumables.items()}
        self.add_bag(items.filter(kind=Kind.CONSUMABLE), counts)

    def catalogue(self) -> QuerySet[Any]:
        """Every item of the system, with what its summary needs."""
        raise NotImplementedError

    def add_boxes(self, name: str, label: str, slot: str, items: QuerySet[Any], held: list[Any]) -> None:
        """A field for a slot that takes several pieces."""
        self.fields[name] = RowsField(offered(items, [item.pk for item in held]), label=label, initial=held)
        self._gear[name] = slot

    def slot_fields(self) -> list[Any]:
        return [self[kind] for kind in self.single_slots]

    def store_possessions(self) -> None:
        super().store_possessions()
        gear = self.instance.possessions.exclude(item__kind=Kind.CONSUMABLE)
        for name, slot in self._gear.items():
            typed = self.cleaned_data[name]
            items = [typed] if isinstance(typed, KindedItem) else list(typed or ())
            gear.filter(slot=slot).exclude(item__in=items).delete()
            for item in items:
                self.instance.possessions.get_or_create(slot=slot, item=item)
