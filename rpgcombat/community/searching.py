"""Widgets for a long list: each comes with a box that narrows it as one types."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString


class _Searched(forms.Widget):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = render_to_string("site/search_box.html", {"among": attrs["id"]})
        return SafeString(box + super().render(name, value, attrs, renderer))


class SearchedSelect(_Searched, forms.Select):
    pass


class SearchedCheckboxes(_Searched, forms.CheckboxSelectMultiple):
    pass
