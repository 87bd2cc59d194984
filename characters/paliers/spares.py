"""The gear in a Paliers bag, in the sheet's form: a count for each pile, and one piece to add."""

from django import forms
from django.utils.translation import gettext as _

from equipment.choices import RowField
from rpgcombat.community.merging import CONFLICT, edited_names
from rpgcombat.community.names import fold

from ..forms.loot import add_to
from ..forms.sheet import SheetForm, optional_number
from ..models.possessions import MAX_COUNT
from .loot import PaliersLootForm
from .models import PaliersPossession, Slot

PREFIX = "found"
PILE = "spare_"


class Spares:
    def __init__(self, form: SheetForm) -> None:
        self._form = form
        rows = (
            form.instance.possessions.filter(slot=Slot.BAG).exclude(item__kind=None)
            if form.character.pk
            else []
        )
        # Named after what they hold, since a change of loadout makes every row anew.
        self._piles: dict[str, list[PaliersPossession]] = {}
        for pile in sorted(rows, key=lambda pile: fold(pile.label)):
            self._piles.setdefault(PILE + pile.likeness, []).append(pile)
        for name, piles in self._piles.items():
            count = sum(pile.count for pile in piles)
            form.fields[name] = optional_number(piles[0].label, count, 0, MAX_COUNT, piles[0].summary)
        sent = form.data if form.is_bound else None
        self._found = PaliersLootForm(form.character.rulebook, sent, PREFIX)  # type: ignore[arg-type]
        gear = form.offered(self._found.catalogue.exclude(kind=None))
        self._found.fields["item"] = RowField(gear, label=_("Add spare gear"), empty_label="—")
        form.fields.update({f"{PREFIX}-{name}": field for name, field in self._found.fields.items()})

    def count_fields(self) -> list[forms.BoundField]:
        return [self._form[name] for name in self._piles]

    def found_fields(self) -> list[forms.BoundField]:
        return [self._form[f"{PREFIX}-{name}"] for name in ("item", "tier", "enchantment", "count")]

    def piles_of(self, item: object) -> list[PaliersPossession]:
        return [pile for pile, *_twins in self._piles.values() if pile.item == item]

    def clean(self) -> None:
        edited = edited_names(self._form.data)  # type: ignore[arg-type]
        if any(name.startswith(PILE) and name not in self._piles for name in edited):
            message = _(
                "A piece whose count you changed has left the bag since you opened the page. "
                "Check the equipment, then save again."
            )
            self._form.add_error(None, forms.ValidationError(message, CONFLICT))
        for name, errors in self._found.errors.items():
            if f"{PREFIX}-{name}" not in self._form.errors:
                self._form.add_error(f"{PREFIX}-{name}", errors[0])

    def store(self) -> None:
        for name, (pile, *twins) in self._piles.items():
            if name not in self._form.data or name not in self._form.changed_data:
                continue
            for twin in twins:
                twin.delete()
            if count := self._form.cleaned_data[name]:
                pile.count = count
                pile.save()
            else:
                pile.delete()
        if loot := self._found.loot():
            add_to(self._found.pile_for(self._form.instance, loot), loot.count)
