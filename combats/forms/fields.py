"""Numbers and prose as people type them."""

import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class NumberField(forms.IntegerField):
    """A text box, so that the server explains a slip in the user's language. Reads "1 200" and "−5"."""

    widget = forms.TextInput

    def to_python(self, value: object) -> int | None:
        if isinstance(value, str):
            value = "".join(unicodedata.normalize("NFKC", value).split()).replace("−", "-").replace("–", "-")
        return super().to_python(value)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        # A phone's numeric keypad has no minus sign.
        unsigned = isinstance(self.min_value, int) and self.min_value >= 0
        return {"autocomplete": "off", "inputmode": "numeric" if unsigned else "text"}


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
