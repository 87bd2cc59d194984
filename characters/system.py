"""What each rule system offers for its sheets. Nothing outside its own package needs more."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from django.contrib.admin.options import InlineModelAdmin
from django.db.models import Model, QuerySet

from equipment.rulesets import Ruleset, RulesetVersion
from equipment.staff_admin import StaffAdmin
from rpgcombat.rules import codec
from rpgcombat.rules.state import Condition, Profile

from .details import Details
from .facts import Facts, Subject
from .forms.gifts import GiftForm
from .forms.loadout import LoadoutForm
from .forms.loot import LootForm
from .forms.sheet import SheetForm
from .models.character import Character, Figures
from .models.phases import PhaseFields
from .spreadsheets.sheets import SheetColumns


class Starter(Protocol):
    """A shipped sheet."""

    @property
    def name(self) -> str: ...

    def fill(self, character: Character) -> None:
        """Give a new character its figures and possessions."""


class NamedEffect(NamedTuple):
    key: str
    name: str
    definition: Any = None
    """As for an `EffectChange`."""


Cast = tuple[list[Character], list[tuple[Character, int]]]
"""A sample party, and its foes with their numbers."""


@dataclass(frozen=True, kw_only=True)
class SheetSystem:
    """Its templates are `form.html`, `sheet.html` and `glance.html`, in `templates/systems/KEY/`."""

    model: type[Figures]
    form: type[SheetForm]
    loot_form: type[LootForm]
    loadout_form: type[LoadoutForm] = LoadoutForm
    gift_form: type[GiftForm] = GiftForm
    columns: type[SheetColumns]
    """Those of its characters' and monsters' spreadsheets."""
    admin_inline: "type[InlineModelAdmin[Any, Any]] | None" = None
    admin_pages: Mapping[type[Model], type[StaffAdmin]] = field(default_factory=dict)
    """Pages of the catalogue that it replaces, to show what sheets hold: the catalogue cannot import them."""
    details: Callable[[Character], Details]
    attack_of: Callable[[Character], str] = lambda character: ""
    """What it strikes with, in a line, where a new weapon's own figures do not tell."""
    profile_of: Callable[[Character], Profile]
    write_back: Callable[[Any, Condition, Condition], None]
    """Changes a character's `Figures` in memory, and writes nothing: a preview calls it too."""
    effects: Callable[[RulesetVersion | None], Mapping[str, NamedEffect]] = lambda version: {}
    """Those that a phase can put on or take off, by an id that outlasts renaming."""
    effect_rows: QuerySet[Any] | None = None
    """In their place, if they are rows of the catalogue, which may be many. Each has `as_rule`."""
    facts: Callable[[Character], Facts]
    """For the history: what a sheet has outside its `Figures.recorded_columns`."""
    labels: Mapping[str, object] = field(default_factory=dict)
    """The words for those facts' places, and for columns that have no name of their own.

    Under `place:value`, it may also give the word for one value.
    """
    name_of: Callable[[Subject], str] = lambda subject: subject.name
    check_limits: Callable[[Facts, Facts], None] = lambda before, after: None
    """Raises SheetRefusedError if a character's sheet has gained more than the forum allows."""
    foresee_limits: Callable[[Sequence[Any], Sequence[Any]], None] = lambda gained, earlier: None
    """The same, with no lock, for a sheet's piles that are not saved yet and those of `earlier` sheets."""
    bestiary: Mapping[str, Starter]
    party: Mapping[str, Starter]
    foes: Mapping[str, int]
    """The sample party's foes: how many of which of `bestiary`."""
    boss: Mapping[str, Starter] = field(default_factory=dict)
    """For the demo: the monsters of a boss fight. The boss comes last."""
    cast_of: Callable[[Ruleset], Cast] = lambda ruleset: ([], [])
    """For a system that plays rulesets, in place of these three: the sample sheets that one came with."""
    prepare_demo: Callable[[], None] = lambda: None
    """Makes what the system needs before it can be played at all."""

    @property
    def key(self) -> str:
        return self.model.SYSTEM

    def effects_in(
        self, phases: Iterable[PhaseFields], version: RulesetVersion | None
    ) -> Mapping[str, NamedEffect]:
        """At least those that these phases name, if they are still offered."""
        if self.effect_rows is None:
            return self.effects(version)
        rows = self.effect_rows.filter(
            key__in={key for one in phases for key in (*one.put_on, *one.take_off)}
        )
        return {row.key: NamedEffect(row.key, row.name, codec.dump(row.as_rule())) for row in rows}

    def under(self, version: RulesetVersion | None) -> "SheetSystem":
        """As it is for one version of a ruleset. Only a system that plays rulesets has any."""
        return self
