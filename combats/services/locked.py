"""A combat under lock: the appending of steps, and how a write is declined."""

from django.http import Http404
from django.utils.translation import gettext as _

from rpgcombat.rules import codec
from rpgcombat.rules.commands import Command, execute
from rpgcombat.rules.events import Event, Joined, PhaseBegan
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Fighter, State

from .. import deadlines
from ..awaiting import Awaited, awaited
from ..history import History, in_force
from ..models import Combat, Declaration, Step, StepKind, StoredPlan
from ..naming import names_for
from ..scripts import script_to_play
from .authors import Author, Player


class DeclinedError(Exception):
    """Nothing was changed. The message is for the user, in their language; the `code` is for programs.

    When the rules refuse, the code is that of their `Refusal`.
    """

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class DeletedError(Http404):
    """The combat went while a write waited for its lock. Pages show the message, as for any `Http404`."""

    def __init__(self) -> None:
        super().__init__(_("This combat has been deleted."))


def not_allowed() -> DeclinedError:
    return DeclinedError(_("You may not do this in this combat."), "not_allowed")


def out_of_bounds() -> DeclinedError:
    return DeclinedError(_("That value is out of bounds."), "out_of_bounds")


def declaration_changed() -> DeclinedError:
    message = _("A declaration has just changed, so nothing was done. Check, then retry.")
    return DeclinedError(message, "declaration_changed")


class LockedCombat:
    """A combat under lock, as it is now."""

    def __init__(self, combat: Combat, author: Author) -> None:
        assert combat.head
        self.combat = combat
        self.author = author
        self.history = History(combat)
        self.system = self.history.system
        self.head = combat.head
        self.state = self.history.state(self.head)

    def fighter(self, fighter_id: int) -> Fighter:
        """The fighter that the author acts for. A player has only the one in their seat."""
        fighter = self.state.find(fighter_id)
        if not fighter:
            raise RefusedError("no_such_fighter")
        if isinstance(self.author, Player) and self.history.seat(fighter) != self.author.seat:
            raise not_allowed()
        return fighter

    def declarations(self) -> dict[int, Declaration]:
        """This round's, by seat."""
        rows = Declaration.objects.filter(seat__combat=self.combat, round=self.state.round, extra=0)
        return {row.seat_id: row for row in rows}

    def awaited(self) -> Awaited:
        return awaited(self.history, self.state, self.declarations())

    def run(self, command: Command, *, kind: StepKind | None = None, plan: StoredPlan | None = None) -> None:
        """Play the command with the sealed dice, as one step."""
        roller = SealedRoller(self.combat.secret)
        state, events = execute(
            self.system, self.state, command, roller, script_to_play(self.history, self.state)
        )
        if state.fired != self.state.fired:
            self._name_the_called(state, events)
        step = Step(
            parent=in_force(self.head),
            kind=kind or StepKind(command.kind),
            round=self.state.round,
            plan=codec.dump(plan) if plan else {},
            events=codec.dump(events),
            dice=codec.dump(roller.rolled),
        )
        self.append(step, state)

    def _name_the_called(self, state: State[Fighter], events: list[Event]) -> None:
        """They get their letters only now: a gap in the letters would tell of a phase still to come."""
        first = next(at for at, event in enumerate(events) if isinstance(event, PhaseBegan))
        called = [state.fighter(one.fighter) for one in events[first:] if isinstance(one, Joined)]
        sides = self.history.sides_of_adds(state)  # this very command may have moved their caller
        for one in called:
            one.side = sides.get(self.history.seat(one).pk, one.side)
        others = [one for one in state.fighters if one not in called]
        taken = [name for one in others for name in one.names]
        for base in dict.fromkeys(one.name for one in called):
            alike = [one for one in called if one.name == base]
            for fighter, name in zip(alike, names_for(base, len(alike), taken), strict=True):
                fighter.name = name
                taken.append(name)

    def append(self, step: Step, state: State[Fighter]) -> None:
        combat, was_held = self.combat, self.combat.is_held
        step.combat, step.number, step.author = combat, self.head.number + 1, self.author.member
        step.state, step.round_after = codec.dump_state(state), state.round
        step.save()
        self.head = combat.head = step
        self.state = state
        combat.gm_revision = combat.revision
        if not combat.hold_back:
            self.publish()
        elif not was_held:
            self.tell_players()  # that the GM is writing

    def publish(self) -> None:
        combat = self.combat
        # A round's clock starts when players can see it.
        if combat.published and combat.published.round_after != self.head.round_after:
            deadlines.restart(combat)
            combat.round_began_at = combat.waiting_since
        combat.published = self.head
        self.tell_players()

    def tell_players(self) -> None:
        self.combat.public_revision += 1
