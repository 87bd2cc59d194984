"""In a sheet's form, the own name of the piece in each slot."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from ..models.possessions import BAG, Possession
from ..own_names import own_name_field

if TYPE_CHECKING:
    from .sheet import SheetForm


def name_field_of(picker: str) -> str:
    return f"{picker}_own_name"


class WornNames:
    def __init__(self, form: "SheetForm") -> None:
        self._form = form
        self._slots: dict[str, str] = {}
        """By the name of the field that picks the piece."""

    def add(self, picker: str, slot: str, held: Possession | None) -> None:
        fields = self._form.fields
        fields[name_field_of(picker)] = own_name_field(fields[picker].label, held.own_name if held else "")
        self._slots[picker] = slot

    def groups(self) -> list[tuple[str, str]]:
        return [(picker, name_field_of(picker)) for picker in self._slots]

    def clean(self) -> None:
        form, typed = self._form, self._form.cleaned_data
        for picker, name in self.groups():
            if picker in typed and not typed[picker] and typed.get(name) and name in form.changed_data:
                form.add_error(name, _("Choose the piece that bears this name, or erase it."))

    def store(self, before: list[Possession]) -> None:
        """Once the slots are filled. A piece from the bag keeps its name, unless another was typed."""
        form = self._form
        for picker, slot in self._slots.items():
            field = name_field_of(picker)
            if field not in form.data or not (held := form.instance.possessions.filter(slot=slot).first()):
                continue
            held.own_name = form.cleaned_data[field]
            if picker in form.changed_data and (pile := self._source(held, before)):
                form.picked[slot] = pile.likeness
                held.own_name = held.own_name if field in form.changed_data else pile.own_name
            held.save(update_fields=["own_name"])

    def _source(self, held: Possession, before: list[Possession]) -> Possession | None:
        """The system's form may have chosen it already."""
        picked = self._form.picked.get(held.slot)
        piles = [one for one in before if one.slot == BAG and one.item == held.item]
        return min(
            piles,
            key=lambda pile: (pile.likeness != picked, pile.own_name != held.own_name, pile.own_name),
            default=None,
        )
