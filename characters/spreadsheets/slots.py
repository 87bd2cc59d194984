"""The possessions of a sheet whose items have fixed kinds (`equipment.kinds`), as columns."""

from collections import Counter
from typing import ClassVar

from django.utils.translation import gettext_lazy as _

from equipment.kinds import Kind, KindedItem
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary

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
        items = Vocabulary.of_rows(self.items._default_manager.filter(kind=slot))

        def read(text: str) -> Counter[KindedItem]:
            return Counter(items.get_all(text) if several else filter(None, [items.get_or_none(text)]))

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
