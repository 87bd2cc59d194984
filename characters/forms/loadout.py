"""Choosing what to hold and wear, among what a sheet possesses. The rest goes to the bag."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from itertools import islice

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.rows import HeldRow
from rpgcombat.community.merging import CONFLICT, keep_newer_work
from rpgcombat.community.names import fold

from ..models.character import Character, GearSlot
from ..models.possessions import BAG, Possession
from ..own_names import own_name_field

_NAME = "name_"


class LoadoutForm(forms.Form):
    """`services.sheets.change_loadout` builds it under the lock, so that it offers what the sheet has now."""

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.sheet = character.figures
        held = self.sheet.possessions.select_related("item")
        self._rows = sorted((row for row in held if row.is_gear), key=lambda row: fold(row.label))
        self.pieces = {row.likeness: row for row in self._rows}
        self._owned: Counter[str] = Counter()
        for row in self._rows:
            self._owned[row.likeness] += row.count
        self.slots = self.sheet.gear_slots()
        for slot in self.slots:
            self.fields[slot.key] = self._field(slot)
        for likeness, piece in self.pieces.items():
            self.fields[_NAME + likeness] = own_name_field(piece.item_name, piece.own_name)
        keep_newer_work(self)

    def slot_fields(self) -> list[forms.BoundField]:
        return [self[slot.key] for slot in self.slots]

    def named_pieces(self) -> list[tuple[Possession, forms.BoundField]]:
        return [(piece, self[_NAME + likeness]) for likeness, piece in self.pieces.items()]

    @classmethod
    def put_on(cls, character: Character, item: HeldRow) -> None:
        """Move it from the bag to the first slot that it fits, unless that loadout would be refused."""
        shown = cls(character)
        pieces = (piece for piece in shown.pieces.values() if piece.item == item)
        fitting = ((slot, piece) for piece in pieces for slot in shown.slots if piece.fits(slot.key))
        for slot, piece in islice(fitting, 1):
            data = QueryDict(mutable=True)
            for name, field in shown.fields.items():
                data.setlist(name, field.initial if isinstance(field.initial, list) else [field.initial])
            kept = data.getlist(slot.key) if slot.takes_several else []
            data.setlist(slot.key, [*kept, piece.likeness])
            if (form := cls(character, data)).is_valid():
                form.store()

    def _field(self, slot: GearSlot) -> forms.Field:
        worn = [row.likeness for row in self._rows if row.slot == slot.key]
        choices = [
            (likeness, row.label)
            for likeness, row in self.pieces.items()
            if likeness in worn or row.fits(slot.key)
        ]
        gone = {"invalid_choice": _("The sheet does not have this piece, or no longer.")}
        field: forms.Field
        if slot.takes_several:
            field = forms.MultipleChoiceField(
                choices=choices, initial=worn, widget=forms.CheckboxSelectMultiple, required=False
            )
        else:
            field = forms.ChoiceField(
                choices=[("", "—"), *choices], initial=next(iter(worn), ""), required=False
            )
        field.label = slot.label
        field.error_messages = {**field.error_messages, **gone}
        return field

    def chosen(self) -> Iterator[tuple[str, str]]:
        for slot in self.slots:
            typed = self.cleaned_data.get(slot.key) or []
            yield from (
                (slot.key, likeness) for likeness in ([typed] if isinstance(typed, str) else set(typed))
            )

    def clean(self) -> None:
        left = self._owned.copy()
        for slot, likeness in list(self.chosen()):
            left[likeness] -= 1
            if left[likeness] < 0:
                self.add_error(slot, _("The sheet has only one, and it is already in use."))
        gone = (name for name in self.data if name.startswith(_NAME) and name not in self.fields)
        message = _("The piece that you named “{name}” has changed or left the sheet. Check the list below.")
        for name in gone:
            if self.data[name] and self.data[name] != self.data.get(f"initial-{name}"):
                self.add_error(None, forms.ValidationError(message.format(name=self.data[name]), CONFLICT))

    def _renamed(self, likeness: str) -> Possession:
        piece: Possession = copy(self.pieces[likeness])
        if _NAME + likeness in self.data:
            piece.own_name = self.cleaned_data[_NAME + likeness]
        return piece

    def _places(self) -> Iterator[tuple[str, Possession, int]]:
        """A slot, a piece and a count. Of several that had no name, only one is named: the one in use."""
        slots = defaultdict(list)
        for slot, likeness in self.chosen():
            slots[likeness].append(slot)
        for likeness, piece in self.pieces.items():
            first = self._renamed(likeness)
            others = first if piece.own_name else piece
            where = slots[likeness] or [BAG]
            yield from ((slot, others if rank else first, 1) for rank, slot in enumerate(where))
            if spare := self._owned[likeness] - len(where):
                yield BAG, others, spare

    def store(self) -> None:
        if not self.has_changed():
            return
        piles, makers = Counter[tuple[str, str]](), {}
        for slot, piece, count in self._places():
            is_worn_already = (slot, piece.likeness) in piles  # two that now have one name
            piles[BAG if is_worn_already else slot, piece.likeness] += count
            makers[piece.likeness] = piece.maker()
        # Emptied first, since two pieces may swap slots.
        self.sheet.possessions.filter(pk__in=[row.pk for row in self._rows]).delete()
        for (slot, likeness), count in piles.items():
            makers[likeness](slot, count)
