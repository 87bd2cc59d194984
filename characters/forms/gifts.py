"""How a monster gets the row that a GM has just made for it."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import pgettext_lazy

from equipment.rows import HeldRow
from rpgcombat.community.numbers import NumberField

from ..models.character import Character
from ..models.possessions import MAX_COUNT


class GiftForm(forms.Form):
    """`row` is not saved yet. A system's subclass may ask for more columns of the possession."""

    def __init__(self, monster: Character, row: HeldRow, data: QueryDict | None = None) -> None:
        super().__init__(data, prefix="gift", label_suffix="")
        self.row = row
        self.sheet: Any = monster.figures
        if self.is_carried:
            label = pgettext_lazy("loot", "Quantity")
            self.fields["count"] = NumberField(
                label=label, initial=1, min_value=1, max_value=MAX_COUNT, required=False
            )

    @property
    def is_known(self) -> bool:
        return isinstance(self.row, self.sheet.spells.model)

    @property
    def is_carried(self) -> bool:
        """A row that is neither known nor carried reaches the monster through another, as a state does."""
        items = self.sheet.possessions.model._meta.get_field("item").related_model
        return isinstance(self.row, items) and not self.is_known

    def store(self) -> None:
        if self.is_known:
            self.sheet.spells.add(self.row)
        elif self.is_carried:
            typed = {column: value for column, value in self.cleaned_data.items() if value}
            self.sheet.possessions.create(item=self.row, **typed)
