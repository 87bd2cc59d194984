"""The form of a sheet whose items have fixed kinds (`equipment.kinds`), with a slot for each kind."""

from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.choices import RowField, RowsField
from equipment.kinds import Kind, KindedItem
from equipment.rows import CatalogueRow
from rpgcombat.community.merging import CONFLICT, unticked

from ..models.character import Character
from ..models.possessions import BAG, Inventory, Possession
from .sheet import FixedSheetForm


class _GearBoxes(RowsField):
    """A box stands for all the pieces of one item, and tells their own names."""

    def __init__(self, rows: QuerySet[KindedItem], pieces: list[Possession], **options: Any) -> None:
        self._named = [piece for piece in pieces if piece.own_name]
        super().__init__(rows, **options)

    def label_from_instance(self, row: CatalogueRow) -> str:
        names = (piece.own_name for piece in self._named if piece.item == row)
        return " · ".join([row.choice_label, *names])


class SlotsForm(FixedSheetForm):
    """Each slot's field bears its name; the field of the gear in the bag is `spare`."""

    single_slots: ClassVar[tuple[Kind, ...]]

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        inventory: Inventory[KindedItem] = Inventory(
            self.instance.possessions.select_related("item") if character.pk else ()
        )
        self._sent = data or QueryDict()
        self._gear: dict[str, str] = {}
        self.inventory, items = inventory, self.catalogue()
        for kind in self.single_slots:
            item = inventory.one_in(kind)
            rows = self.offered(items.filter(kind=kind), [item.pk] if item else [])
            self.fields[kind] = RowField(rows, label=kind.label, empty_label="—", initial=item and item.key)
            self.worn_names.add(kind, kind, next(iter(inventory.pieces_in(kind)), None))
            self._gear[kind] = kind
        self.add_boxes("spare", _("Spare gear"), BAG, items.exclude(kind=Kind.CONSUMABLE), inventory.spare)
        counts = {item.pk: count for item, count in inventory.consumables.items()}
        self.add_bag(items.filter(kind=Kind.CONSUMABLE), counts)

    def catalogue(self) -> QuerySet[KindedItem]:
        """Every item of the system, with what its summary needs."""
        raise NotImplementedError

    def add_boxes(
        self, name: str, label: str, slot: str, items: QuerySet[KindedItem], held: list[KindedItem]
    ) -> None:
        """A field for a slot that takes several pieces."""
        rows, pieces = self.offered(items, [item.pk for item in held]), self.inventory.pieces_in(slot)
        self.fields[name] = _GearBoxes(rows, pieces, label=label, initial=list(dict.fromkeys(held)))
        self._gear[name] = slot

    def clean(self) -> None:
        super().clean()
        message = _("“{item}” has moved since you opened the page. Check the equipment, then save again.")
        for name in self._gear.keys() - self.single_slots if self.character.pk else ():
            rows = self.instance.possessions.filter(item__key__in=unticked(self._sent, name))
            for moved in rows.exclude(item__in=rows.filter(slot=self._gear[name]).values("item")):
                self.add_error(name, ValidationError(message.format(item=moved.item.name), CONFLICT))

    def store_possessions(self) -> None:
        super().store_possessions()
        gear = self.instance.possessions.exclude(item__kind=Kind.CONSUMABLE)
        wanted = {slot: self._chosen(name) for name, slot in self._gear.items()}
        had = list(gear.filter(slot__in=wanted).select_related("item").order_by("-own_name"))
        leaving = [held for held in had if held.item not in wanted[held.slot]]
        # A piece that only changes places keeps its own name.
        names = {held.item: held.own_name for held in (*(one for one in had if one.slot == BAG), *leaving)}
        gear.filter(pk__in=[held.pk for held in leaving]).delete()
        for slot, items in wanted.items():
            kept = {held.item for held in had if held.slot == slot}
            for item in (one for one in items if one not in kept):
                self.instance.possessions.create(slot=slot, item=item, own_name=names.get(item, ""))

    def _chosen(self, name: str) -> list[KindedItem]:
        typed = self.cleaned_data[name]
        return [typed] if isinstance(typed, KindedItem) else list(typed or ())
