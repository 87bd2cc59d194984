"""The possessions of a sheet whose items have fixed kinds (`equipment.kinds`), as columns."""

from collections import Counter
from collections.abc import Mapping
from typing import ClassVar

from django.core.exceptions import ValidationError
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from equipment import staging
from equipment.kinds import Kind, KindedItem
from equipment.spreadsheets.cells import holds_nothing
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary, read_list

from ..models.character import Character, Figures
from ..models.possessions import BAG, Inventory
from .entries import BAG_SYNONYMS, counted, read_bag
from .named_gear import HINT, Named, only_gear, read_named, show_named
from .sheets import FixedSheetColumns, Sheet


class SlotColumns(FixedSheetColumns[Sheet]):
    items: ClassVar[type[KindedItem]]
    slots: ClassVar[tuple[Kind, ...]]

    @cached_property
    def _every_item(self) -> Vocabulary[KindedItem]:
        return Vocabulary.of_rows(self.items._default_manager)

    def _inventory(self, character: Character) -> Inventory[KindedItem]:
        return Inventory(character.figures.possessions.all())

    def slot_column(self, slot: Kind, *synonyms: str, several: object = "") -> Column:
        """`several` is the label of a slot that takes several pieces."""
        items: Vocabulary[KindedItem] = Vocabulary.of_rows(self.items._default_manager.filter(kind=slot))
        every = self._every_item

        def read_one(text: str) -> KindedItem:
            if not items.find(text) and (other := every.find(text)):
                raise ValidationError(_("{item} cannot be held or worn there.").format(item=other))
            return items.get(text)

        def read_piece(text: str) -> Named:
            return Named(*read_named(text, read_one, every, listed=bool(several)))

        def read(text: str) -> Counter[Named]:
            if several:
                return Counter(dict.fromkeys(read_list(text, read_piece), 1))
            return Counter([] if holds_nothing(text) and not items.find(text) else [read_piece(text)])

        def show(character: Character) -> str:
            pieces = self._inventory(character).pieces_in(slot)
            return items.join(show_named(held.own_name, held.item.name, every) for held in pieces)

        return Column(
            slot.value, several or slot.label, read, show, synonyms, HINT if slot == Kind.WEAPON else ""
        )

    def bag_column(self) -> Column:
        items = self._every_item

        def read(text: str) -> Named:
            item, own_name = read_named(text, items.get, items, listed=True)
            if own_name and item.kind == Kind.CONSUMABLE:
                raise only_gear(item)
            return Named(item, own_name)

        def show(character: Character) -> str:
            bag = self._inventory(character).bag
            return items.join(
                counted(show_named(one.own_name, one.item.name, items), one.count) for one in bag
            )

        hint = _("Items and spare gear, such as: Potion ×3, Dague")
        return Column(BAG, _("Bag"), lambda text: read_bag(text, read), show, BAG_SYNONYMS, hint)

    def stage_possessions(self, sheet: Sheet, values: Values, is_new: bool) -> None:
        for slot in (*self.slots, BAG):
            if slot in values:
                stage_slot(sheet, slot, values[slot])


def stage_slot(sheet: Figures, slot: str, wanted: Mapping[Named, int]) -> None:
    """What stays there is not made anew."""
    had = sheet.possessions.all()
    piles = {Named(held.item, held.own_name): held for held in had if held.slot == slot}
    kept = [held for held in had if held.slot != slot]
    for piece, count in wanted.items():
        held = piles.get(piece) or staging.new(
            sheet.possessions.model(sheet=sheet, slot=slot, **piece._asdict())
        )
        held.count = count
        kept.append(held)
    staging.hold(sheet, "possessions", kept)
