"""What a rule system calls things. Narrators and the GM's forms need no more of a presenter than this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from rpgcombat.rules.flight import FLEE
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import A, Action, F, Fighter, S, State
from rpgcombat.rules.system import System

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Words = Mapping[str, "StrOrPromise"]

REFUSALS: Words = {
    "ended": gettext_lazy("This combat is over: nothing can change any more."),
    "already_open": gettext_lazy("This round is already open."),
    "nobody_stands": gettext_lazy("Nobody is standing: add a fighter first."),
    "question_pending": gettext_lazy("The round is waiting for an answer."),
    "no_question": gettext_lazy("The round is not waiting for an answer."),
    "no_such_choice": gettext_lazy("That answer is not possible."),
    "no_such_fighter": gettext_lazy("That fighter is not in the combat."),
    "too_many_fighters": gettext_lazy("A combat holds at most {number} fighters."),
    "bad_order": gettext_lazy("The order must name each fighter once."),
    "no_change": gettext_lazy("That would change nothing."),
    "out_of_bounds": gettext_lazy("That value is out of bounds."),
    "phase_not_ready": gettext_lazy("That phase cannot begin: its fighter is absent, or has yet to turn."),
    "no_room": gettext_lazy("There is no room for one more action this round."),
    "no_target": gettext_lazy("No possible target."),
    "self_target": gettext_lazy("One cannot attack oneself."),
    "target_down": gettext_lazy("The target is out of the fight."),
    "unknown_action": gettext_lazy("That action does not exist in these rules."),
    "unknown_spell": gettext_lazy("That spell is not on the sheet."),
    "unknown_effect": gettext_lazy("That effect does not exist."),
    "item_not_held": gettext_lazy("There is none left."),
}
"""Those that all systems share. `{number}` is the refusal's figure."""


@dataclass(frozen=True)
class Label:
    """An action in words: its name, and what it uses or costs."""

    title: str
    detail: str = ""
    help: str = ""
    """Only for whoever is choosing."""


class SystemWords(ABC, Generic[S, F, A]):
    """The tables hold names that are the same in every combat.

    Shared code asks the methods, which a system overrides if its names depend on the combat.
    """

    system: System[S, F, A]
    units: ClassVar[Words] = {}
    """By gauge."""
    statuses: ClassVar[Words] = {}
    """For those who do not stand."""
    refusals: ClassVar[Words] = {}
    stances: ClassVar[Words] = {}
    kinds: ClassVar[Words] = {
        "attack": pgettext_lazy("action", "Attack"),
        "cast": pgettext_lazy("action", "Spell"),
        "use": pgettext_lazy("action", "Item"),
    }
    """Each kind of action that can be refused, in words that tell nothing of a sheet."""

    def unit(self, state: S, gauge: str) -> str:
        return str(self.units[gauge])

    def health_unit(self, state: S) -> str:
        return _("HP")

    def status_name(self, state: S, fighter: F) -> str:
        """For a fighter who does not stand."""
        return str(self.statuses[fighter.status])

    def fate(self, state: S, fighter: F) -> str:
        """Why the fighter does not stand, even if that is because it has fled."""
        return pgettext("status", "Fled") if fighter.fled else self.status_name(state, fighter)

    def stance_name(self, state: S, stance: str) -> str:
        return str(self.stances[stance])

    def kind_name(self, state: S, do: str) -> str:
        """Nothing for a kind of action that has no name of its own."""
        return str(self.kinds.get(do, ""))

    @abstractmethod
    def effect_name(self, state: S, key: str) -> str: ...

    def protection_name(self, state: S, kind: str) -> str:
        """One of the system's `protections`."""
        return pgettext("cause", "armour")

    def refusal_text(self, refusal: Refusal) -> str:
        words = str(self.refusals.get(refusal.code) or REFUSALS[refusal.code])
        return words.format(number=refusal.number, name=refusal.name)

    def label(self, state: S, fighter: F, action: A) -> Label:
        """A system names its own kinds of action, and leaves these three to this method."""
        if action.do == FLEE:
            return Label(pgettext("action", "Flee"), _("Leave the fight, with your wounds"))
        if action.do == "free":
            return Label(action.text or _("Something else…"), _("The GM will rule"))
        return Label(pgettext("action", "Wait"))

    def target_name(self, state: S, fighter: F, action: A) -> str:
        """Whom the action reaches. Nothing if that is only the fighter."""
        return state.fighter(action.target).name if action.target not in (0, fighter.id) else ""

    def item_name(self, state: S, fighter: F, key: str) -> str:
        """Of an item that the fighter brought. Override it if no action `use` spends items."""
        return self.label(state, fighter, self.system.action_type(do="use", item=key)).title


AnyWords = SystemWords[State[Fighter], Fighter, Action]
