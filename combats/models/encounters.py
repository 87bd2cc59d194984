"""A prepared fight, kept apart from any combat: see docs/encounters.md."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.phases import Phase, PhaseFields
from equipment.rulebooks import Rulebook
from equipment.rulesets import RulesetVersion
from rpgcombat.columns import JSONText
from rpgcombat.rules import codec

from .combat import MAX_NAME, MAX_SEAT_NAME

MAX_TITLE = 120


class Encounter(models.Model):
    """Only its owner sees it: another GM may be one of its players."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=MAX_TITLE)
    notes = models.TextField(blank=True)
    system = models.CharField(max_length=20)
    # The one that its stored profiles are written for.
    version = models.ForeignKey(RulesetVersion, models.PROTECT, null=True, related_name="+")
    format = models.PositiveSmallIntegerField(default=codec.FORMAT)
    options = JSONText(default=dict)
    # Some of `creating.Settings`.
    pacing = JSONText(default=dict)
    # So that the next party joins the allies of the last.
    party_side = models.CharField(max_length=MAX_NAME, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("combats:encounter", args=[self.pk])

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.system, self.version.ruleset if self.version else None)


def _sheet_use() -> str:
    """It names neither the encounter nor its owner."""
    return _("A saved encounter uses it.")


class EncounterSeat(models.Model):
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="seats")
    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    # What the sheet was called, so that "Loup B" follows if it is renamed.
    sheet_name = models.CharField(max_length=MAX_SEAT_NAME, blank=True)
    # Only for a fighter made on the spot.
    profile = JSONText(null=True, default=None)
    name = models.CharField(max_length=MAX_SEAT_NAME)
    side = models.CharField(max_length=MAX_NAME)
    visibility = models.CharField(max_length=10)
    hp_percent = models.PositiveSmallIntegerField(default=100)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def sheet_use(self) -> str:
        return _sheet_use()


class EncounterPhase(PhaseFields):
    """It has the fields of a `CombatPhase`, so that one function copies both ways."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="phases")
    seat = models.ForeignKey(EncounterSeat, models.CASCADE, null=True, related_name="phases")
    after = models.ForeignKey("self", models.CASCADE, null=True, related_name="following")
    origin = models.ForeignKey(Phase, models.SET_NULL, null=True, related_name="+")
    copied_as = models.CharField(max_length=16, blank=True)
    calls = models.ManyToManyField(EncounterSeat, related_name="called_by")

    class Meta:
        ordering = ["pk"]

    def sheet_use(self) -> str:
        return _sheet_use()
