"""A column that holds some of the effects' keys, shown as boxes to tick."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.columns import JSONText
from rpgcombat.rules.paliers.effects import EFFECTS

from .labels import EFFECT_HELP, EFFECT_NAMES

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
