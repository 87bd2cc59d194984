"""What the reader needs from a rule system: its presenter has a `Phrasebook`.

These words are not in the translation catalogue, since both languages are read whatever the page's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, cast

from rpgcombat.rules import flight
from rpgcombat.rules.state import A, Action, F, Fighter, S, State
from rpgcombat.rules.system import System

from .text.words import VOCABULARY


class Kind(Enum):
    """The sorts of action that the reader knows something of, whatever a system calls them."""

    ATTACK = auto()
    SPELL = auto()
    ITEM = auto()
    SWITCH = auto()  # to another weapon
    MOVE = auto()


SUPPLIES = (Kind.SPELL, Kind.ITEM)
"""What a fighter uses on itself, if it helps and no target is named."""


@dataclass(frozen=True, eq=False)
class Wording:
    """Ways to say one thing, between commas. The first of each language is the one that we write."""

    fr: str
    en: str

    def written(self, language: str) -> str:
        return (self.fr if language.startswith("fr") else self.en).split(", ")[0]


@dataclass(frozen=True, eq=False)
class Verb(Wording):
    """Given in the third person of the present: the reader conjugates it."""

    does: tuple[Kind | str, ...]
    """What it means, then what it may mean with a spell's or an item's name. A text is an `Action.do`."""
    sets: Mapping[str, object] = field(default_factory=dict)
    weak: bool = False
    """Stories use it in other senses, so it counts only if little else is said."""
    is_own: bool = False
    """The forum's staff gave it, so it loses any sense that would keep it from being an action."""


@dataclass(frozen=True, eq=False)
class Aside(Wording):
    """Words that set a field of the action: to `value`, or else to what follows in quotation marks."""

    sets: str
    does: tuple[str, ...]
    """The `Action.do` of the actions that have this field."""
    value: str | bool | None = None
    sure: bool = True
    """False if the words may be only a turn of phrase."""


@dataclass(frozen=True)
class Entry:
    """An action without its target, and the name of its spell, item or the like."""

    action: Action
    name: str = ""
    heals: bool = False
    area: bool = False


@dataclass(frozen=True)
class Move:
    """What was said with a verb whose meaning depends on where the fighters stand."""

    verb: Verb
    number: int | None
    times: int
    target: int
    next_target: int


_VERBS = VOCABULARY["verbs"]
ATTACK = Verb(**_VERBS["attack"], does=(Kind.ATTACK, Kind.SPELL))
RUSH = Verb(**_VERBS["rush"], does=(Kind.ATTACK, Kind.SPELL, Kind.ITEM), weak=True)
CAST = Verb(**_VERBS["cast"], does=(Kind.SPELL, Kind.ITEM))
USE = Verb(**_VERBS["use"], does=(Kind.ITEM, Kind.SPELL, Kind.ATTACK))
DRINK = Verb(**_VERBS["drink"], does=(Kind.ITEM,), weak=True)
HEAL = Verb(**_VERBS["heal"], does=(Kind.SPELL, Kind.ITEM))
WAIT = Verb(**_VERBS["wait"], does=("wait",))
PASS = Verb(**_VERBS["pass"], does=("wait",), weak=True)
FREE = Verb(**_VERBS["free"], does=("free",))
FLEE = Verb(**_VERBS["flee"], does=(flight.FLEE,))
COMMON_VERBS = (ATTACK, RUSH, CAST, USE, DRINK, HEAL, WAIT, PASS, FREE, FLEE)
GIVE_TO_USE = Verb(**_VERBS["give_to_use"], does=(Kind.ITEM, Kind.SPELL))
"""Where items do not change hands, to give a potion is to use it on someone."""
NEVER_DEFEND = Wording(
    "aucune défense, pas de défense, défense : aucune, défense : jamais, "
    "ne se défend pas, ne se défend jamais, se défend jamais",
    "no defence, no defense, never defends",
)
ASK_ME = Wording("me demander, demandez-moi, demande-moi", "ask me")


class Phrasebook(Generic[S, F, A]):
    system: System[S, F, A]
    kinds: Mapping[str, Kind] = {"attack": Kind.ATTACK, "cast": Kind.SPELL, "use": Kind.ITEM}
    """By `Action.do`. Any other action needs a verb of the system's own."""
    verbs: tuple[Verb, ...] = (*COMMON_VERBS, GIVE_TO_USE)
    """Of two verbs with the same wording, the later counts."""
    asides: tuple[Aside, ...] = ()
    stances: Mapping[str, Wording] = {}
    fillers: tuple[str, ...] = ()
    """Words of the system's own that change nothing, and so cast no doubt."""

    def kind(self, action: A) -> Kind | str:
        return self.kinds.get(action.do, action.do)

    def plain_attack(self, entries: Sequence[Entry]) -> list[Entry]:
        """What "attaque" means with no name, among a fighter's `entries`."""
        return [entry for entry in entries if self.kind(cast("A", entry.action)) is Kind.ATTACK][:1]

    def entries(self, state: S, fighter: F) -> list[Entry]:
        return [self.entry(fighter, action) for action in self.system.menu(state, fighter)]

    def entry(self, fighter: F, action: A) -> Entry:
        """By default its name is its key. A system looks up the true one, and what the action does."""
        return Entry(action, action.spell or action.item)

    def numbered(self, state: S, action: A, number: int) -> A | None:
        """The action with this as the number that it is declared with, if it takes one."""
        return None

    def wielded(self, state: S, fighter: F, before: Sequence[A]) -> list[str]:
        """The names of what an attack would be made with."""
        return []

    def moves(self, state: S, fighter: F, before: Sequence[A], move: Move) -> list[list[A]]:
        """For a verb that does `Kind.MOVE`: each run of actions that it may stand for."""
        return []

    def step_towards(self, target: int) -> A | None:
        """The move that brings a target closer, if the system has distances."""
        return None

    def points(self, state: S, fighter: F, actions: Sequence[A]) -> tuple[int, int] | None:
        """The action points that these spend and leave, if the system has any."""
        return None

    def verb_for(self, action: A) -> Verb:
        return next((verb for verb in self.verbs if verb.does[0] == self.kind(action)), USE)

    def complement(self, fighter: F, action: A) -> str:
        """What we write between the verb and the target."""
        return self.entry(fighter, action).name

    def for_scenario(self, state: S, fighter: F, actions: Sequence[A]) -> list[A]:
        """The same actions, as a scenario file would have them."""
        return list(actions)


AnyPhrasebook = Phrasebook[State[Fighter], Fighter, Action]
"""Whichever system's phrasebook, as the reader sees it."""
