"""A form field for a few paragraphs of plain text."""

import unicodedata
from typing import Any

from django import forms


class ProseField(forms.CharField):
    widget = forms.Textarea

    def __init__(self, *, rows: int = 5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.widget.attrs["rows"] = rows

    def to_python(self, value: object) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")
        return "".join(char for char in text if char in "\n\t" or unicodedata.category(char) != "Cc").strip()

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        return {}  # `maxlength` would cut a long paste without a word
