"""For systems whose figures are known in advance, and so are columns."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.dice_fields import DiceField
from equipment.number_fields import NumberColumn
from equipment.rows import NameColumn, between

from .character import MAX_GAUGE, Figures, Gauge


def within(value: int, maximum: int, minimum: int = 0) -> int:
    return min(max(value, minimum), maximum)


class FixedFigures(Figures):
    """A statistics model with two columns for each gauge, and a monster's own attack."""

    GAUGES: ClassVar[dict[str, str]]
    """The column of each gauge, and that of its maximum. The first is its health."""

    natural_dice = DiceField(_("free dice"), blank=True, help_text=_("In place of a weapon, such as 2d6+1."))
    natural_name = NameColumn(
        _("name of the attack"), max_length=60, blank=True, help_text=_("Fangs, claws, a sting…")
    )

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.settle()
        super().save(*args, **kwargs)

    def settle(self) -> None:
        """Set the figures that follow from the others."""
        if self.character.is_monster:
            for gauge, value in self.starting_gauges().items():
                self.set_gauge(gauge, value)

    @classmethod
    def recorded_columns(cls) -> list[str]:
        return [one.name for one in (*cls._meta.fields, *cls._meta.many_to_many) if not one.primary_key]

    @classmethod
    def not_for_monsters(cls) -> list[str]:
        """The columns that a monster has no use for, since it joins every combat whole."""
        return list(cls.GAUGES)

    @classmethod
    def clashes(cls, values: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], str]]:
        """The columns whose `values` do not go together, the one to correct first, and why."""
        yield from ()

    @classmethod
    def label_of(cls, column: str) -> str:
        return next(str(one.verbose_name) for one in cls._meta.fields if one.name == column)

    def labelled(self, columns: Iterable[str]) -> list[tuple[str, int]]:
        return [(self.label_of(column), getattr(self, column)) for column in columns]

    def gauges(self) -> list[Gauge]:
        return [
            Gauge(key, self.label_of(key), getattr(self, key), getattr(self, top), is_health=not place)
            for place, (key, top) in enumerate(self.GAUGES.items())
        ]

    def set_gauge(self, key: str, value: int) -> None:
        setattr(self, key, value)


class MortalFigures(FixedFigures):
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

    def settle(self) -> None:
        if self.dead:
            self.hp = 0
        super().settle()

    @classmethod
    def not_for_monsters(cls) -> list[str]:
        return [*super().not_for_monsters(), "dead"]

    @property
    def is_dead(self) -> bool:
        return self.dead

    def take_home(self, before: int | None, after: int | None, minimum: int = 0) -> None:
        """Apply a combat's change in HP, where None is death. A death met elsewhere meanwhile stands."""
        if (before is None) != (after is None):
            self.dead = after is None
        if before != after:
            self.hp = within(self.hp + (after or 0) - (before or 0), self.max_hp, minimum)
        if self.dead:
            self.hp = 0
