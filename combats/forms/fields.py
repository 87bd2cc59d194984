"""Fields that several of a combat's forms share."""

import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class ProseField(forms.CharField):
    def __init__(self, *, rows: int = 5, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: object) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")
        return "".join(char for char in text if char in "\n\t" or unicodedata.category(char) != "Cc").strip()

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        return {}  # `maxlength` would cut a long paste without a word


def retarget_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("A blow aimed at a fallen enemy goes to the next of its side (C5)"), required=False
    )
