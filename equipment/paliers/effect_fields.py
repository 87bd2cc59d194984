"""Columns that hold the keys of effects or of elements. Lists of them are shown as boxes to tick."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rpgcombat.columns import JSONText
from rpgcombat.rules.paliers.effects import EFFECTS

from ..number_fields import NumberColumn
from ..rows import between
from .labels import EFFECT_HELP, EFFECT_NAMES, ELEMENT_NAMES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    _TextColumn = models.CharField[str, str]
else:
    _TextColumn = models.CharField

EVERY = tuple(EFFECT_NAMES)
HARMFUL = tuple(key for key in EVERY if not EFFECTS[key].helpful)
CURABLE = tuple(key for key in EVERY if key != "ko")  # P16: only reviving lifts KO
LASTING = tuple(key for key in CURABLE if EFFECTS[key].persists)  # on a sheet, KO is 0 HP


class EffectBoxes(forms.CheckboxSelectMultiple):
    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["title"] = EFFECT_HELP[value]
        return option


class EffectsField(JSONText):
    def __init__(self, *args: Any, among: tuple[str, ...] = EVERY, **kwargs: Any) -> None:
        self.among = among
        super().__init__(*args, **{"default": list, "blank": True, **kwargs})

    def validate(self, value: object, model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        if not isinstance(value, list) or any(key not in self.among for key in value):
            names = ", ".join(str(EFFECT_NAMES[key]) for key in self.among)
            raise ValidationError(_("Choose among these effects: {names}.").format(names=names))

    def formfield(self, *args: object, **kwargs: object) -> forms.MultipleChoiceField:
        return forms.MultipleChoiceField(
            label=capfirst(self.verbose_name),
            help_text=self.help_text,
            choices=[(key, EFFECT_NAMES[key]) for key in self.among],
            widget=EffectBoxes(attrs={"class": "boxes"}),
            required=False,
        )


class ElementsField(JSONText):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"default": list, "blank": True, **kwargs})

    def validate(self, value: object, model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        if not isinstance(value, list) or any(key not in tuple(ELEMENT_NAMES) for key in value):
            names = ", ".join(map(str, ELEMENT_NAMES.values()))
            raise ValidationError(_("Choose among these elements: {names}.").format(names=names))

    def formfield(self, *args: object, **kwargs: object) -> forms.MultipleChoiceField:
        return forms.MultipleChoiceField(
            label=capfirst(self.verbose_name),
            help_text=self.help_text,
            choices=list(ELEMENT_NAMES.items()),
            widget=forms.CheckboxSelectMultiple(attrs={"class": "boxes"}),
            required=False,
        )


class _ElementColumn(_TextColumn):
    """A plain CharField to migrations. In a form, its empty choice is the site's dash."""

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        kwargs["choices"] = [("", "—"), *ELEMENT_NAMES.items()]
        return super().formfield(*args, **kwargs)

    def deconstruct(self) -> Any:
        name, _path, args, kwargs = super().deconstruct()
        return name, "django.db.models.CharField", args, kwargs


def element_column(label: "StrOrPromise") -> "models.CharField[str, str]":
    help_text = gettext_lazy("It counts against resistances, weaknesses and Float.")
    return _ElementColumn(label, max_length=20, choices=ELEMENT_NAMES, blank=True, help_text=help_text)


def inflicts_on_column() -> NumberColumn:
    """P27."""
    return NumberColumn(
        gettext_lazy("roll for the effects"),
        null=True,
        blank=True,
        validators=between(2, 12),
        help_text=gettext_lazy(
            "After a hit, the effects land if 2d6 reach this number. "
            "Leave empty to roll as for a spell: 4, or more against a higher level."
        ),
    )
