"""Plays a fight to its end again and again, with each system's own tactics, and counts how it goes."""

from collections.abc import Sequence
from math import sqrt

from msgspec import Struct

from . import phases, rounds
from .autoplay import answer_question, copier
from .fight import AnyFight, Fight
from .proposals import propose
from .rollers import Roller
from .script import Script
from .state import DEAD, FAILURE, Action, Fighter, Plan, State
from .system import AnySystem

FIGHTS = 1000
ROUND_LIMIT = 100
_Z = 1.96  # 95%


class Tally(Struct):
    """Counts of fights, and nothing that grows with their number."""

    wins: dict[str, int]
    """By side."""
    falls: dict[int, int]
    """For each fighter standing at the start: the fights in which it fell, even if it got up again."""
    deaths: dict[int, int]
    """For each fighter alive at the start, standing or not."""
    lengths: dict[int, int] = {}
    """By number of rounds played."""
    fights: int = 0
    unfinished: int = 0
    """The draws that reached the round limit. In the others, nobody was left standing."""
    failures: int = 0
    """The times that a rule could not be worked out, and was passed over where a GM would have ruled."""

    @property
    def draws(self) -> int:
        return self.fights - sum(self.wins.values())

    def margin(self, count: int) -> float:
        """How far the true chance may be from `count / fights`, 19 times in 20.

        It is the wider half of Wilson's interval, which unlike the usual formula is not 0 at 0% or 100%.
        """
        share, weight = count / self.fights, _Z**2 / self.fights
        centre = (share + weight / 2) / (1 + weight)
        half = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return half + abs(centre - share)


class Simulation:
    """`plan` holds the present round's declarations, and the stances for all rounds.

    `leaders` are taken to declare before the others, as players do before the GM (P3).
    """

    def __init__(
        self,
        system: AnySystem,
        state: State[Fighter],
        roller: Roller,
        plan: Plan | None = None,
        leaders: Sequence[int] = (),
        script: Script = (),
    ) -> None:
        self._system, self._roller, self._plan, self._leaders = system, roller, plan or Plan(), leaders
        self._fresh, self._script = copier(state), script
        sides = [one.side for one in state.present()] + [role.side for one in script for role in one.calls]
        standing = dict.fromkeys([fighter.id for fighter in state.standing()], 0)
        alive = {fighter.id: 0 for fighter in state.present() if fighter.status != DEAD}
        self.tally = Tally(dict.fromkeys(sides, 0), standing, alive)

    def play(self) -> None:
        """One more fight. Its last round is played out, as a GM would resolve it."""
        fight = Fight(self._fresh(), self._roller, explains=False, script=self._script)
        state = fight.state
        state.seed += self.tally.fights
        declared, fallen, played = self._plan.actions, set[int](), 0
        while played < ROUND_LIMIT and (
            len(state.standing_sides()) > 1 or phases.awaits_a_wave(state, self._script)
        ):
            self._play_round(fight, declared, fallen)
            fight.events.clear()
            declared, played = {}, played + 1

        tally, sides = self.tally, state.standing_sides()
        tally.fights += 1
        tally.lengths[played] = tally.lengths.get(played, 0) + 1
        tally.unfinished += len(sides) > 1
        if len(sides) == 1:
            tally.wins[sides.pop()] += 1
        for fighter in map(state.fighter, tally.falls):
            tally.falls[fighter.id] += fighter.id in fallen or fighter.has_fallen
        for fighter in map(state.fighter, tally.deaths):
            tally.deaths[fighter.id] += fighter.status == DEAD

    def _play_round(self, fight: AnyFight, declared: dict[int, tuple[Action, ...]], fallen: set[int]) -> None:
        system, state = self._system, fight.state
        is_later = declared is not self._plan.actions
        plan = Plan(
            {one: declared.get(one, ()) for one in (*declared, *self._leaders)},
            self._plan.stances,
            {} if is_later else self._plan.extras,
        )
        told = -1

        def decide(fighter: Fighter) -> None:
            nonlocal told
            # At its turn, not before: a target chosen earlier may have fallen, and Memtis does not retarget.
            if fighter.id not in declared:
                favours = fighter.profile.favours
                proposal = propose(system, state, fighter) if favours else system.propose(state, fighter)
                plan.actions[fighter.id] = proposal.actions
            if len(fight.events) != told:  # a fall is always told
                told = len(fight.events)
                for one in state.fighters:
                    if one.id not in fallen and not one.stands and not one.fled:
                        fallen.add(one.id)

        state.whole_round = True
        while not rounds.play(system, fight, plan, before_turn=decide):
            self.tally.failures += state.question is not None and state.question.kind == FAILURE
            answer_question(system, fight)
