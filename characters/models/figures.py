"""The figures that systems have in common: a level, gauges, death and a monster's own attack."""

from typing import Any, ClassVar

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.dice_fields import DiceField
from equipment.number_fields import NumberColumn
from equipment.rows import NameColumn, between

MAX_LEVEL = 999
MAX_GAUGE = 9_999_999


def within(value: int, maximum: int, minimum: int = 0) -> int:
    return min(max(value, minimum), maximum)


class Figures(models.Model):
    """A system's statistics model. It adds a one-to-one `character` and the columns of its gauges."""

    GAUGES: ClassVar[dict[str, str]]
    """The column of each gauge's maximum."""
    character: Any

    level = NumberColumn(_("level"), default=1, validators=between(1, MAX_LEVEL))
    natural_dice = DiceField(_("free dice"), blank=True, help_text=_("In place of a weapon, such as 2d6+1."))
    natural_name = NameColumn(
        _("name of the attack"), max_length=60, blank=True, help_text=_("Fangs, claws, a sting…")
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.character)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.character.is_monster:
            for gauge, value in self.starting_gauges().items():
                setattr(self, gauge, value)
        super().save(*args, **kwargs)

    def grow(self) -> None:
        """What a new level does to the other figures: by default, nothing."""

    def cure(self) -> None:
        """Lift its lasting effects, if the system has any. The caller saves."""

    def starting_gauges(self) -> dict[str, int]:
        """A monster joins every combat whole."""
        whole = self.character.is_monster
        return {gauge: getattr(self, top if whole else gauge) for gauge, top in self.GAUGES.items()}


class MortalFigures(Figures):
    """For a system in which death outlasts the combat."""

    hp = NumberColumn(_("HP"), default=20, validators=between(0, MAX_GAUGE))
    max_hp = NumberColumn(_("maximum HP"), default=20, validators=between(1, MAX_GAUGE))
    dead = models.BooleanField(
        pgettext_lazy("sheet", "dead"),
        default=False,
        help_text=_("To bring the character back, untick this and give it HP."),
    )

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.dead:
            self.hp = 0
        super().save(*args, **kwargs)

    def take_home(self, before: int | None, after: int | None, minimum: int = 0) -> None:
        """Apply a combat's change in HP, where None is death. A death met elsewhere meanwhile stands."""
        if (before is None) != (after is None):
            self.dead = after is None
        if before != after:
            self.hp = within(self.hp + (after or 0) - (before or 0), self.max_hp, minimum)


class FiguresForm(forms.ModelForm):  # type: ignore[type-arg]
    """On the site and in the admin."""

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        for gauge, maximum in self.instance.GAUGES.items():
            if gauge in typed and maximum in typed and typed[gauge] > typed[maximum]:
                self.add_error(
                    gauge, _("This is above the maximum, {maximum}.").format(maximum=typed[maximum])
                )
        if typed.get("dead") and typed.get("hp") and "hp" in self.changed_data:
            self.add_error("hp", _("The dead have no HP. Untick death, or put 0."))
