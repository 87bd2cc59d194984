"""What a Memtis GM does by hand: states and positions (C7), and the search of the bodies (M15)."""

from ..commands import Command, present
from ..events import Modifier
from ..refusals import RefusedError
from ..rollers import GM
from ..system import AnySystem
from . import effects, events, scores
from .profile import MAX_FIGURE, Effect
from .state import Fight, Fighter


class SetState(Command, frozen=True):
    """`effect` defines the state, unless the fighter has it already. `rounds` replaces its duration."""

    kind = "adjust"
    fighter: int
    state: str
    on: bool = True
    effect: Effect | None = None
    rounds: int = 0

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if self.on:
            self._put_on(fight, fighter)
        elif borne := fighter.borne(self.state):
            fighter.states.remove(borne)
            fight.tell(events.StateSet(fighter.id, self.state, borne.effect.name, on=False))
        else:
            raise RefusedError("no_change")

    def _put_on(self, fight: Fight, fighter: Fighter) -> None:
        borne = fighter.borne(self.state)
        effect = self.effect or (borne.effect if borne else fighter.profile.states.get(self.state))
        if effect is None:
            raise RefusedError("unknown_effect")
        if fighter.dead:
            raise RefusedError("target_dead")
        if not 0 <= self.rounds <= MAX_FIGURE:
            raise RefusedError("out_of_bounds")
        rounds = self.rounds or effect.rounds
        effects.put_on(fighter, self.state, effect, rounds)
        fight.tell(events.StateSet(fighter.id, self.state, effect.name, on=True, rounds=rounds))


class Place(Command, frozen=True):
    """M7."""

    kind = "adjust"
    fighter: int
    position: int

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if abs(self.position) > MAX_FIGURE:
            raise RefusedError("out_of_bounds")
        if self.position == fighter.position:
            raise RefusedError("no_change")
        fight.tell(events.Placed(fighter.id, fighter.position, self.position))
        fighter.position = self.position


class Search(Command, frozen=True):
    """M15. It comes just before the end, which reveals the dice's secret: the unconscious may roll too."""

    kind = "roll"
    fighters: tuple[int, ...]

    def run(self, system: AnySystem, fight: Fight) -> None:
        if not self.fighters:
            raise RefusedError("no_such_fighter")
        for fighter_id in dict.fromkeys(self.fighters):
            fighter = present(fight, fighter_id)
            if fighter.dead:
                raise RefusedError("target_dead")
            fight.actor = fighter.id
            check = scores.roll_under(fight, "search", (Modifier("search", fighter.profile.search),))
            fight.tell(events.Searched(fighter.id, check))
        fight.actor = GM
