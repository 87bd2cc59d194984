"""The forum's own fields: on a sheet's forms, and where staff define them."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.merging import CONFLICT
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField

from ..models.character import Character
from ..models.own_fields import MAX_FIELD_NAME, OwnField, OwnValue
from ..own_fields import Typed, as_loot_lines, as_stored

_PREFIX = "own_field_"


class LootLinesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 2})
        super().__init__(label=_("Other loot"), required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return as_loot_lines(super().to_python(value) or "")

    def prepare_value(self, value: Any) -> str:
        """With a browser's line ends, or `keep_newer_work` would see a change."""
        return "\r\n".join((value or "").splitlines())


def _check(field: OwnField, typed: Typed) -> None:
    as_stored(field, typed)


class WithOwnFields(forms.BaseForm):
    """A form about one sheet. It has none of these fields until they are offered."""

    character: Character
    _own: dict[str, OwnField] | None = None

    def offer_own_fields(self, fields: Iterable[OwnField]) -> None:
        held = {one.field_id: one.value for one in OwnValue.shown_on(self.character)}
        self._own = {f"{_PREFIX}{field.pk}": field for field in fields}
        for name, field in self._own.items():
            box = NumberField if field.kind == OwnField.Kind.NUMBER else NameField
            self.fields[name] = box(label=field.name, initial=held.get(field.pk), required=False)
            self.fields[name].validators.append(partial(_check, field))
            if field.kind == OwnField.Kind.LINK:
                self.fields[name].widget.attrs |= {"placeholder": "https://", "inputmode": "url"}

    def own_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._own or ()]

    def own_values(self) -> dict[OwnField, Typed]:
        """Those that were changed."""
        own = self._own or {}
        return {
            own[name]: self.cleaned_data[name]
            for name in own
            if name in self.data and name in self.changed_data
        }

    def clean(self) -> None:
        super().clean()
        message = gettext(
            "The field where you wrote “{text}” is no longer offered. Save again to go on without it."
        )
        for name, text in self.data.items():
            is_gone = name.startswith(_PREFIX) and name not in self.fields
            if is_gone and text and text != self.data.get(f"initial-{name}"):
                self.add_error(None, forms.ValidationError(message.format(text=text), CONFLICT))


class OwnValuesForm(WithOwnFields, forms.Form):
    """For a player whose sheet is approved."""

    def __init__(self, character: Character, fields: Iterable[OwnField], data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self.character = character
        self.offer_own_fields(fields)


class DefinitionForm(forms.Form):
    name = NameField(label=_("Name"), max_length=MAX_FIELD_NAME)
    kind = forms.ChoiceField(
        label=_("What it holds"),
        choices=OwnField.Kind.choices,
        help_text=_("For money, choose a number: loot can add to it."),
    )
    editors = forms.ChoiceField(
        label=_("Who may change it"),
        choices=OwnField.Editors.choices,
        help_text=_("Leave money to game masters, or players could give themselves some."),
    )

    def __init__(self, field: OwnField, data: QueryDict | None) -> None:
        initial = {"name": field.name, "kind": field.kind, "editors": field.editors}
        super().__init__(data, initial=initial, label_suffix="")
