"""What a combat keeps for each fighter outside its steps."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext

from characters.models import Character
from rpgcombat.columns import JSONText
from rpgcombat.community.models import MAX_PSEUDONYM
from rpgcombat.rules import codec

from .combat import MAX_NAME, MAX_SEAT_NAME, Absence, Combat, new_token


class Seat(models.Model):
    """What a fighter has outside the state: its sheet, its link, its stance, its place in reserve."""

    combat = models.ForeignKey(Combat, models.CASCADE, related_name="seats")
    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="seats")
    for_player = models.BooleanField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    stance = models.CharField(max_length=80, blank=True)
    stance_revision = models.PositiveIntegerField(default=0)  # the combat's, when the stance was last chosen
    # Empty to do as the combat says.
    absence = models.CharField(max_length=10, choices=Absence, blank=True)
    # What posts may call the fighter. None until the GM says: its character's previous seat then does.
    other_names = JSONText(null=True, default=None)
    # Its player's, as a GM gave it. None until one does: see `services/forum_names.py`.
    forum_name = models.CharField(max_length=MAX_PSEUDONYM, null=True, blank=True, default=None)  # noqa: DJ001

    # A seat is in reserve when it is marked so and no fighter of the state sits in it.
    reserve = models.BooleanField(default=False)
    name = models.CharField(max_length=MAX_SEAT_NAME)
    side = models.CharField(max_length=MAX_NAME)
    # Of its sheet's health, in each of its forms. Balance sets it.
    hp_percent = models.PositiveSmallIntegerField(default=100)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("combats:play", args=[self.token])

    def sheet_use(self) -> str:
        return gettext(
            "It has been added to a combat. Until that is played, its GM can delete it, in its settings."
        )

    @property
    def played_sheet(self) -> Character | None:
        """The character whose private link leads here, if there is one."""
        return (
            self.character if self.for_player and self.character and not self.character.is_monster else None
        )

    @property
    def reserve_name(self) -> str:
        """A reserve has yet to enter, so it goes by its sheet's present name."""
        return self.character.name if self.character else self.name


class Profile(models.Model):
    """A sheet and its equipment as they were on joining. Never changed once stored."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="profiles")
    # The monster that a phase turns the seat's fighter into, if this is the profile of that.
    form = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    format = models.PositiveSmallIntegerField(default=codec.FORMAT)
    content = JSONText()

    def __str__(self) -> str:
        return f"Profile {self.pk}"

    def sheet_use(self) -> str:
        return gettext("A phase of a combat turns a fighter into it.")


class Declaration(models.Model):
    """What a fighter will do in a round. With no action, it was withdrawn and only keeps its rank."""

    class Source(models.TextChoices):
        PLAYER = "player"
        GM = "gm"
        POST = "post"
        PROPOSED = "proposed"
        # Played for an absent player. The values are those of `Absence`.
        WAIT = "wait"
        REPEAT = "repeat"
        TACTICS = "tactics"

    CHOSEN = (Source.PLAYER, Source.GM, Source.POST)
    """The sources by which someone chose the actions."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="declarations")
    round = models.PositiveIntegerField()
    # For one of the GM's fighters that has several turns a round: which extra one, from 1.
    extra = models.PositiveSmallIntegerField(default=0)
    # None for a proposal, which keeps its place in the roster.
    rank = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=20, choices=Source)
    format = models.PositiveSmallIntegerField(default=codec.FORMAT)
    actions = JSONText(default=list)
    # More actions may follow, so a combat that moves by itself still waits for it.
    unfinished = models.BooleanField(default=False)
    # Changed after the round's dice were seen: the log says so when it is played.
    amended = models.BooleanField(default=False)
    # The last line accepted from a post, even if the actions were changed since. Never the whole paste.
    line = models.TextField(blank=True, default="")
    revision = models.PositiveIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["seat", "round", "extra"], name="one_declaration_a_turn")
        ]

    def __str__(self) -> str:
        return f"{self.seat}, round {self.round}"

    @property
    def is_chosen(self) -> bool:
        return bool(self.actions) and self.source in self.CHOSEN
