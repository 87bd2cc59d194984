"""The admin's form for a row of the catalogue, with the fields that the ruleset gives its list."""

from typing import Any, ClassVar

from django import forms
from django.utils.html import escape

from rpgcombat.community.names import tidy
from rpgcombat.rules.custom.definitions import Field
from rpgcombat.rules.formulas.values import fold

from . import editing
from .rows import CustomRow, RowList


def typed_formula(text: str) -> str:
    return tidy(text).removeprefix("=").strip()


class RowForm(forms.ModelForm):  # type: ignore[type-arg]
    """Its fields and its effects go by id, so that a form that was opened before a renaming still fits."""

    rows: ClassVar[RowList]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rows, row = self.rows, self.instance
        row.ruleset, row.of = rows.ruleset, rows.id
        self._fields = {_name(rows, field): field for field in rows.listed.fields.values()}
        given = row.fields_in(rows.ids)
        for name, field in self._fields.items():
            cell = given.get(field.key, "" if field.kind == "formula" else field.default)
            if field.kind == "effect" and cell in rows.ids.rules.effects:
                cell = rows.ids.id_of("effects", cell)
            self.initial[name] = fold(cell) if field.kind == "choice" else cell

    def edit(self) -> editing.Edit:
        changed = (name for name in self.changed_data if name in self._fields and name in self.data)
        return editing.Edit(
            self.instance,
            {self._fields[name].key: self._cell(name) for name in changed if name not in self.errors},
        )

    def _cell(self, name: str) -> str:
        field, typed = self._fields[name], self.cleaned_data[name]
        if field.kind == "effect":
            return self.rows.ids.key_of("effects", typed)
        return typed_formula(typed) if field.kind == "formula" else typed or field.default

    def clean(self) -> None:
        super().clean()
        editing.lock(self.rows)
        self.instance.name = self.cleaned_data.get("name", self.instance.name)
        names = {field.key: name for name, field in self._fields.items()}
        for fault in editing.faults(self.rows, [self.edit()]):
            self.add_error(names[fault.field] if fault.field else "name", fault.message)


def _name(rows: RowList, field: Field) -> str:
    return f"cell_{rows.ids.field_id(rows.key, field.key)}"


def _form_field(rows: RowList, field: Field) -> forms.Field:
    common: dict[str, Any] = {"label": field.label, "help_text": escape(field.help), "required": False}
    if field.kind == "choice":
        return forms.ChoiceField(choices=list(field.choices.items()), **common)
    if field.kind == "effect":
        effects = [(rows.ids.id_of("effects", key), one.label) for key, one in rows.ids.rules.effects.items()]
        return forms.ChoiceField(choices=[("", "—"), *effects], **common)
    looks = {
        "class": "vTextField",
        "placeholder": field.default,
        "spellcheck": "false",
        "autocapitalize": "off",
    }
    return forms.CharField(widget=forms.TextInput(looks), **common)


def form_for(rows: RowList) -> type[RowForm]:
    fields = {_name(rows, field): _form_field(rows, field) for field in rows.listed.fields.values()}
    meta = type("Meta", (), {"model": CustomRow, "fields": ["name", "retired", "description", "secret"]})
    return type("RowForm", (RowForm,), {"rows": rows, "Meta": meta, **fields})
