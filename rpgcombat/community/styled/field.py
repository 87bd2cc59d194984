"""The box in which a GM writes it, with its toolbar."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from ..prose import ProseField
from .html import tint
from .reading import read, words

PALETTE = {
    "#d9434a": pgettext_lazy("colour", "Red"),
    "#c8661a": pgettext_lazy("colour", "Orange"),
    "#a08800": pgettext_lazy("colour", "Gold"),
    "#2b9350": pgettext_lazy("colour", "Green"),
    "#14908f": pgettext_lazy("colour", "Teal"),
    "#5570e6": pgettext_lazy("colour", "Blue"),
    "#9a5fd6": pgettext_lazy("colour", "Violet"),
    "#d6488c": pgettext_lazy("colour", "Pink"),
    "#808080": pgettext_lazy("colour", "Grey"),
}
"""They read on a forum's light theme and on its dark one."""


class StyledArea(forms.Textarea):
    template_name = "site/styled_area.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        palette = [(colour, tint(colour), label) for colour, label in PALETTE.items()]
        return super().get_context(name, value, attrs) | {"palette": palette}


class StyledField(ProseField):
    """Its value is the BBCode as it was typed."""

    widget = StyledArea

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not words(read(value)):
            raise ValidationError(_("There are only tags here. Write some words between them."))
