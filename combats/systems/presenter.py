"""What the shared pages need from a rule system, beyond its rules."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from equipment.dice_fields import DiceFormField
from equipment.rulesets import RulesetVersion
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.prose import ProseField
from rpgcombat.rules.commands import Command
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.events import Event, RulingHurt
from rpgcombat.rules.state import A, Action, Choice, F, Fighter, Gauge, Profile, S, Slot, State

from ..forms.ruling import AnswerForm, RulingForm
from ..forms.tools import AdjustForm, NarrateForm, RollForm, ToolForm
from ..forum.reading.phrasebook import Phrasebook
from ..narration.lines import Line
from ..narration.narrator import Narrator
from ..narration.transformations import states_during
from ..narration.words import SystemWords, Words
from ..narration.writing import as_percent, percent

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

NOBODY = 0
"""The actor of a blow that no fighter dealt."""
MAX_GAUGE = 999_999


@dataclass(frozen=True)
class Chip:
    text: str
    tone: str = ""
    """`good`, `warn`, `bad` or nothing."""
    help: str = ""


def lasting(name: object, turns: int) -> str:
    """The text of an effect's chip, with the turns that it has left, if it counts them."""
    left = ngettext("{count} turn", "{count} turns", turns).format(count=turns)
    return f"{name} · {left}" if turns else str(name)


@dataclass(frozen=True)
class Detail:
    """A field that completes some kinds of action."""

    field: forms.Field
    kinds: tuple[str, ...]
    required: bool = False
    sets: str = ""
    """The action's own field, if it has another name."""
    fold: str = ""
    """The title under which it is folded. The fields of a fold are filled in all together, or not at all."""
    needs_ruling: bool = False
    """Whether filling it in stops the round for a GM."""


class Blow(NamedTuple):
    """Damage as the log tells it: even past the HP that were left, which a veil may cover."""

    actor: int
    target: int
    amount: int
    critical: bool = False
    share_of_maximum: bool = False


class OutcomeChance(NamedTuple):
    label: str
    percent: int
    is_exact: bool


class Presenter(SystemWords[S, F, A]):
    """A system's words and forms, for its own types of state, fighter and action."""

    narrator: type[Narrator[S, F, A]]
    phrasebook: Phrasebook[S, F, A]
    options_form: ClassVar[type[forms.Form]]
    """One field for each option, of the same name."""
    tagline: ClassVar["StrOrPromise"]
    sample_title: ClassVar["StrOrPromise"]
    reasons: ClassVar[Words] = {
        "weakest": gettext_lazy("the weakest target"),
        "same_target": gettext_lazy("the same target as before"),
        "spread": gettext_lazy("so that the blows are spread out"),
        "random": gettext_lazy("a target at random"),
        "revenge": gettext_lazy("whoever has hurt it most"),
        "favoured": gettext_lazy("a favourite spell"),
        "heal": gettext_lazy("care for whoever is lowest"),
        "nothing_to_do": gettext_lazy("nothing better to do"),
    }
    """Why an action is proposed."""
    adjust_form: ClassVar[type[AdjustForm]] = AdjustForm
    ruling_form: ClassVar[type[RulingForm[Any]]] = RulingForm
    opening_form: ClassVar[type[ToolForm] | None] = None
    """Choices to make when the first round opens."""
    tools: ClassVar[Mapping[str, type[ToolForm]]] = {"narrate": NarrateForm, "roll": RollForm}
    has_criticals: ClassVar[bool] = False
    """Whether the summary counts critical blows."""
    tactics_template: ClassVar[str] = "combats/odds/choices.html"
    """How the simulator's fighters choose, as items of a list."""

    def narrate(
        self,
        events: Iterable[Event],
        state: S,
        first_round: int,
        *,
        gm: bool,
        version: RulesetVersion | None = None,
        profiles: Callable[[int], Profile] | None = None,
    ) -> list[Line]:
        """`profiles` finds one by its id, for a step in which a fighter is transformed."""
        events = list(events)
        first, *later = states_during(events, state, profiles) if profiles else [state]
        narrator = self.narrator(self, first, gm=gm, version=version)
        narrator.later_states = later
        return narrator.narrate(events, first_round)

    def phrasebook_for(self, state: S) -> Phrasebook[S, F, A]:
        """Override it if the verbs depend on the combat."""
        return self.phrasebook

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        """The damage among the system's own events of one step."""
        return iter(())

    def all_blows(self, happened: Sequence[Event]) -> list[Blow]:
        """With those of rulings, for the summary."""
        ruled = [Blow(one.actor, one.target, one.amount) for one in happened if isinstance(one, RulingHurt)]
        return [*ruled, *self.blows(happened)]

    def options_in_words(self, state: S) -> list[tuple[str, str]]:
        words = []
        for name, field in self.options_form.base_fields.items():
            value = getattr(state.options, name)
            choices = dict(getattr(field, "choices", ()))
            shown = (_("yes") if value else _("no")) if isinstance(value, bool) else choices.get(value, value)
            words.append((str(field.label), str(shown)))
        return words

    def figure_fields(self, state: S) -> dict[str, forms.Field]:
        """What the GM says of a fighter made on the spot, besides its level."""
        return {
            "hp": NumberField(label=self.health_unit(state), min_value=1, max_value=MAX_GAUGE),
            "dice": DiceFormField(label=_("Damage dice"), initial="2d6"),
        }

    def improvised(self, state: S, given: Mapping[str, Any]) -> Profile:
        """From its `level` and the cleaned `figure_fields`."""
        return self.system.improvise(state, given["level"], given["hp"], Dice.parse(given["dice"]))

    def upgraded(self, profile: Profile, old: RulesetVersion, new: RulesetVersion) -> Profile:
        """For a system that plays rulesets: a profile made under one version, fitted to another."""
        return profile

    @abstractmethod
    def chips(self, state: S, fighter: F, *, veiled: bool) -> list[Chip]:
        """What marks a fighter now. If `veiled`, nothing that comes from its sheet."""

    def board(self, state: S, *, gm: bool) -> SafeString:
        """HTML for what is not about one fighter, such as where everyone stands."""
        return SafeString("")

    def whereabouts(self, state: S) -> dict[int, str]:
        """By fighter, in a few words, what `board` shows and a post cannot draw."""
        return {}

    def pips(self, state: S, fighter: F, gauge: Gauge, queued: Sequence[A]) -> list[str]:
        """To draw a gauge point by point: each is `kept`, `queued` or `spent`. None draws a bar."""
        return []

    def score(self, slot: Slot, *, veiled: bool) -> str:
        """What earned a place in the order. If `veiled`, nothing that comes from the sheet."""
        return slot.score

    def flag(self, state: S, fighter: F) -> str:
        """What the GM still has to see to for this fighter."""
        return ""

    def why_idle(self, state: S, fighter: F) -> str:
        """Why the fighter has nothing to declare in this round, once it is open."""
        return ""

    def after(self, state: S, fighter: F, queued: Sequence[A]) -> F:
        """The fighter as these actions would leave it, for the `label` of the next."""
        return fighter

    def details(self, state: S, fighter: F, *, gm: bool) -> dict[str, Detail]:
        text = ProseField(label=_("What do you try?"), max_length=500, required=False, rows=2)
        return {"text": Detail(text, ("free",), required=True)}

    def prospects(
        self, state: S, fighter: F, action: A, chance: Fraction | None, nth: int, *, gm: bool
    ) -> list[str]:
        """What the fighter's `nth` action can expect of its target. Unless `gm`, nothing veiled."""
        if chance is None or (not gm and self.veils_chance(state, fighter, action)):
            return []
        to_hit = _("{chance} to hit").format(chance=as_percent(percent(chance)))
        return [to_hit, *self.caveats(state, fighter, action, nth)]

    def veils_chance(self, state: S, fighter: F, action: A) -> bool:
        """Whether the action's chance would tell a player what a veil covers."""
        return False

    def reached_by(self, state: S, fighter: F, action: A) -> list[F]:
        """For the odds of an action that takes no target: whom it reaches all the same."""
        return []

    def outcome_chances(self, state: S, fighter: F, action: A, before: Sequence[A]) -> list[OutcomeChance]:
        """For the odds, if the action can end in more ways than a hit or a miss."""
        return []

    def caveats(self, state: S, fighter: F, action: A, nth: int) -> list[str]:
        """Why the chance of the fighter's `nth` action may yet change, in a few words each."""
        return []

    def stance_help(self, state: S, fighter: F, stance: str) -> str:
        """What a stance means for this fighter."""
        return ""

    def summary(self, state: S, fighter: F, actions: Sequence[A]) -> str:
        """What a whole declaration leaves over, if that matters."""
        return ""

    def caution(self, state: S, fighter: F, actions: Sequence[A], stance: str) -> str:
        """What may yet undo this declaration, that its author would not expect."""
        return ""

    def repeats(self, action: A) -> bool:
        """Whether this entry of the menu may be declared several times at once."""
        return False

    def sample_setup(self, foes: Sequence[F]) -> list[Command]:
        """What the GM of the sample combat does before its first round."""
        return []

    def question_text(self, state: S) -> str:
        """What the round is waiting for. Everyone reads it."""
        assert state.question
        name = state.fighter(state.question.fighter).name
        return _("{actor} declares: “{text}”").format(actor=name, text=state.question.text)

    def question_for_gm(self, state: S) -> str:
        """The same, with whatever only the GM may know."""
        return self.question_text(state)

    def choice_label(self, state: S, choice: Choice) -> str:
        """For a system whose questions have choices."""
        return choice.key

    def choice_help(self, state: S, choice: Choice) -> str:
        """What the choice costs, and what it does."""
        return ""

    def answer_form(self, state: S) -> type[AnswerForm]:
        """For a question with no choices."""
        return self.ruling_form

    def describe(self, state: S, fighter: F, action: A) -> str:
        """ "Attack → Loup B"."""
        title, target = self.label(state, fighter, action).title, self.target_name(state, fighter, action)
        return f"{title} → {target}" if target else title


AnyPresenter = Presenter[State[Fighter], Fighter, Action]
"""Whichever system's presenter, as shared code sees it."""
