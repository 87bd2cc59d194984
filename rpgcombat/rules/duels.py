"""The commands of a fight that players start themselves: a duel or a training."""

from msgspec.structs import replace

from . import events
from .commands import Command, Remove, present
from .dice import Dice
from .fight import AnyFight
from .refusals import RefusedError
from .state import Terms
from .system import AnySystem

TOSS = "toss"


class SetTerms(Command, frozen=True):
    """Before anyone joins. If `sides` are given, a die ranks them."""

    kind = "open"
    sides: tuple[str, ...] = ()
    ends_at: int = 0

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        first = 0
        if self.sides:
            roll = fight.roll(Dice(1, len(self.sides)), TOSS)
            fight.tell(events.Tossed(self.sides, roll, system.announces_order_in(fight.state)))
            first = roll.total - 1
        fight.state.terms = Terms(self.sides[first:] + self.sides[:first], self.ends_at)


class Forfeit(Command, frozen=True):
    """The fighter leaves its team to go on. If no team-mate stands, its side loses."""

    kind = "forfeit"
    fighter: int

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        state, fighter = fight.state, present(fight, self.fighter)
        if not state.terms or len(state.standing_sides()) < 2:
            raise RefusedError("no_change")
        fight.tell(events.Forfeited(fighter.id))
        if state.allies(fighter):
            state.terms = replace(state.terms, gave_up=(*state.terms.gave_up, fighter.id))
            Remove(fighter.id).take_out(system, fight)
        else:
            state.terms = replace(state.terms, forfeited=fighter.side)
