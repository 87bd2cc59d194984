"""The form of a sheet whose items have fixed kinds (`equipment.kinds`), with a slot for each kind."""

from typing import ClassVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BoundField
from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.choices import RowField, RowsField
from equipment.kinds import Kind, KindedItem
from rpgcombat.community.merging import CONFLICT, unticked

from ..models.character import Character
from ..models.possessions import BAG, Inventory
from .sheet import FixedSheetForm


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
        self.fields[name] = RowsField(
            self.offered(items, [item.pk for item in held]), label=label, initial=held
        )
        self._gear[name] = slot

    def slot_fields(self) -> list[BoundField]:
        return [self[kind] for kind in self.single_slots]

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
        for name, slot in self._gear.items():
            typed = self.cleaned_data[name]
            items = [typed] if isinstance(typed, KindedItem) else list(typed or ())
            gear.filter(slot=slot).exclude(item__in=items).delete()
            for item in items:
                self.instance.possessions.get_or_create(slot=slot, item=item)
