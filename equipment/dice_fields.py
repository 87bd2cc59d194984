"""Dice typed into a form or kept in a column, with errors in the user's language."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from rpgcombat.rules import dice


def read_dice(text: str) -> dice.Dice:
    try:
        return dice.Dice.parse(text)
    except dice.DiceError as error:
        messages = {
            "notation": _("Write dice as 2d6, 2d6+1 or 30."),
            "count": _("Roll from 1 to {limit} dice.").format(limit=dice.MAX_COUNT),
            "sides": _("A die has from 2 to {limit} faces.").format(limit=dice.MAX_SIDES),
            "bonus": _("A fixed amount is at most {limit}.").format(limit=dice.MAX_BONUS),
        }
        raise ValidationError(messages[error.fault], code=error.fault) from None


def dice_or_none(text: str) -> dice.Dice | None:
    """The dice of an optional column."""
    return dice.Dice.parse(text) if text else None


class DiceFormField(forms.CharField):
    """Cleans to the plain notation: "3D4 + 3" becomes "3d4+3"."""

    def to_python(self, value: object) -> str:
        text = super().to_python(value)
        return str(read_dice(text)) if text else ""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, object]:
        # No `maxlength`: cutting a long paste short would turn it into other dice.
        return {"size": 10, "autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


class DiceField(models.CharField):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("max_length", 20)
        super().__init__(*args, **kwargs)

    def clean(self, value: str, model_instance: models.Model | None) -> object:
        return super().clean(str(read_dice(value)) if value else value, model_instance)

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return super().formfield(*args, **{**kwargs, "form_class": DiceFormField})
