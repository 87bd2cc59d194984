"""`templates/django/forms/widgets/` is only there for speed, so it must write what Django would."""

import pytest
from django import forms
from django.forms.renderers import DjangoTemplates, get_default_renderer

CHOICES = [("", "—"), (1000, 1000), ("<Épées>", [('a"b', "<b>Dague</b>"), ("arc", "Arc")])]


@pytest.mark.parametrize("kind", [forms.Select, forms.SelectMultiple, forms.CheckboxSelectMultiple])
def test_a_widget_is_written_as_django_writes_it(kind):
    widget = kind({"id": "id_weapon", "required": True, "disabled": False, "title": "<'>"}, CHOICES)
    ours, theirs = (
        widget.render("weapon", ["arc"], renderer=one) for one in (get_default_renderer(), DjangoTemplates())
    )
    assert ours == theirs
