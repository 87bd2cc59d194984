"""A form that was opened before someone else's edit does not undo that edit."""

from typing import TypeVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

CONFLICT = "conflict"
"""The code of the error."""
FormT = TypeVar("FormT", bound=forms.BaseForm)


def keep_newer_work(form: FormT) -> FormT:
    """Call it on a form whose initial values are those stored now, before it is validated or shown.

    The page remembers what each field showed. A field that the user left alone takes the stored value.
    One that was changed on both sides gets an error, and is accepted if it is sent again.

    Going Back must give a fresh page, or its values and its memory of them would be of different ages. So the
    view needs `never_cache`, and the browser is told not to restore the fields.
    """
    for field in form:
        field.field.show_hidden_initial = True
        field.field.widget.attrs["autocomplete"] = "off"
    if not any(field.html_initial_name in form.data for field in form):
        return form
    assert isinstance(form.data, QueryDict)
    edited, form.data = form.changed_data, form.data.copy()
    del form.changed_data  # it is cached, and is about to be measured against what is stored
    conflicts = []
    for field in form:
        stored = _stored(field)
        if field.name not in edited:
            form.data.setlist(field.html_name, stored)
        elif _was_overtaken(field, stored):
            conflicts.append(field)
        form.data.setlist(field.html_initial_name, stored)
    message = _(
        "This was changed to “{value}” since you opened the page. Save again to replace it with yours."
    )
    for field in conflicts:
        form.add_error(field.name, forms.ValidationError(message.format(value=_in_words(field)), CONFLICT))
    return form


def _stored(field: forms.BoundField) -> list[str]:
    """As a page would send it."""
    value = field.field.prepare_value(field.initial)
    return ["" if one is None else str(one) for one in (value if isinstance(value, list) else [value])]


def _was_overtaken(field: forms.BoundField, stored: list[str]) -> bool:
    assert isinstance(field.form.data, QueryDict)
    shown = field.form.data.getlist(field.html_initial_name)
    return sorted(shown) != sorted(stored) and field.field.has_changed(field.initial, field.data)


def _in_words(field: forms.BoundField) -> str:
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", ())}
    return ", ".join(labels.get(value, value) for value in _stored(field)) or "—"
