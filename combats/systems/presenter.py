"""What the shared pages need from a rule system, beyond its rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from rpgcombat.rules.commands import Command
from rpgcombat.rules.events import Event
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.registry import SYSTEM_NAMES
from rpgcombat.rules.state import Choice, Gauge, Slot, State
from rpgcombat.rules.system import AnySystem

from ..forms.fields import ProseField
from ..forms.tools import AdjustForm, AnswerForm, NarrateForm, RollForm, RulingForm, ToolForm
from ..narration.lines import Line
from ..narration.narrator import Narrator, as_percent, percent
from ..narration.refusals import REFUSALS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Words = Mapping[str, "StrOrPromise"]


@dataclass(frozen=True)
class Chip:
    text: str
    tone: str = ""
    """`good`, `warn`, `bad` or nothing."""
    help: str = ""


@dataclass(frozen=True)
class Label:
    """An action in words: its name, and what it uses or costs."""

    title: str
    detail: str = ""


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


class Presenter(ABC):
    """`state`, `fighter` and `action` are always of the system's own types."""

    system: ClassVar[AnySystem]
    narrator: ClassVar[type[Narrator[Any]]]
    options_form: ClassVar[type[forms.Form]]
    """One field for each option, of the same name."""
    tagline: ClassVar["StrOrPromise"]
    sample_title: ClassVar["StrOrPromise"]
    units: ClassVar[Words]
    """By gauge."""
    statuses: ClassVar[Words]
    """For those who do not stand."""
    refusals: ClassVar[Words] = {}
    stances: ClassVar[Words] = {}
    kinds: ClassVar[Words] = {
        "attack": pgettext_lazy("action", "Attack"),
        "cast": pgettext_lazy("action", "Spell"),
        "use": pgettext_lazy("action", "Item"),
    }
    """Each kind of action that can be refused, in words that tell nothing of a sheet."""
    reasons: ClassVar[Words] = {
        "weakest": gettext_lazy("the weakest target"),
        "same_target": gettext_lazy("the same target as before"),
        "heal": gettext_lazy("care for whoever is lowest"),
        "nothing_to_do": gettext_lazy("nothing better to do"),
    }
    """Why an action is proposed."""
    adjust_form: ClassVar[type[AdjustForm]] = AdjustForm
    opening_form: ClassVar[type[ToolForm] | None] = None
    """Choices to make when the first round opens."""
    tools: ClassVar[Mapping[str, type[ToolForm]]] = {"narrate": NarrateForm, "roll": RollForm}

    @property
    def name(self) -> str:
        return str(SYSTEM_NAMES[self.system.key])

    def narrate(
        self, events: Iterable[Event], state: State[Any], first_round: int, *, gm: bool
    ) -> list[Line]:
        return self.narrator(self, state, gm=gm).narrate(events, first_round)

    def refusal_text(self, refusal: Refusal) -> str:
        return str(self.refusals.get(refusal.code) or REFUSALS[refusal.code]).format(number=refusal.number)

    def options_in_words(self, state: Any) -> list[tuple[str, str]]:
        words = []
        for name, field in self.options_form.base_fields.items():
            value = getattr(state.options, name)
            choices = dict(getattr(field, "choices", ()))
            shown = (_("yes") if value else _("no")) if isinstance(value, bool) else choices.get(value, value)
            words.append((str(field.label), str(shown)))
        return words

    @abstractmethod
    def effect_name(self, state: Any, key: str) -> str: ...

    @abstractmethod
    def chips(self, state: Any, fighter: Any, *, veiled: bool) -> list[Chip]:
        """What marks a fighter now. If `veiled`, nothing that comes from its sheet."""

    def board(self, state: Any, *, gm: bool) -> SafeString:
        """HTML for what is not about one fighter, such as where everyone stands."""
        return SafeString("")

    def pips(self, state: Any, fighter: Any, gauge: Gauge, queued: Sequence[Any]) -> list[str]:
        """To draw a gauge point by point: each is `kept`, `queued` or `spent`. None draws a bar."""
        return []

    def score(self, slot: Slot, *, veiled: bool) -> str:
        """What earned a place in the order. If `veiled`, nothing that comes from the sheet."""
        return slot.score

    def flag(self, state: Any, fighter: Any) -> str:
        """What the GM still has to see to for this fighter."""
        return ""

    def why_idle(self, state: Any, fighter: Any) -> str:
        """Why the fighter has nothing to declare in this round, once it is open."""
        return ""

    def after(self, state: Any, fighter: Any, queued: Sequence[Any]) -> Any:
        """The fighter as these actions would leave it, for the `label` of the next."""
        return fighter

    def label(self, state: Any, fighter: Any, action: Any) -> Label:
        """A system names its own kinds of action, and leaves these two to this method."""
        if action.do == "free":
            return Label(action.text or _("Something else…"), _("The GM will rule"))
        return Label(pgettext("action", "Wait"))

    def details(self, state: Any, fighter: Any, *, gm: bool) -> dict[str, Detail]:
        text = ProseField(label=_("What do you try?"), max_length=500, required=False, rows=2)
        return {"text": Detail(text, ("free",), required=True)}

    def prospects(
        self, state: Any, fighter: Any, action: Any, chance: Fraction | None, *, gm: bool
    ) -> list[str]:
        """What the action can expect of its target. Unless `gm`, nothing that a veil covers."""
        return [] if chance is None else [_("{chance} to hit").format(chance=as_percent(percent(chance)))]

    def stance_help(self, state: Any, fighter: Any, stance: str) -> str:
        """What a standing order means for this fighter."""
        return ""

    def summary(self, state: Any, fighter: Any, actions: Sequence[Any]) -> str:
        """What a whole declaration leaves over, if that matters."""
        return ""

    def caution(self, state: Any, fighter: Any, actions: Sequence[Any], stance: str) -> str:
        """What may yet undo this declaration, that its author would not expect."""
        return ""

    def repeats(self, action: Any) -> bool:
        """Whether this entry of the menu may be declared several times at once."""
        return False

    def sample_setup(self, foes: Sequence[Any]) -> list[Command]:
        """What the GM of the sample combat does before its first round."""
        return []

    def question_text(self, state: Any) -> str:
        """What the round is waiting for. Everyone reads it."""
        assert state.question
        name = state.fighter(state.question.fighter).name
        return _("{actor} tries: {text}").format(actor=name, text=state.question.text)

    def choice_label(self, state: Any, choice: Choice) -> str:
        """For a system whose questions have choices."""
        return choice.key

    def choice_help(self, state: Any, choice: Choice) -> str:
        """What the choice costs, and what it does."""
        return ""

    def answer_form(self, state: Any) -> type[AnswerForm]:
        """For a question with no choices."""
        return RulingForm

    def describe(self, state: Any, fighter: Any, action: Any) -> str:
        """ "Attack → Loup B"."""
        title = self.label(state, fighter, action).title
        if action.target and action.target != fighter.id:
            return f"{title} → {state.fighter(action.target).name}"
        return title
