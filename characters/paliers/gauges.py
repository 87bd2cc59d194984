"""Level, HP and MP in a form, on the site and in the admin."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from rpgcombat.rules.paliers.profile import level_up

from .models import MAX_GAUGE, MAX_LEVEL

MAXIMUMS = {"hp": "max_hp", "mp": "max_mp"}
BOUNDS = {
    "level": (1, MAX_LEVEL),
    "hp": (0, MAX_GAUGE),
    "max_hp": (1, MAX_GAUGE),
    "mp": (0, MAX_GAUGE),
    "max_mp": (0, MAX_GAUGE),
}


class GaugesForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (low, high) in BOUNDS.items():
            if field := self.fields.get(name):
                self.fields[name] = forms.IntegerField(
                    label=field.label, initial=field.initial, min_value=low, max_value=high
                )

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        for gauge, maximum in MAXIMUMS.items():
            if gauge in typed and maximum in typed and typed[gauge] > typed[maximum]:
                self.add_error(
                    gauge, _("This is above the maximum, {maximum}.").format(maximum=typed[maximum])
                )

    def one_level_later(self) -> dict[str, int]:
        """P2, from the figures as typed; nothing if one of them is wrong."""
        if any(name in self.errors for name in BOUNDS):
            return {}
        typed = self.cleaned_data
        figures = {"level": typed["level"] + 1}
        for gauge, maximum in MAXIMUMS.items():
            figures[gauge], figures[maximum] = level_up(
                typed.get(gauge, 0), typed[maximum], ko=typed.get("hp") == 0
            )
        if any(value > BOUNDS[name][1] for name, value in figures.items()):
            self.add_error("level", _("The sheet cannot go any higher."))
            return {}
        return figures
