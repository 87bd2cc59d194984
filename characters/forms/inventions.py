"""A GM's form for a row of the catalogue: the admin's fields, and for a new row how the monster gets it."""

from typing import Any

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.choices import RowField, offered
from equipment.inventables import Inventable
from equipment.rows import CatalogueRow, HeldRow
from rpgcombat.community.merging import has_conflict, keep_newer_rows, keep_newer_work

from ..models.character import Character
from .gifts import GiftForm


def _secrecy_field() -> forms.Field:
    return forms.TypedChoiceField(
        label=_("Who can read it"),
        choices=[
            (True, pgettext("an invention", "Secret: only game masters, until it is used or looted")),
            (
                False,
                pgettext("an invention", "Published: in the public catalogue, and offered on every sheet"),
            ),
        ],
        coerce=lambda value: str(value) == "True",
        widget=forms.RadioSelect,
    )


def _offer_rows(form: "forms.ModelForm[Any]") -> None:
    """As a sheet's form does: in order, without the retired ones, and with the secret ones marked."""
    for name, field in form.fields.items():
        rows: Any = getattr(field, "queryset", None)
        if type(field) is forms.ModelChoiceField and issubclass(rows.model, CatalogueRow):
            held = getattr(form.instance, name, None)
            rows = offered(rows, [held and held.pk], secrets=True)
            form.fields[name] = RowField(rows, label=field.label, help_text=field.help_text, empty_label="—")
            form.fields[name].required = field.required
            form.initial = {**form.initial, name: held and held.key}
        elif isinstance(field, forms.ModelChoiceField) and field.empty_label:
            field.empty_label = "—"
        elif isinstance(field, forms.TypedChoiceField):
            choices: Any = field.choices
            field.choices = [
                (key, "—" if (key, label) in BLANK_CHOICE_DASH else label) for key, label in choices
            ]


class InventionForm:
    """Several forms on one page. With no `row`, it makes one."""

    def __init__(
        self,
        monster: Character,
        kind: Inventable,
        row: HeldRow | None,
        gift_form: type[GiftForm],
        data: QueryDict | None = None,
    ) -> None:
        self.kind = kind
        self.row = row or kind.model(secret=True, invented=True)
        self.main = kind.form_class()(data, instance=self.row, label_suffix="")
        del self.main.fields["retired"]
        self.main.fields["secret"] = _secrecy_field()
        _offer_rows(self.main)
        self.formsets = [
            formset(data, instance=self.row, form_kwargs={"label_suffix": ""})
            for formset in kind.formset_classes()
        ]
        for formset in self.formsets:
            formset.title = formset.model._meta.verbose_name_plural
        self.gift = None if row else gift_form(monster, self.row, data)
        if row:
            keep_newer_work(self.main)
            for formset in self.formsets:
                keep_newer_rows(formset)

    def fieldsets(self) -> list[tuple[object, list[forms.BoundField]]]:
        return [
            (title, [self.main[name] for name in names if name in self.main.fields])
            for title, names in self.kind.fieldsets()
        ]

    def is_valid(self) -> bool:
        """The main form comes first: it fills in the row, which the others read."""
        return all(part.is_valid() for part in (self.main, *self.formsets, self.gift) if part is not None)

    def has_conflict(self) -> bool:
        return any(map(has_conflict, self._forms()))

    def faulty_fields(self) -> list[forms.BoundField]:
        return [field for form in self._forms() for field in form.visible_fields() if field.errors]

    def _forms(self) -> list[forms.BaseForm]:
        lines = (form for formset in self.formsets for form in formset)
        return [self.main, *lines, *([self.gift] if self.gift is not None else [])]

    def store(self) -> None:
        self.kind.store(self.main)
        for formset in self.formsets:
            formset.save()
        if self.gift is not None:
            self.gift.store()


def as_new(sent: QueryDict) -> QueryDict:
    """What was typed for a row that is gone, as the data of a form that makes it anew."""
    data = QueryDict(mutable=True)
    for name, values in sent.lists():
        data.setlist(name, ["0"] if name.endswith("-INITIAL_FORMS") else values)
    return data
