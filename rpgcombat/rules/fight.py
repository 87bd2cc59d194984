"""A state being worked on, with the dice to roll and the events so far."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from .dice import Dice, Roll
from .events import Attempted, Event, Retargeted
from .refusals import Refusal
from .rollers import GM, Roller
from .script import Script
from .state import F, Fighter, Question, State

S_co = TypeVar("S_co", bound=State[Any], covariant=True)


class Fight(Generic[S_co]):
    __slots__ = ("actor", "events", "explains", "kept", "roller", "script", "state", "tell")

    def __init__(self, state: S_co, roller: Roller, *, explains: bool = True, script: Script = ()) -> None:
        self.state = state
        self.script = script
        self.explains = explains
        """False if nobody will read the events, which may then be left out."""
        self.kept: Any = None
        """Whatever a system keeps for as long as this object, to go faster."""
        self.roller = roller
        self.events: list[Event] = []
        self.tell = self.events.append
        self.actor = GM
        """Whose rolls these are: part of each sealed die's address."""

    def roll(self, dice: Dice, purpose: str, receiver: Fighter | None = None) -> Roll:
        """Name the `receiver` only for its own rolls (armour, defences, afflictions).

        A roll to hit has none, so that undoing and aiming elsewhere does not buy a new one.
        A `purpose` such as `blow:damage` is `blow` in a sealed address, and `damage` in a scenario's dice.
        """
        if not dice.count:
            return Roll(0, (), dice.bonus)
        receiver_id = receiver.id if receiver else GM
        faces = self.roller.faces(self.state, self.actor, purpose, receiver_id, dice.count, dice.sides)
        return Roll(dice.sides, faces, dice.bonus)

    def draw(self, candidates: Sequence[F]) -> tuple[F, Roll | None]:
        """C3: one of the candidates, and the die that picked it if there were several."""
        if len(candidates) == 1:
            return candidates[0], None
        roll = self.roll(Dice(1, len(candidates)), "target")
        return candidates[roll.total - 1], roll

    def ask_ruling(self, actor: Fighter, text: str) -> None:
        """Stop the round until the GM has settled a free-form action."""
        self.tell(Attempted(actor.id, text))
        self.state.question = Question(kind="ruling", fighter=actor.id, text=text)

    def aim(self, actor: F, target_id: int, *, retarget: bool) -> F | Refusal:
        """C4 and C5: whom an attack or a hostile spell reaches, now that it is played."""
        if target_id > len(self.state.fighters):
            return Refusal("no_such_fighter")
        target: F = self.state.fighters[(target_id or actor.id) - 1]
        if target is actor:
            return Refusal("self_target")
        if target.stands:
            return target
        if retarget and target.side != actor.side:
            other: F
            for other in self.state.fighters:
                if other.side == target.side and other.stands:
                    self.tell(Retargeted(actor.id, target.id, other.id, target.fled))
                    return other
        return Refusal("target_down")


AnyFight = Fight[State[Fighter]]
"""A fight in whichever system, as shared code sees it."""
