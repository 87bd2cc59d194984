"""A form that was opened before someone else's edit does not undo that edit.

See "Forms that were opened earlier" in docs/pages.md.
"""

import re
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django import forms
from django.http import QueryDict
from django.utils.choices import flatten_choices
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

CONFLICT = "conflict"
"""The code of the error."""
_SHOWN = "initial-"
FormT = TypeVar("FormT", bound=forms.BaseForm)


class _RememberingField(forms.BoundField):
    """Django's `show_hidden_initial` would render a template for each of a sheet's many empty fields."""

    def __str__(self) -> SafeString:
        return SafeString(self.as_widget() + self.memory())

    def memory(self) -> SafeString:
        """What is stored, as hidden inputs. A template that lays out the field's boxes itself must add it."""
        is_first = self.name == next(iter(self.form.fields))  # so that even an empty form has a memory
        texts = _stored(self) or [""] * is_first
        inputs = ((self.html_initial_name, text) for text in texts if not self.is_hidden)
        return format_html_join("", '<input type="hidden" name="{}" value="{}">', inputs)

    def build_widget_attrs(self, attrs: Any, widget: forms.Widget | None = None) -> Any:
        return {**super().build_widget_attrs(attrs, widget), "autocomplete": "off"}


def keep_newer_work(form: FormT, together: Iterable[Collection[str]] = ()) -> FormT:
    """Call it on a form whose initial values are those stored now, before any of its fields is used.

    The page remembers what each field showed. A field that the user left alone takes the stored value.
    One that was changed on both sides gets an error, and is accepted if it is sent again. Each group of
    fields in `together` describes one thing, such as a weapon and its tier, and is merged as a whole.

    Going Back must give a fresh page, or its values and its memory of them would be of different ages. So the
    view needs `never_cache`, and the browser is told not to restore the fields.
    """
    form.bound_field_class = _RememberingField
    if any(field.html_initial_name in form.data for field in form):
        _merge(form, together)
    return form


def keep_newer_rows(formset: "forms.BaseModelFormSet[Any, Any]") -> None:
    """`keep_newer_work` for each form of a new formset, whose rows may since have been added or deleted."""
    remembers = any(key.startswith(f"{_SHOWN}{formset.prefix}-") for key in formset.data)
    revived = _renumber(formset) if remembers else 0
    for form in formset.initial_forms:
        form.bound_field_class = _RememberingField
        if remembers:
            _merge(form)
    for form in formset.extra_forms[:revived]:
        message = _("This row was deleted since you opened the page. Save again to add it back.")
        form.add_error(None, forms.ValidationError(message, CONFLICT))


def has_conflict(form: forms.BaseForm) -> bool:
    return any(form.has_error(name, CONFLICT) for name in form.errors)


def edited_names(sent: QueryDict) -> list[str]:
    """The fields that showed a value and came back with another, even if the form no longer has them."""
    names = (key.removeprefix(_SHOWN) for key in sent if key.startswith(_SHOWN))
    return [name for name in names if sent.getlist(name) != sent.getlist(_SHOWN + name)]


def unticked(sent: QueryDict, name: str) -> set[str]:
    """The boxes of that field that the user unticked."""
    return {*sent.getlist(_SHOWN + name)} - {*sent.getlist(name)}


def _merge(form: forms.BaseForm, together: Iterable[Collection[str]] = ()) -> None:
    assert isinstance(form.data, QueryDict)
    data = form.data = form.data.copy()
    fields = [field for field in form.visible_fields() if not field.field.disabled]
    shown = {field.name: _texts(data.getlist(field.html_initial_name)) for field in fields}
    edited = {field.name for field in fields if _differs(field, shown[field.name])}
    whole = {name for group in together if edited.intersection(group) for name in group}
    conflicts = []
    for field in fields:
        before, stored = shown[field.name], _stored(field)
        if field.name not in edited | whole:
            data.setlist(field.html_name, stored)
        elif field.name not in whole and (ticked := _box_by_box(field, before)) is not None:
            data.setlist(field.html_name, ticked)
        elif _lines(before) != _lines(stored) and _differs(field, stored):
            conflicts.append(field)
    message = _(
        "This was changed to “{value}” since you opened the page. Save again to replace it with yours."
    )
    for field in conflicts:
        form.add_error(field.name, forms.ValidationError(message.format(value=_in_words(field)), CONFLICT))


def _box_by_box(field: forms.BoundField, shown: list[str]) -> list[str] | None:
    """Each side's ticks and unticks. None if it has no boxes, or needs one and would be left with none."""
    if not _takes_several(field):
        return None
    typed, stored = _texts(field.data), _stored(field)
    ticked = [text for text in typed if text not in shown or text in stored]
    ticked += [text for text in stored if text not in shown and text not in typed]
    return ticked if ticked or not field.field.required else None


def _renumber(formset: "forms.BaseModelFormSet[Any, Any]") -> int:
    """Line up what was sent with the rows stored now. Returns how many edited rows are no longer stored.

    Those come back as the first of the new rows.
    """
    sent, prefix, rows = formset.data, str(formset.prefix), formset.get_queryset()
    assert isinstance(sent, QueryDict)
    pk = rows.model._meta.pk.name
    opened, total = formset.initial_form_count(), formset.total_form_count()
    places = {sent.get(f"{prefix}-{place}-{pk}"): place for place in range(opened)}
    stored = [str(row.pk) for row in rows]
    edited = edited_names(sent)
    revived = [
        place
        for key, place in places.items()
        if key not in stored
        and f"{prefix}-{place}-DELETE" not in sent
        and any(name.startswith(f"{prefix}-{place}-") for name in edited)
    ]
    order = [*map(places.get, stored), *revived, *range(opened, total)]
    moves = {str(old): new for new, old in enumerate(order)}
    data = formset.data = QueryDict(mutable=True)
    for name, values in sent.lists():
        if not (match := re.fullmatch(rf"((?:{_SHOWN})?{re.escape(prefix)})-(\d+)-(.+)", name)):
            data.setlist(name, values)
        elif match[2] in moves and match[3] != pk:
            data.setlist(f"{match[1]}-{moves[match[2]]}-{match[3]}", values)
    for place, key in enumerate(stored):
        data[f"{prefix}-{place}-{pk}"] = key
    data[f"{prefix}-INITIAL_FORMS"], data[f"{prefix}-TOTAL_FORMS"] = str(len(stored)), str(len(order))
    del formset.management_form  # it is cached
    return len(revived)


def _texts(value: object) -> list[str]:
    """As a page would send it. Nothing for an empty field."""
    return [str(one) for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]


def _lines(texts: list[str]) -> set[str]:
    """A browser sends every line break as two characters, whatever the page held."""
    return {text.replace("\r\n", "\n") for text in texts}


def _stored(field: forms.BoundField) -> list[str]:
    return _texts(field.field.prepare_value(field.initial))


def _takes_several(field: forms.BoundField) -> bool:
    return isinstance(field.field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField)


def _differs(field: forms.BoundField, texts: list[str]) -> bool:
    """Whether what was typed means something else. "1 200" is 1200."""
    if set(_texts(field.data)) == set(texts):
        return False
    if _takes_several(field):
        return True
    try:
        return field.field.has_changed(field.field.to_python(next(iter(texts), None)), field.data)
    except forms.ValidationError:
        return True


def _in_words(field: forms.BoundField) -> str:
    choices: Iterable[tuple[object, object]] = flatten_choices(getattr(field.field, "choices", ()))
    labels = {str(value): str(label) for value, label in choices}
    if isinstance(field.field, forms.BooleanField):
        labels = {"True": pgettext("cell", "yes"), "False": pgettext("cell", "no")}
    return ", ".join(labels.get(text, text) for text in _stored(field)) or "—"
