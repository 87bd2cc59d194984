"""Columns of numbers whose forms know their bounds, and take a decimal comma in any language."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.numbers import NumberField, read_number

if TYPE_CHECKING:
    _Integer = models.IntegerField[Any, Any]  # some columns take NULL
else:
    _Integer = models.IntegerField

_BOUNDS = {MinValueValidator: "min_value", MaxValueValidator: "max_value"}


def _bounds(validators: Sequence[object]) -> dict[str, object]:
    """The column's own validators come before the database's, which are looser."""
    checks = [check for check in validators if isinstance(check, MinValueValidator | MaxValueValidator)]
    return {_BOUNDS[type(check)]: check.limit_value for check in reversed(checks) if type(check) in _BOUNDS}


class NumberColumn(_Integer):
    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return super().formfield(*args, **{**kwargs, "form_class": NumberField, **_bounds(self.validators)})


class WeightFormField(forms.DecimalField):
    default_error_messages = {"invalid": _("Write a weight in kilograms, such as 2 or 1.5.")}

    def to_python(self, value: object) -> Any:
        if isinstance(value, str) and value.strip() and (value := read_number(value)) is None:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return super().to_python(value)


class WeightColumn(models.DecimalField):
    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        # A text box: a browser's number box takes only the separator of the browser's own language.
        widget = forms.TextInput(attrs={"inputmode": "decimal", "size": 10})
        options = {
            "form_class": WeightFormField,
            "localize": True,
            "widget": widget,
            **_bounds(self.validators),
        }
        return super().formfield(*args, **{**kwargs, **options})
