"""A combat, its steps, and the posts that have told them."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from equipment.rulebooks import Rulebook
from equipment.rulesets import RulesetVersion
from rpgcombat.columns import JSONText
from rpgcombat.community.models import Member
from rpgcombat.rules import codec
from rpgcombat.rules.rollers import seal_of
from rpgcombat.rules.state import Action

MAX_PROSE = 10_000
MAX_NOTES = 20_000
MAX_NAME = 60
MAX_SEAT_NAME = MAX_NAME + 20  # with room for a letter or a number


def new_token() -> str:
    """128 bits, in hexadecimal so that no forum cuts the link short or finds a smiley in it."""
    return secrets.token_hex(16)


def new_secret() -> str:
    return secrets.token_hex(32)


class Kind(models.TextChoices):
    """Who started a combat. A duel or a training has no GM until one answers a call."""

    RUN = "run", _("Run by a GM")
    DUEL = "duel", _("Duel")
    TRAINING = "training", _("Training")


class Pace(models.TextChoices):
    GM = "gm", _("The GM resolves each round")
    DECLARED = "declared", _("Once everyone has declared, or at the deadline")
    TURNS = "turns", _("Turn by turn: each action is played when its turn comes")


class Absence(models.TextChoices):
    """What a player's fighter does when its turn comes and nothing is declared."""

    WAIT = "wait", _("Wait")
    REPEAT = "repeat", _("Repeat the last action")
    TACTICS = "tactics", _("Follow the proposed tactics")


class Pause(models.TextChoices):
    BY_GM = "gm"
    SILENCE = "silence"  # the next declaration lifts it


class CombatQuerySet(models.QuerySet["Combat"]):
    def run_by(self, member: Member) -> "CombatQuerySet":
        if not member.may_run_combats:
            return self.none()
        runs = models.Q(gm=member) | models.Q(pk__in=member.co_run_combats.values("pk"))
        return self.filter(runs).neutral_for(member)

    def neutral_for(self, member: Member) -> "CombatQuerySet":
        """Without the duels and trainings that the member plays in."""
        own = Combat.objects.filter(pk=models.OuterRef("pk")).played_by(member)
        return self.filter(models.Q(kind=Kind.RUN) | ~models.Exists(own))

    def played_by(self, member: Member | models.OuterRef) -> "CombatQuerySet":
        """With duplicates. Giving a sheet away does not take a member out of a duel that they accepted."""
        return self.filter(
            models.Q(seats__for_player=True, seats__character__owner=member)
            | models.Q(challenge__duellists__member=member)
            | models.Q(challenge__duellists__owner=member)
        )


class Combat(models.Model):
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RUN, editable=False)
    title = models.CharField(_("title"), max_length=120)
    system = models.CharField(_("rule system"), max_length=20, editable=False)
    # For a system that plays a forum's own rules: those that the combat began with.
    version = models.ForeignKey(
        RulesetVersion, models.PROTECT, null=True, related_name="combats", editable=False
    )
    topic_url = models.URLField(_("forum topic"), max_length=500, blank=True)
    gm = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="combats",
        verbose_name=_("game master"),
    )
    co_gms = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="co_run_combats", verbose_name=_("co-GMs")
    )
    slug = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    secret = models.CharField(max_length=64, default=new_secret, editable=False)

    # Raised by every write, first: that is the lock.
    revision = models.PositiveIntegerField(default=0, editable=False)
    # The last revision that was more than a player's declaration.
    gm_revision = models.PositiveIntegerField(default=0, editable=False)
    # Counted apart, so that its gaps tell players nothing.
    public_revision = models.PositiveIntegerField(default=0, editable=False)

    head = models.ForeignKey("Step", models.RESTRICT, null=True, related_name="+", editable=False)
    published = models.ForeignKey("Step", models.RESTRICT, null=True, related_name="+", editable=False)
    sequel = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+", editable=False)
    hold_back = models.BooleanField(default=False, editable=False)
    # It changes no sheet. A friendly duel and a training are stored so too.
    flashback = models.BooleanField(default=False, editable=False)
    # The last round whose dice were seen, then undone: up to it, only the GM may declare.
    replayed_until = models.PositiveIntegerField(default=0, editable=False)

    pace = models.CharField(max_length=10, choices=Pace, default=Pace.GM, editable=False)
    absence = models.CharField(max_length=10, choices=Absence, default=Absence.WAIT, editable=False)
    pause = models.CharField(max_length=10, choices=Pause, blank=True, editable=False)
    days_a_round = models.PositiveSmallIntegerField(default=7, editable=False)
    # When players were last asked something new, and the end of the day by which they must have done it.
    waiting_since = models.DateTimeField(default=timezone.now, editable=False)
    deadline = models.DateTimeField(default=timezone.now, editable=False)
    # Whether the clock will play on at the deadline.
    on_the_clock = models.BooleanField(default=False, editable=False)
    # How many rounds in a row the clock has played with nothing declared.
    silent_rounds = models.PositiveSmallIntegerField(default=0, editable=False)

    # Set from a call for a GM until one answers it.
    gm_called_at = models.DateTimeField(null=True, editable=False)
    # A duel with real stakes has ended, and no GM has yet said whether they reach the sheets.
    awaits_approval = models.BooleanField(default=False, editable=False)

    banner = models.CharField(max_length=32, blank=True, default="", editable=False)  # or else the forum's

    # For its GMs alone.
    notes = models.TextField(blank=True, default="", editable=False)
    # The encounter that it was started from or last saved as, and that one's `updated_at` then.
    encounter = models.ForeignKey(
        "Encounter", models.SET_NULL, null=True, related_name="combats", editable=False
    )
    encounter_as_of = models.DateTimeField(null=True, editable=False)
    # It only serves to prepare an encounter, and takes no player.
    draft = models.BooleanField(default=False, editable=False)

    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    round_began_at = models.DateTimeField(default=timezone.now, editable=False)
    ended_at = models.DateTimeField(_("ended"), null=True, editable=False)

    objects = CombatQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["deadline"], condition=models.Q(ended_at=None), name="running_by_deadline")
        ]
        verbose_name = _("combat")
        verbose_name_plural = _("combats")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("combats:dashboard", args=[self.pk])

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.system, self.version.ruleset if self.version else None)

    @property
    def log_url(self) -> str:
        return reverse("combats:log", args=[self.slug])

    @property
    def seal(self) -> str:
        return seal_of(self.secret)

    @property
    def moves_by_itself(self) -> bool:
        """Even if it is paused for now."""
        return self.pace != Pace.GM

    @property
    def has_gm(self) -> bool:
        return self.gm_id is not None

    @property
    def is_continuation(self) -> bool:
        return Combat.objects.filter(sequel=self).exists()

    @property
    def has_real_stakes(self) -> bool:
        return self.kind == Kind.DUEL and not self.flashback

    @property
    def hides_declarations(self) -> bool:
        return self.kind == Kind.DUEL

    @property
    def is_held(self) -> bool:
        """Whether there are results that players have not been shown."""
        return self.published_id != self.head_id


class StepKind(models.TextChoices):
    """The values are stored and exported. A command's `kind` must be one of them."""

    CREATE = "create"
    JOIN = "join"
    OPEN = "open"
    ROUND = "round"  # a whole round, played at once
    PLAY = "play"  # a turn, an answer, or the rest of a round
    REORDER = "reorder"
    ADJUST = "adjust"
    SEVERAL = "several"
    REFRESH = "refresh"
    REMOVE = "remove"
    PHASE = "phase"  # begun by hand. Any other belongs to the step that set it off
    BALANCE = "balance"  # before the first turn. Later, it is a change by the GM
    ROLL = "roll"
    NARRATE = "narrate"
    FORFEIT = "forfeit"
    UNDO = "undo"
    END = "end"


PLAYED = (StepKind.ROUND, StepKind.PLAY)
"""The kinds of step that play turns. Only they have a plan."""
GM_CHANGES = (StepKind.ADJUST, StepKind.SEVERAL, StepKind.REFRESH, StepKind.REMOVE, StepKind.REORDER)
"""The kinds of step by which the GM overrules the dice or the rules."""


class StoredPlan(Struct, frozen=True, omit_defaults=True):
    """What a step played, by fighter."""

    actions: dict[int, tuple[Action, ...]]
    """Stored whole, for the record. They are read back with only the fields that all systems share."""
    stances: dict[int, str]
    choice: tuple[int, str] | None = None
    """If the step answered a question with a choice: the fighter whom it concerned, and that choice."""
    extras: dict[int, dict[int, tuple[Action, ...]]] = {}


class Step(models.Model):
    """One command, what happened, and the state after it. Never changed once stored."""

    combat = models.ForeignKey(Combat, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    # For an undo, the step that it goes back to. No undo is ever a parent.
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    kind = models.CharField(max_length=20)  # a `StepKind`
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    round = models.PositiveIntegerField()
    round_after = models.PositiveIntegerField()

    format = models.PositiveSmallIntegerField(default=codec.FORMAT)
    # A `StoredPlan`, or empty if the step played no turn.
    plan = JSONText(default=dict)
    events = JSONText(default=list)
    dice = JSONText(default=list)
    state = JSONText()
    # For an undo, the numbers of the steps that it discards.
    discards = JSONText(default=list)
    # The steps, undone and never published, whose text could give away a reserve or a veil: those that rolled
    # no die, and all that followed a discarded arrival, new name, new side or lifted veil.
    withheld = JSONText(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["combat", "number"], name="one_step_a_number")]
        indexes = [
            models.Index(fields=["combat", "round_after"], name="steps_by_round"),
            models.Index(fields=["combat", "kind", "number"], name="steps_by_kind"),
        ]

    def __str__(self) -> str:
        return f"{self.number}. {self.kind}"


class CopiedPost(models.Model):
    """A post that a GM has copied for the forum, whole or in part: see `forum.posting.news`."""

    EARLIER = "earlier"
    """The key of the row for all the old rounds of a combat begun before copies were recorded."""

    combat = models.ForeignKey(Combat, models.CASCADE, related_name="copied_posts")
    # The same for every copy of one post, whoever makes it and in whatever format.
    key = models.CharField(max_length=64)
    # Numbers of steps: the one whose gauges it shows, those that it tells, and those that it says are undone.
    at = models.PositiveIntegerField()
    tells = JSONText(default=list)
    retracts = JSONText(default=list)

    # The parts copied so far, for each way in which the post was cut.
    parts = JSONText(default=dict)
    complete = models.BooleanField(default=False)
    # A GM has said that it never reached the forum.
    withdrawn = models.BooleanField(default=False)

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # None for what is only assumed to have been posted, before copies were recorded.
    copied_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        ordering = ["at", "pk"]
        constraints = [models.UniqueConstraint(fields=["combat", "key"], name="one_row_a_post")]

    def __str__(self) -> str:
        return f"Post up to step {self.at}"
