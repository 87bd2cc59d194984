"""The possessions of a sheet whose items have fixed kinds (`equipment.kinds`), as columns."""

from collections import Counter
from typing import ClassVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from equipment.kinds import Kind, KindedItem
from equipment.spreadsheets.cells import holds_nothing
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary, read_list

from ..models.character import Character
from ..models.possessions import BAG, Inventory
from .entries import BAG_SYNONYMS, counted, read_bag
from .sheets import FixedSheetColumns, Sheet


class SlotColumns(FixedSheetColumns[Sheet]):
    items: ClassVar[type[KindedItem]]
    slots: ClassVar[tuple[Kind, ...]]

    def _inventory(self, character: Character) -> Inventory[KindedItem]:
        return Inventory(character.figures.possessions.all())

    def slot_column(self, slot: Kind, *synonyms: str, several: object = "") -> Column:
        """`several` is the label of a slot that takes several pieces."""
        items: Vocabulary[KindedItem] = Vocabulary.of_rows(self.items._default_manager.filter(kind=slot))
        others = Vocabulary.of_rows(self.items._default_manager.exclude(kind=slot))

        def read_one(text: str) -> KindedItem:
            if not items.find(text) and (other := others.find(text)):
                raise ValidationError(_("{item} cannot be held or worn there.").format(item=other))
            return items.get(text)

        def read(text: str) -> Counter[KindedItem]:
            if several:
                return Counter(dict.fromkeys(read_list(text, read_one), 1))
            return Counter([] if holds_nothing(text) and not items.find(text) else [read_one(text)])

        def show(character: Character) -> str:
            return items.join(item.name for item in self._inventory(character).all_in(slot))

        return Column(slot.value, several or slot.label, read, show, synonyms)

    def bag_column(self) -> Column:
        items = Vocabulary.of_rows(self.items._default_manager)

        def show(character: Character) -> str:
            return items.join(counted(held.item.name, held.count) for held in self._inventory(character).bag)

        hint = _("Items and spare gear, such as: Potion ×3, Dague")
        return Column(BAG, _("Bag"), lambda text: read_bag(text, items.get), show, BAG_SYNONYMS, hint)

    def store_possessions(self, sheet: Sheet, values: Values, is_new: bool) -> None:
        for slot in (*self.slots, BAG):
            if slot in values:
                sheet.possessions.filter(slot=slot).exclude(item__in=list(values[slot])).delete()
                for item, count in values[slot].items():
                    sheet.possessions.update_or_create(slot=slot, item=item, defaults={"count": count})
