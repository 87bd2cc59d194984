"""The one way into the rules: `execute` a command on a state. A system may define more commands."""

from functools import partial
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from . import events, extra_turns, phases, rounds
from .dice import Dice
from .fight import AnyFight, Fight
from .formulas import free_rolls
from .refusals import RefusedError
from .rollers import Roller
from .script import Script
from .state import MAX_FIGHTERS, Answer, F, Fighter, Plan, Profile, S, State
from .system import AnySystem


class Command(Struct, frozen=True):
    kind: ClassVar[str]
    """Stored with each step."""

    def run(self, system: AnySystem, fight: Fight[Any]) -> None:
        """A system's own command takes that system's `Fight`."""
        raise NotImplementedError


def execute(
    system: AnySystem, state: S, command: Command, roller: Roller, script: Script = ()
) -> tuple[S, list[events.Event]]:
    """The state after the command, and what happened. `state` is never changed, even by a `RefusedError`."""
    if state.ended:
        raise RefusedError("ended")
    fight = Fight(state.copy(), roller, script=script)
    command.run(system, fight)
    phases.begin_those_due(system, fight)
    return fight.state, fight.events


def present(fight: Fight[State[F]], fighter_id: int) -> F:
    """The fighter that a command names."""
    if fighter := fight.state.find(fighter_id):
        return fighter
    raise RefusedError("no_such_fighter")


class Several(Command, frozen=True):
    """Commands that make one step, and so are undone together."""

    kind = "several"
    commands: tuple[Command, ...]

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        if not self.commands:
            raise RefusedError("no_change")
        for command in self.commands:
            command.run(system, fight)


class Open(Command, frozen=True):
    kind = "open"

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        if fight.state.opened:
            raise RefusedError("already_open")
        if not fight.state.standing():
            raise RefusedError("nobody_stands")
        rounds.open_round(system, fight)


class Play(Command, frozen=True):
    """Play the rest of the round or its next turn, after the `answer` that it was waiting for."""

    kind = "play"
    plan: Plan
    whole_round: bool = True
    answer: Answer | None = None
    amended: tuple[int, ...] = ()
    """Those whose declaration changed after the round's dice were seen: their turn says so."""
    answer_amended: bool = False
    absent: dict[int, str] = {}
    """What those with nothing declared do instead: their turn says so."""
    answer_is_default: bool = False
    """Whether nobody gave the `answer`, which is the fighter's best chance."""
    order_stays_open: bool = False
    """Where the order is that of the declarations: those still to be made may yet change it."""

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        state = fight.state
        if self.answer is not None:
            if self.answer_amended and state.question:
                fight.tell(events.Amended(state.question.fighter))
            if self.answer_is_default and state.question:
                fight.tell(events.Unanswered(state.question.fighter))
            self._answer(system, fight, self.answer)
            if not state.acted:  # it was asked on a joining or an opening, and the round is still to play
                state.turn = None
                return
        elif state.question:
            raise RefusedError("question_pending")
        elif not state.standing() and not state.acted:
            raise RefusedError("nobody_stands")
        else:
            state.whole_round = self.whole_round
        settled = list(state.queue)
        if rounds.play(system, fight, self.plan, self.amended, partial(self._note_absence, fight)):
            rounds.open_next_round(system, fight)
        elif self.order_stays_open:
            state.queue = [slot for slot in state.queue if slot in settled]

    def _note_absence(self, fight: AnyFight, fighter: Fighter) -> None:
        if fighter.id in self.absent and fighter.id not in fight.state.acted:
            fight.tell(events.Absent(fighter.id, self.absent[fighter.id]))

    @staticmethod
    def _answer(system: AnySystem, fight: AnyFight, answer: Answer) -> None:
        state = fight.state
        if not state.question or not state.turn:
            raise RefusedError("no_question")
        choices = system.choices(state)
        if choices and answer.choice not in {choice.key for choice in choices}:
            raise RefusedError("no_such_choice")
        question, state.question = state.question, None
        fight.actor = state.turn.fighter
        if answer.outcome:
            answer.outcome.run(system, fight)
        system.answer(fight, question, answer)


class Reorder(Command, frozen=True):
    """Put the places still to be played in another order, given as indexes into the present one."""

    kind = "reorder"
    plan: Plan
    order: tuple[int, ...]

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        state = fight.state
        slots = rounds.order(system, state, self.plan)
        if sorted(self.order) != list(range(len(slots))):
            raise RefusedError("bad_order")
        state.queue = extra_turns.in_sequence([slots[index] for index in self.order])
        standing = (slot.fighter for slot in state.queue if state.fighter(slot.fighter).stands)
        fight.tell(events.Reordered(tuple(standing)))


class Join(Command, frozen=True):
    kind = "join"
    name: str
    side: str
    profile: Profile
    profile_id: int = 0
    veiled: bool = False

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        roster = fight.state.fighters
        if len(roster) >= MAX_FIGHTERS:
            raise RefusedError("too_many_fighters", MAX_FIGHTERS)
        fighter = system.enlist(len(roster) + 1, self.name, self.side, self.profile)
        fighter.profile_id, fighter.veiled = self.profile_id, self.veiled
        roster.append(fighter)
        fight.tell(events.Joined(fighter.id))
        system.arrive(fight, fighter)


class Remove(Command, frozen=True):
    """Only marks the fighter, so that `Return` brings it back with the same id."""

    kind = "remove"
    fighter: int

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        present(fight, self.fighter)
        fight.tell(events.Left(self.fighter))
        self.take_out(system, fight)

    def take_out(self, system: AnySystem, fight: AnyFight) -> None:
        state = fight.state
        state.fighter(self.fighter).removed = True
        state.drop_places(self.fighter)
        if state.turn and state.turn.fighter == self.fighter:
            state.turn = state.question = None
        elif state.question and state.question.fighter == self.fighter:
            state.question = None
        left = (state.fighter(slot.fighter) for slot in rounds.order(system, state, Plan()))
        if state.acted and not state.turn and not any(one.stands for one in left):
            rounds.close_round(system, fight)
            rounds.open_next_round(system, fight)


class Return(Command, frozen=True):
    kind = "join"
    fighter: int

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        if not any(fighter.id == self.fighter and fighter.removed for fighter in fight.state.fighters):
            raise RefusedError("no_such_fighter")
        fighter = fight.state.fighter(self.fighter)
        fighter.removed = fighter.fled = False
        fight.tell(events.Joined(self.fighter))


def refreshed(system: AnySystem, state: State[Fighter], fighter_id: int, new: Profile) -> Profile:
    """`new` as a fighter's next profile. It keeps the first one's start, to which the end is compared.

    What a lower maximum takes off a gauge comes off the start too: it was not lost in the fight.
    """
    before, after = state.fighter(fighter_id), state.copy().fighter(fighter_id)
    system.refit(after, new)
    start = before.profile.start
    was, now = ({gauge.key: gauge.value for gauge in system.gauges(one)} for one in (before, after))
    gauges = {key: value + now[key] - was[key] for key, value in start.gauges.items()}
    return replace(new, start=replace(start, gauges=gauges, items=new.start.items))


class Refresh(Command, frozen=True):
    """Swap in a `refreshed` profile. Gauges and effects stay, and spent items stay spent."""

    kind = "refresh"
    fighter: int
    profile: Profile
    profile_id: int = 0

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fighter = present(fight, self.fighter)
        had, has = fighter.profile.start.items, self.profile.start.items
        counts = {
            key: has.get(key, 0) + fighter.items.get(key, 0) - had.get(key, 0) for key in has | fighter.items
        }
        fighter.items = {key: count for key, count in counts.items() if count > 0}
        fighter.profile_id = self.profile_id
        system.refit(fighter, self.profile)
        extra_turns.drop_surplus(fight.state)
        fight.tell(events.Refreshed(fighter.id))


class FollowSheet(Refresh, frozen=True):
    """A `Refresh` from a sheet that the combat will write to: each gauge moves as the sheet's has.

    `profile` starts from the sheet's new gauges, so that the end counts no change twice. The health of a
    fighter that fell in this combat stays as it is.
    """

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fighter = present(fight, self.fighter)
        was, now = fighter.profile.start.gauges, self.profile.start.gauges
        health = system.gauges(fighter)[0].key
        fell_here = fighter.hp <= 0 < was[health]
        super().run(system, fight)
        for gauge in system.gauges(fighter):
            if gauge.key in now and not (fell_here and gauge.key == health):
                # What a lower maximum took off the sheet is no wound.
                moved = now[gauge.key] - min(was[gauge.key], gauge.maximum)
                if (value := gauge.within(gauge.value + moved)) != gauge.value:
                    SetGauge(fighter.id, gauge.key, value).run(system, fight)


class SetVeil(Command, frozen=True):
    kind = "adjust"
    fighter: int
    veiled: bool

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        present(fight, self.fighter).veiled = self.veiled
        fight.tell(events.VeilSet(self.fighter, self.veiled))


class SetSide(Command, frozen=True):
    kind = "adjust"
    fighter: int
    side: str

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        present(fight, self.fighter).side = self.side
        fight.tell(events.SideSet(self.fighter, self.side))


class Rename(Command, frozen=True):
    kind = "adjust"
    fighter: int
    name: str

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fighter = present(fight, self.fighter)
        fight.tell(events.Renamed(fighter.id, fighter.name, self.name))
        fighter.former_names = tuple(name for name in fighter.names if name != self.name)
        fighter.name = self.name


class SetGauge(Command, frozen=True):
    kind = "adjust"
    fighter: int
    gauge: str
    value: int

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fighter = present(fight, self.fighter)
        gauge = next((gauge for gauge in system.gauges(fighter) if gauge.key == self.gauge), None)
        if gauge is None or not gauge.minimum <= self.value <= gauge.maximum:
            raise RefusedError("out_of_bounds")
        fight.tell(events.GaugeSet(fighter.id, gauge.key, gauge.value, self.value))
        system.set_gauge(fight, fighter, gauge.key, self.value)


class BeginPhase(Command, frozen=True):
    """By the GM's hand, whatever its own condition."""

    kind = "phase"
    phase: int

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        phase = next((one for one in fight.script if one.id == self.phase), None)
        if not phase or not phases.is_ready(fight.state, phase):
            raise RefusedError("phase_not_ready")
        if fight.state.turn:
            raise RefusedError("question_pending")
        phases.begin(system, fight, phase)


class RollDice(Command, frozen=True):
    kind = "roll"
    dice: Dice
    reason: str = ""

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fight.tell(events.Rolled(fight.roll(self.dice, "free"), self.reason))


class RollFormula(Command, frozen=True):
    """`formula` has been `free_rolls.checked`. If it fails, the log shows its dice: none is rolled unseen."""

    kind = "roll"
    formula: str
    reason: str = ""

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        result = free_rolls.rolled(self.formula, lambda dice: fight.roll(dice, "free"))
        fight.tell(events.FormulaRolled(self.formula, result, self.reason))


class Narrate(Command, frozen=True):
    kind = "narrate"
    text: str
    styled: bool = False

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fight.tell(events.Narrated(self.text, self.styled))


class End(Command, frozen=True):
    kind = "end"
    rewards: tuple[events.Rewarded, ...] = ()
    beaten: tuple[int, ...] = ()

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        state = fight.state
        if state.terms:
            fight.events += [events.WornDown(side, state.terms.ends_at) for side in state.worn_down()]
        sides = state.standing_sides()
        fight.tell(events.Ended(sides.pop() if len(sides) == 1 else ""))
        state.turn = state.question = None
        state.queue, state.ended = [], True
        system.finish(fight, self.beaten)
        fight.events += self.rewards
