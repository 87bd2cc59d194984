"""Challenges to a duel, and what a GM decided of a duel's stakes."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import NAME_LENGTH

from .combat import Absence, Combat, Pace, new_token
from .seats import Seat

MAX_REASON = 300


class Challenge(models.Model):
    """The terms of a duel, which starts once every duellist has agreed to them."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    # Its link only shows the terms: it gives no right to answer.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="challenges")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    combat = models.OneToOneField(Combat, models.CASCADE, null=True, related_name="challenge")

    title = models.CharField(max_length=120)
    pace = models.CharField(max_length=10, choices=Pace)
    absence = models.CharField(max_length=10, choices=Absence)
    days_a_round = models.PositiveSmallIntegerField()
    # The percentage of its health at which a side loses. With 0, it must fall.
    ends_at = models.PositiveSmallIntegerField()
    real_stakes = models.BooleanField()

    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("combats:challenge", args=[self.token])

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN


class Duellist(models.Model):
    """A character that a challenge names, and the answer given for it."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="duellists")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="duellists")
    # For when the sheet is gone.
    name = models.CharField(max_length=NAME_LENGTH)
    is_challenger = models.BooleanField()

    # None until someone answers.
    accepted = models.BooleanField(null=True)
    # Who answered, if they were signed in, and whose sheet it was then. Neither may ever run the duel.
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["challenge", "character"], name="one_place_a_duellist")
        ]

    def __str__(self) -> str:
        return self.character.name if self.character else self.name

    def sheet_use(self) -> str:
        return _("It has been named in a challenge.")

    @property
    def agrees(self) -> bool:
        """A sheet's new owner is not bound by what the former one accepted."""
        return bool(self.accepted and self.character and self.character.owner_id == self.owner_id)


class CallForGM(models.Model):
    """One player's. It counts while the combat's `gm_called_at` is set."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=MAX_REASON, blank=True)

    def __str__(self) -> str:
        return f"Call of {self.seat}"


class StakesDecision(models.Model):
    """Whether a duel's real stakes went to the sheets."""

    combat = models.OneToOneField(Combat, models.CASCADE, related_name="stakes_decision")
    approved = models.BooleanField()
    gm = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Stakes of {self.combat}"
