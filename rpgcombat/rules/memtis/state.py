"""What moves in a Memtis combat."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, convert

from .. import fight, state
from ..dice import Dice
from .profile import BARE_HANDS, Effect, Item, Profile, Weapon

DEATH = -5
"""M13: the HP at or under which a fighter is dead."""


class Options(state.Options, frozen=True, kw_only=True):
    parry_percent: Annotated[int, Meta(ge=0, le=100)] = 80


class Borne(Struct):
    """A state on a fighter. It has its own definition, since the bearer's profile may not hold it."""

    key: str
    effect: Effect
    rounds: int
    """How many more times it will work. At 0 its modifiers still count, until the next round opens."""


class Fighter(state.Fighter, kw_only=True):
    profile: Profile
    actions: int
    """The action points left in this round."""
    position: int = 0
    weapon: str = ""
    states: list[Borne] = []
    """In the order they were put on (M4)."""
    gifts: dict[str, Item] = {}
    """The definitions of the items that it holds and that its profile may lack."""

    @property
    def status(self) -> str:
        return "standing" if self.hp > 0 else "dead" if self.dead else "unconscious"

    @property
    def stands(self) -> bool:
        return self.hp > 0 and not self.removed

    @property
    def dying(self) -> bool:
        return DEATH < self.hp < 0

    @property
    def dead(self) -> bool:
        return self.hp <= DEATH

    @property
    def in_hand(self) -> Weapon:
        return self.profile.weapons.get(self.weapon, BARE_HANDS)

    def item(self, key: str) -> Item:
        return self.profile.items.get(key) or self.gifts[key]

    def borne(self, key: str) -> Borne | None:
        return next((borne for borne in self.states if borne.key == key), None)


class Action(state.Action, frozen=True, kw_only=True):
    """`do` is `move`, `attack`, `cast`, `use`, `give`, `switch`, `aid`, `wait` or `free`.

    A move with a `target` is a step towards that fighter, wherever it stands by then, and needs no `to`.
    """

    to: int | None = None
    weapon: str = ""
    finish: bool = False


class Defence(Struct, frozen=True):
    """M9: an answer to a blow. `by` is the ally who would `protect`."""

    kind: Literal["dodge", "parry", "protect", "spell", "none"]
    spell: str = ""
    by: int = 0

    @property
    def key(self) -> str:
        """Its `Choice.key`: `dodge`, `parry`, `none`, `spell:KEY` or `protect:ID`."""
        detail = self.spell or self.by
        return f"{self.kind}:{detail}" if detail else self.kind

    @classmethod
    def from_key(cls, key: str) -> "Defence":
        kind, _, detail = key.partition(":")
        fields = {"by": int(detail)} if kind == "protect" else {"spell": detail}
        return convert({"kind": kind, **fields}, cls)


class Answered(Action, frozen=True, kw_only=True):
    """A scenario's action, with the target's answer. No declaration has one: the attacker would choose it."""

    defence: Defence


class Blow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an attack or a spell brings its target: all of it, so that it outlives a refreshed profile."""

    actor: int
    target: int
    name: str = ""
    """The weapon's or the spell's; nothing for bare hands."""
    spell: str = ""
    physical: Dice | None = None
    magic: Dice | None = None
    heal: Dice | None = None
    state: str = ""
    effect: Effect | None = None

    @property
    def damages(self) -> bool:
        return self.physical is not None or self.magic is not None


class Question(state.Question, frozen=True, kw_only=True):
    """M11: `defence` asks `fighter` how it meets the `blow`."""

    blow: Blow | None = None


class Turn(state.Turn, kw_only=True):
    actions: list[Action] = []
    """Those still to be played."""


class State(state.State[Fighter], kw_only=True):
    options: Options = Options()
    turn: Turn | None = None
    question: Question | None = None


Fight = fight.Fight[State]
