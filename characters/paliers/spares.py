"""The gear in a Paliers bag, in the sheet's form: a count for each pile, and one piece to add."""

from django import forms
from django.utils.translation import gettext as _

from equipment.choices import RowField, offered

from ..forms.sheet import SheetForm, optional_number
from ..models.possessions import MAX_COUNT
from .loot import PaliersLootForm
from .models import PaliersPossession, Slot

PREFIX = "found"


class Spares:
    def __init__(self, form: SheetForm) -> None:
        self._form = form
        rows = (
            form.instance.possessions.filter(slot=Slot.BAG).exclude(item__kind=None)
            if form.character.pk
            else []
        )
        self._piles: dict[str, PaliersPossession] = {f"spare_{pile.pk}": pile for pile in rows}
        for name, pile in self._piles.items():
            form.fields[name] = optional_number(pile.label, pile.count, 0, MAX_COUNT, pile.summary)
        self._found = PaliersLootForm(form.data if form.is_bound else None, PREFIX)  # type: ignore[arg-type]
        gear = offered(self._found.catalogue.exclude(kind=None))
        self._found.fields["item"] = RowField(gear, label=_("Add spare gear"), empty_label="—")
        form.fields.update({f"{PREFIX}-{name}": field for name, field in self._found.fields.items()})

    def count_fields(self) -> list[forms.BoundField]:
        return [self._form[name] for name in self._piles]

    def found_fields(self) -> list[forms.BoundField]:
        return [self._form[f"{PREFIX}-{name}"] for name in ("item", "tier", "enchantment", "count")]

    def clean(self) -> None:
        for name, errors in self._found.errors.items():
            if f"{PREFIX}-{name}" not in self._form.errors:
                self._form.add_error(f"{PREFIX}-{name}", errors[0])

    def store(self) -> None:
        for name, pile in self._piles.items():
            if name not in self._form.data:
                continue
            if count := self._form.cleaned_data[name]:
                pile.count = count
                pile.save()
            else:
                pile.delete()
        if loot := self._found.loot():
            self._found.give(self._form.instance, loot)
