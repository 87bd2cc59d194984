"""A sheet's gear, known entries and bag in its form.

A short list is shown whole. Of a long one, the form shows what the sheet has, and takes the rest by name.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from equipment.custom.rows import CustomRow, RowList
from equipment.rows import by_name
from equipment.spreadsheets.vocabulary import Vocabulary

from ..forms.loot import add_to
from ..forms.sheet import SheetForm, optional_number
from ..models.possessions import BAG, MAX_COUNT, set_count
from ..spreadsheets.entries import read_bag
from .models import WORN, CustomSheet

SHORT_LIST = 60


class NameBoxes(forms.Widget):
    """A box for each name that was typed, then an empty one. Each completes names as one types."""

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.names = names

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return "\n".join(filter(None, data.getlist(name)))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        context = {"name": name, "attrs": attrs, "typed": [*(value or "").splitlines(), ""]}
        options = format_html_join("", '<option value="{}">', ((one,) for one in self.names))
        boxes = renderer.render("systems/custom/name_boxes.html", {"widget": context})
        return format_html('{}<datalist id="names_{}">{}</datalist>', SafeString(boxes), name, options)


class NamesField(forms.CharField):
    def __init__(self, rows: list[CustomRow], read: Callable[[Vocabulary[Any], str], Any], hint: str) -> None:
        widget = NameBoxes([row.name for row in rows])
        super().__init__(
            label=_("Add by name"), help_text=hint, required=False, widget=widget, max_length=5000
        )
        self._names = Vocabulary(
            ((row, row) for row in rows), _("If it is new, add it to the catalogue first.")
        )
        self._read = read

    def clean(self, value: Any) -> Any:
        return self._read(self._names, super().clean(value))


@dataclass(frozen=True)
class Book:
    """The known entries of one action."""

    field: forms.BoundField
    boxes: list[tuple[Any, str]]
    """Each with its row's summary."""
    more: forms.BoundField | None


class PossessionFields:
    def __init__(self, form: SheetForm, sheet: CustomSheet, sent: QueryDict) -> None:
        self.form, self.sheet, self._sent = form, sheet, sent
        self._rows: dict[str, list[CustomRow]] = defaultdict(list)
        for row in by_name(sheet.ruleset.rows.order_by("pk")):
            self._rows[row.of].append(row)
        self._by_key = {row.key: row for rows in self._rows.values() for row in rows}
        lists = RowList.all_of(sheet.ruleset)
        self._slots = {f"gear_{one.id}": one for one in lists if one.key in sheet.ids.rules.gear}
        self._books = {f"known_{one.id}": one for one in lists if one.is_known}
        for name, slot in self._slots.items():
            self._add_slot(name, slot)
        for name, book in self._books.items():
            self._add_book(name, book)
        self._add_bag([one for one in lists if not one.is_known])

    def _in_play(self, rows: RowList) -> list[CustomRow]:
        return [row for row in self._rows[rows.id] if self._is_offered(row)]

    def _is_offered(self, row: CustomRow) -> bool:
        return not row.retired and (self.form.offers_secrets or not row.secret)

    def _gone(self) -> dict[str, str]:
        return {
            "invalid_choice": _("One of your choices has left the catalogue. Check them, then save again.")
        }

    def _add_slot(self, name: str, slot: RowList) -> None:
        worn = self.sheet.worn(slot)
        rows = (row for row in self._rows[slot.id] if self._is_offered(row) or row == worn)
        self.form.fields[name] = forms.ChoiceField(
            label=slot.listed.label,
            help_text=format_html("{}", slot.listed.help),
            choices=[("", "—"), *((row.key, row.choice_label) for row in rows)],
            initial=worn.key if worn else "",
            required=False,
            error_messages=self._gone(),
        )
        self.form.worn_names.add(name, WORN + slot.id, self.sheet.piece_in(slot))

    def _add_book(self, name: str, book: RowList) -> None:
        known, offered = self.sheet.known(book), self._in_play(book)
        is_short, ticked = len(offered) <= SHORT_LIST, set(self._sent.getlist(name))
        shown = {*known, *(row for row in offered if is_short or row.key in ticked)}
        self.form.fields[name] = forms.MultipleChoiceField(
            label=book.listed.label,
            choices=[(row.key, row.choice_label) for row in self._rows[book.id] if row in shown],
            initial=[row.key for row in known],
            required=False,
            widget=forms.CheckboxSelectMultiple,
            error_messages=self._gone(),
        )
        if not is_short or f"more_{name}" in self._sent:
            hint = _("Type a few letters, then pick a name. You can also paste a list, with commas.")
            self.form.fields[f"more_{name}"] = NamesField(offered, Vocabulary.get_all, hint)

    def _add_bag(self, lists: list[RowList]) -> None:
        """Spare gear has a field only once the sheet has some."""
        bag, offered = self.sheet.bag(), by_name(row for one in lists for row in self._in_play(one))
        items = [row for row in offered if not self.sheet.ids.key_of("gear", row.of)]
        sent = (row for row in offered if f"count_{row.key}" in self._sent)
        shown = by_name({*bag, *sent, *(items if len(items) <= SHORT_LIST else ())})
        self._piles = {f"count_{row.key}": row for row in shown}
        for name, row in self._piles.items():
            summary = row.summary_in(self.sheet.ids)
            self.form.fields[name] = optional_number(row.choice_label, bag.get(row), 0, MAX_COUNT, summary)
        self._named = {f"count_{pile.likeness}": pile for pile in self.sheet.named_piles()}
        for name, pile in self._named.items():
            self.form.fields[name] = optional_number(pile.label, pile.count, 0, MAX_COUNT, pile.summary)
        if {*offered} - {*shown} or "more_bag" in self._sent:
            hint = _("An item, or a spare piece of gear. For several, add “×3” after the name.")
            self.form.fields["more_bag"] = NamesField(
                offered, lambda names, text: read_bag(text, names.get), hint
            )

    def books(self) -> list[Book]:
        def book(field: forms.BoundField) -> Book:
            boxes = [(box, self._by_key[box.data["value"]].summary_in(self.sheet.ids)) for box in field]
            more = f"more_{field.name}"
            return Book(field, boxes, self.form[more] if more in self.form.fields else None)

        return [book(self.form[name]) for name in self._books]

    def piles(self) -> list[forms.BoundField]:
        return [self.form[name] for name in (*self._piles, *self._named)]

    def worn(self) -> list[CustomRow]:
        """As it was chosen."""
        return [self._by_key[key] for name in self._slots if (key := self.form.cleaned_data[name])]

    def store(self) -> None:
        sheet, typed = self.sheet, self.form.cleaned_data
        for name, slot in self._slots.items():
            sheet.wear(slot, self._by_key.get(typed[name]))
        for name, book in self._books.items():
            sheet.set_known(
                book, [*(self._by_key[key] for key in typed[name]), *typed.get(f"more_{name}", ())]
            )
        for name, row in self._piles.items():
            if name in self.form.changed_data:
                set_count(sheet, row, typed[name] or 0)
        for name, pile in self._named.items():
            if name in self.form.changed_data and name in self._sent:
                set_count(sheet, pile.item, typed[name] or 0, pile.own_name)
        self._add_to_bag(typed.get("more_bag", {}))

    def _add_to_bag(self, added: Mapping[CustomRow, int]) -> None:
        for row, count in added.items():
            pile = self.sheet.possessions.filter(slot=BAG, item=row, own_name="").first()
            add_to(pile or self.sheet.possessions.model(sheet=self.sheet, item=row, count=0), count)
