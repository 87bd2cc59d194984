"""A sheet's gear, known entries and bag in its form."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from equipment.choices import RowField, RowsField
from equipment.custom.rows import CustomRow, RowList
from equipment.rows import by_name
from equipment.spreadsheets.vocabulary import Vocabulary
from rpgcombat.community.searching import Shortlist

from ..forms.loot import add_to
from ..forms.numbered import add_numbered, filled_keys
from ..forms.sheet import SheetForm, optional_number
from ..models.possessions import MAX_COUNT, pile_of, set_count
from ..spreadsheets.entries import read_bag
from .models import WORN, CustomSheet


class NameBoxes(forms.Widget):
    """A box for each name that was typed, then an empty one. Each completes the `names` as one types."""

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
    """Takes several names at once, as when a list is pasted."""

    def __init__(
        self,
        rows: QuerySet[CustomRow],
        read: Callable[[Vocabulary[Any], str], Any],
        hint: str,
        completed: Iterable[CustomRow] = (),
    ) -> None:
        widget = NameBoxes([row.name for row in completed])
        super().__init__(
            label=_("Add by name"), help_text=hint, required=False, widget=widget, max_length=5000
        )
        self._rows, self._read = rows, read

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        rows = by_name(self._rows.order_by("pk")) if text else []
        names = Vocabulary(((row, row) for row in rows), _("If it is new, add it to the catalogue first."))
        return self._read(names, text)


class _SlotField(RowField):
    def under_headings(self, rows: list[Any]) -> Iterable[tuple[str, Iterable[Any]]]:
        """They would all have the field's own label."""
        return [("", by_name(rows))]


class _BookField(RowsField):
    def hint_from_instance(self, row: Any) -> str:
        return str(row.summary)


@dataclass(frozen=True)
class Book:
    """The known entries of one action."""

    field: forms.BoundField
    more: forms.BoundField | None


class PossessionFields:
    def __init__(self, form: SheetForm, sheet: CustomSheet, sent: QueryDict) -> None:
        self.form, self.sheet, self._sent = form, sheet, sent
        lists = RowList.all_of(sheet.ruleset)
        self._slots = {f"gear_{one.id}": one for one in lists if one.key in sheet.ids.rules.gear}
        self._books = {f"known_{one.id}": one for one in lists if one.is_known}
        for name, slot in self._slots.items():
            self._add_slot(name, slot)
        for name, book in self._books.items():
            self._add_book(name, book)
        self._add_bag([one for one in lists if not one.is_known])

    def _offered(self, lists: Iterable[RowList], held: Iterable[CustomRow] = ()) -> QuerySet[CustomRow]:
        rows = self.sheet.ruleset.rows.filter(of__in=[one.id for one in lists]).order_by("pk")
        return self.form.offered(rows, [row.pk for row in held])

    def _gone(self) -> dict[str, str]:
        return {
            "invalid_choice": _("One of your choices has left the catalogue. Check them, then save again.")
        }

    def _add_slot(self, name: str, slot: RowList) -> None:
        worn = self.sheet.worn(slot)
        self.form.fields[name] = _SlotField(
            self._offered([slot], [worn] if worn else []),
            label=slot.listed.label,
            help_text=format_html("{}", slot.listed.help),
            empty_label="—",
            initial=worn.key if worn else "",
            error_messages=self._gone(),
        )
        self.form.worn_names.add(name, WORN + slot.id, self.sheet.piece_in(slot))

    def _add_book(self, name: str, book: RowList) -> None:
        known = self.sheet.known(book)
        self.form.fields[name] = field = _BookField(
            self._offered([book], known), label=book.listed.label, initial=known, error_messages=self._gone()
        )
        if Shortlist(field.queryset).is_long or f"more_{name}" in self._sent:
            hint = _("To add several at once, paste their names, with commas.")
            self.form.fields[f"more_{name}"] = NamesField(self._offered([book]), Vocabulary.get_all, hint)

    def _add_bag(self, lists: list[RowList]) -> None:
        """In a short list, spare gear has a field only once the sheet has some."""
        bag, offered = self.sheet.bag(), self._offered(lists)

        def fields_of(row: CustomRow) -> dict[str, forms.Field]:
            summary = row.summary_in(self.sheet.ids)
            field = optional_number(row.choice_label, bag.get(row), 0, MAX_COUNT, summary)
            return {f"count_{row.key}": field}

        shortlist, filled = Shortlist(offered), filled_keys(self.form, "count_")
        if shortlist.is_long:
            rows = self._offered(lists, bag)
            kept = rows.filter(Q(pk__in=[row.pk for row in bag]) | Q(key__in=filled))
            shown, others = add_numbered(self.form, "long_bag", _("Bag"), rows, kept, fields_of), []
        else:
            others = by_name(shortlist.rows)
            items = (row for row in others if row.key in filled or not self.sheet.ids.key_of("gear", row.of))
            shown = by_name({*bag, *items})
            for row in shown:
                self.form.fields.update(fields_of(row))
        self._piles = {f"count_{row.key}": row for row in shown}
        self._named = {f"count_{pile.likeness}": pile for pile in self.sheet.named_piles()}
        for name, pile in self._named.items():
            self.form.fields[name] = optional_number(pile.label, pile.count, 0, MAX_COUNT, pile.summary)
        if shortlist.is_long or {*others} - {*shown} or "more_bag" in self._sent:
            hint = _("An item, or a spare piece of gear. For several, add “×3” after the name.")
            self.form.fields["more_bag"] = NamesField(
                offered, lambda names, text: read_bag(text, names.get), hint, others
            )

    def books(self) -> list[Book]:
        fields = self.form.fields
        return [
            Book(self.form[name], self.form[f"more_{name}"] if f"more_{name}" in fields else None)
            for name in self._books
        ]

    def piles(self) -> list[forms.BoundField]:
        """Without those that `long_bag` draws."""
        unnamed = () if "long_bag" in self.form.fields else self._piles
        return [self.form[name] for name in (*unnamed, *self._named)]

    def worn(self) -> list[CustomRow]:
        """As it was chosen."""
        return [row for name in self._slots if (row := self.form.cleaned_data[name])]

    def store(self) -> None:
        sheet, typed = self.sheet, self.form.cleaned_data
        for name, slot in self._slots.items():
            sheet.wear(slot, typed[name])
        for name, book in self._books.items():
            sheet.set_known(book, [*typed[name], *typed.get(f"more_{name}", ())])
        for name, row in self._piles.items():
            if name in self.form.changed_data:
                set_count(sheet, row, typed[name] or 0)
        for name, pile in self._named.items():
            if name in self.form.changed_data and name in self._sent:
                set_count(sheet, pile.item, typed[name] or 0, pile.own_name)
        self._add_to_bag(typed.get("more_bag", {}))

    def _add_to_bag(self, added: Mapping[CustomRow, int]) -> None:
        for row, count in added.items():
            add_to(pile_of(self.sheet, row), count)
