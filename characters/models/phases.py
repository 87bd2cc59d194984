"""A boss's phases, as its sheet keeps them. A combat makes its own copies."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from rpgcombat.columns import JSONText

from .character import Character

MAX_PHASES = 20
"""On one sheet."""
MAX_SUMMONED = 20
"""Of one monster, by one phase."""
MAX_TEXT = 5000
MAX_ROUND = 999


class When(models.TextChoices):
    HP = "hp", _("At a share of its health")
    FALL = "fall", _("When it falls")
    ROUND = "round", _("At the start of a round")
    HAND = "hand", _("When the GM decides")


class PhaseFields(models.Model):
    """What a phase is wherever it is kept, besides its fighter and those whom it brings in."""

    when = models.CharField(max_length=10, choices=When)
    number = models.PositiveSmallIntegerField(default=0)
    """A percentage of health, or a round."""
    text = models.TextField(blank=True)
    styled = models.BooleanField(default=False)
    """Whether the text is BBCode."""
    becomes = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    refill = models.BooleanField(default=False)
    put_on = JSONText(default=list)
    take_off = JSONText(default=list)
    """Both hold the ids of `SheetSystem.effects`."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.when} {self.number}"

    def common_fields(self) -> dict[str, Any]:
        """To copy it to another kind of phase."""
        return {field.name: getattr(self, field.name) for field in PhaseFields._meta.fields}


class Phase(PhaseFields):
    monster = models.ForeignKey(Character, models.CASCADE, related_name="phases")

    class Meta:
        ordering = ["pk"]
        verbose_name = _("phase")
        verbose_name_plural = _("phases")

    def sheet_use(self) -> str:
        return _("A phase of {boss} turns into it.").format(boss=self.monster)


class Summons(models.Model):
    """Monsters that wait in reserve from the moment that the boss joins a combat."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="summons")
    monster = models.ForeignKey(Character, models.PROTECT, related_name="+")
    count = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("phase")
        verbose_name_plural = _("phases")

    def __str__(self) -> str:
        return f"{self.count} × {self.monster}"

    def sheet_use(self) -> str:
        return _("A phase of {boss} brings it in.").format(boss=self.phase.monster)


def cast_of(monster: Character) -> list[Character]:
    """The monster, then all that its phases could turn it into or bring in, however indirectly."""
    cast = [monster]
    for sheet in cast:
        for phase in sheet.phases.select_related("becomes").prefetch_related("summons__monster"):
            for other in (phase.becomes, *(one.monster for one in phase.summons.all())):
                cast += [other] if other and other not in cast else []
    return cast
