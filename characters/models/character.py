"""What a sheet has in every system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from equipment.number_fields import NumberColumn
from equipment.rows import NameColumn, between
from equipment.rulebooks import Rulebook
from equipment.rulesets import Ruleset
from equipment.system_names import system_choices
from rpgcombat.columns import JSONText
from rpgcombat.community.names import fold
from rpgcombat.rules.state import MAX_TURNS

from ..refusals import Refusal, SheetRefusedError

NAME_LENGTH = 60
MAX_XP = 999_999_999
MAX_LEVEL = 999
MAX_GAUGE = 9_999_999
PORTRAIT_ID_LENGTH = 32


class Tactics(models.TextChoices):
    SPREAD = "spread", _("Spread out: not the same one as its allies")
    WEAKEST = "weakest", _("The weakest")
    RANDOM = "random", _("At random")
    REVENGE = "revenge", _("Whoever has hurt it most")


class Character(models.Model):
    """A player's character or a monster. Its figures are in its system's own model."""

    name = NameColumn(_("name"), max_length=NAME_LENGTH)
    system = models.CharField(_("rule system"), max_length=20, choices=system_choices)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT, null=True, related_name="characters", editable=False)
    """For a system that plays a forum's own rules."""
    is_monster = models.BooleanField(_("monster"), default=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        verbose_name=_("played by"),
        related_name="characters",
        null=True,
        blank=True,
    )
    retired = models.BooleanField(
        pgettext_lazy("sheet", "retired"),
        default=False,
        help_text=_("It no longer joins combats. Past ones keep it."),
    )
    approved = models.BooleanField(
        pgettext_lazy("sheet", "approved"),
        default=True,
        help_text=_("A player's new sheet joins no combat until a game master approves it."),
    )
    refused = models.BooleanField(pgettext_lazy("sheet", "refused"), default=False, editable=False)
    """A GM has sent it back to its player, who has not yet asked for approval again."""
    open_for_training = models.BooleanField(_("open for training"), default=False, editable=False)
    """For a monster: whether players may fight it with no GM."""
    turns = NumberColumn(_("turns a round"), default=1, validators=between(1, MAX_TURNS), editable=False)
    tactics = models.CharField(
        _("choice of target"), max_length=10, choices=Tactics, default=Tactics.SPREAD, editable=False
    )
    favours = JSONText(_("favourite spells"), default=list, editable=False)
    """Their keys. Like `turns` and `tactics`, it counts only for a monster."""
    xp = NumberColumn(pgettext_lazy("sheet", "XP"), default=0, validators=between(0, MAX_XP))
    other_loot = models.TextField(_("other loot"), blank=True, default="")
    """What it owns outside the catalogue, one thing a line."""
    portrait = models.CharField(max_length=40, blank=True, editable=False)
    """The name of its file: an id, which outlasts a change of picture, then a version (none in old rows)."""
    key = models.SlugField(_("key"), max_length=80, unique=True, null=True, blank=True, editable=False)
    """Only shipped monsters and samples have one."""
    revision = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["name", "pk"]
        verbose_name = _("sheet")
        verbose_name_plural = _("sheets")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("characters:sheet", args=[self.pk])

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.system, self.ruleset)

    @property
    def figures(self) -> "Figures":
        """Its row in its system's statistics model."""
        return _statistics_models()[self.system].of(self)

    @property
    def portrait_url(self) -> str:
        """Each picture has its own, so that our pages show a new one at once."""
        return reverse("characters:picture", args=[self.portrait]) if self.portrait else ""

    @property
    def lasting_portrait_url(self) -> str:
        """For a forum: it follows the changes of picture."""
        lasting = self.portrait[:PORTRAIT_ID_LENGTH]
        return reverse("characters:picture", args=[lasting]) if lasting else ""

    @property
    def has_own_portrait(self) -> bool:
        """Version 0.1.0 gave a monster's copies its very picture, and so its address."""
        others = Character.objects.filter(portrait=self.portrait).exclude(pk=self.pk)
        return bool(self.portrait) and not others.exists()

    def check_name(self, name: str) -> None:
        """Refuse a new name that could not be told from another sheet's in the same list."""
        peers = Character.objects.filter(system=self.system, ruleset=self.ruleset, is_monster=self.is_monster)
        if fold(name) != fold(self.name) and fold(name) in map(fold, peers.values_list("name", flat=True)):
            raise SheetRefusedError(
                Refusal.NAME_TAKEN, gettext("Another sheet has this name, perhaps a retired one.")
            )

    def lock(self, seen: int | None = None) -> bool:
        """Open a write to the sheet, inside a transaction; False if it has changed since revision `seen`.

        Raising the revision locks the row on SQLite and PostgreSQL alike.
        """
        row = Character.objects.filter(pk=self.pk)
        if seen is not None:
            row = row.filter(revision=seen)
        if not row.update(revision=models.F("revision") + 1):
            return False
        self.refresh_from_db(fields=["revision"])
        return True


class DeletedSample(models.Model):
    """The key of a shipped sheet that was deleted, so that it is not installed again."""

    key = models.SlugField(max_length=80, unique=True)

    def __str__(self) -> str:
        return self.key


class Gauge(NamedTuple):
    key: str
    label: str
    value: int
    maximum: int
    is_health: bool


class GearSlot(NamedTuple):
    """A place where gear is held or worn."""

    key: str
    label: str
    takes_several: bool = False


@dataclass
class Unsaved:
    """What has changed of a sheet's rows in other tables, until the sheet is saved."""

    piles: list[Any] = field(default_factory=list)
    lists: dict[str, list[Any]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.piles or self.lists)


class Figures(models.Model):
    """A system's statistics model: all that shared code may ask of one.

    A subclass adds `character`, a one-to-one primary key. It may store its gauges in any way;
    `FixedFigures` gives each its own columns.
    """

    SYSTEM: ClassVar[str]
    """The key of its system."""
    HIGHEST_GAUGE: ClassVar[int] = MAX_GAUGE
    LISTED_WITH: ClassVar[tuple[str, ...]] = ()
    """What a list of sheets must prefetch for its gauges."""
    RECORDED_WITH: ClassVar[tuple[str, ...]] = ()
    """What a batch must prefetch for the history, besides its possessions and many-to-many columns."""
    character: Any
    possessions: Any
    """The related manager of its `Possession` model."""

    level = NumberColumn(_("level"), default=1, validators=between(1, MAX_LEVEL))

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.character)

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        if not (unsaved := vars(self).pop("unsaved", None)):
            return
        for pile in unsaved.piles:
            if pile.count:
                pile.save()
            elif pile.pk:
                pile.delete()
        for column, rows in unsaved.lists.items():
            getattr(self, column).set(rows)
        self.refresh_from_db(fields=["possessions"])

    @classmethod
    def relation(cls) -> str:
        """The name that leads from a `Character` to this model."""
        return next(link.name for link in Character._meta.related_objects if link.related_model is cls)

    @classmethod
    def of(cls, character: Character) -> Self:
        figures: Self = getattr(character, cls.relation())
        return figures

    @classmethod
    def recorded_columns(cls) -> list[str]:
        """Those that the history follows by itself. `SheetSystem.facts` gives it the rest."""
        return ["level"]

    @property
    def is_dead(self) -> bool:
        return False

    def gauges(self) -> Sequence[Gauge]:
        raise NotImplementedError

    def set_gauge(self, key: str, value: int) -> None:
        """The caller saves."""
        raise NotImplementedError

    def gear_slots(self) -> Sequence[GearSlot]:
        return ()

    @cached_property
    def unsaved(self) -> Unsaved:
        return Unsaved()

    def related(self, name: str, *joined: str) -> list[Any]:
        """Its rows in another table, with no query if they were prefetched. A query brings `joined` too."""
        if name in self.unsaved.lists:
            return self.unsaved.lists[name]
        rows = getattr(self, name).all()
        is_fetched = name in getattr(self, "_prefetched_objects_cache", ())
        return list(rows.select_related(*joined) if joined and not is_fetched else rows)

    def relist(self, column: str, rows: Iterable[Any]) -> None:
        """Change a many-to-many column. The caller saves."""
        self.unsaved.lists[column] = list(rows)

    def held(self) -> list[Any]:
        """All of its possessions, oldest first, as they will be once it is saved."""
        stored = [] if self._state.adding else self.related("possessions", "item")
        changed = self.unsaved.piles
        rows = {one.pk: one for one in (*stored, *changed) if one.pk}
        piles = [*(rows[pk] for pk in sorted(rows)), *(one for one in changed if not one.pk)]
        return [one for one in piles if one.count]

    def restock(self, pile: Any, count: int) -> None:
        """Change the count of one that it holds, or add a new one. The caller saves."""
        pile.count = count
        if pile not in self.unsaved.piles:
            self.unsaved.piles.append(pile)

    def belongings(self) -> Iterable[Any]:
        """Its possessions, with their items."""
        return list(self.possessions.select_related("item"))

    def grow(self) -> None:
        """What a new level does to the other figures: by default, nothing."""

    def lasting_effects(self) -> list[str]:
        """The names of those that a rest can lift."""
        return []

    @classmethod
    def afflicted(cls) -> models.Q:
        """Finds at least the sheets that have `lasting_effects`."""
        return models.Q(pk=None)

    def cure(self) -> None:
        """Lift its lasting effects, if the system has any. The caller saves."""

    def starting_gauges(self) -> dict[str, int]:
        """A monster joins every combat whole."""
        whole = self.character.is_monster
        return {gauge.key: gauge.maximum if whole else gauge.value for gauge in self.gauges()}


@cache
def _statistics_models() -> dict[str, type[Figures]]:
    related = (link.related_model for link in Character._meta.related_objects)
    return {
        model.SYSTEM: model for model in related if isinstance(model, type) and issubclass(model, Figures)
    }
