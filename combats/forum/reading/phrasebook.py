"""What the reader needs from a rule system: each has a `phrases.PHRASEBOOK`.

These words are not in the translation catalogue, since both languages are read whatever the page's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, ClassVar

from rpgcombat.rules.state import Action, State
from rpgcombat.rules.system import AnySystem


@dataclass(frozen=True)
class Wording:
    """Ways to say one thing, between commas. The first of each language is the one that we write."""

    fr: str
    en: str

    @property
    def forms(self) -> list[str]:
        return f"{self.fr}, {self.en}".split(", ")

    def written(self, language: str) -> str:
        return (self.fr if language.startswith("fr") else self.en).split(", ")[0]


@dataclass(frozen=True)
class Verb(Wording):
    does: tuple[str, ...]
    """The kind of action that it means, then those that it may mean with a spell's or an item's name."""
    sets: Mapping[str, Any] = field(default_factory=dict)
    takes_number: bool = False


@dataclass(frozen=True)
class Aside(Wording):
    """Words that set a field of the action: to `value`, or else to what follows in quotation marks."""

    sets: str
    does: tuple[str, ...]
    value: Any = None
    sure: bool = True
    """False if the words may be only a turn of phrase."""


@dataclass(frozen=True)
class Entry:
    """An action without its target, and the name of its spell, item or the like."""

    action: Action
    name: str = ""


ATTACK = Verb(
    "attaque, attaquer, attaques, frappe, frapper, tire, tirer, mord, assaille, s'attaque, m'attaque, atk, "
    "passe à l'attaque, lance une attaque, porte un coup, donne un coup, attaque normale, attaque physique, "
    "attaque simple, attaque de base, atq, tape, cogne",
    "attacks, attack, strikes, strike, shoots, shoot, bites, stabs, slashes, hits",
    ("attack", "cast"),
)
CAST = Verb("lance, lancer, jette, jeter, invoque, incante", "casts, cast, throws", ("cast", "use"))
USE = Verb(
    "utilise, utiliser, emploie, se sert, me sers, fait boire, fais boire, applique, active",
    "uses, use",
    ("use", "cast", "attack"),
)
DRINK = Verb("boit, bois, boire, avale, consomme", "drinks, drink, quaffs", ("use",))
HEAL = Verb("soigne, soigner, se soigne, me soigne, guérit", "heals, heal", ("cast", "use"))
WAIT = Verb(
    "passe son tour, passe mon tour, passer son tour, passer mon tour, passe le tour, passe, attend, "
    "attends, attendre, patiente, ne fait rien, ne fais rien",
    "skips this turn, waits, wait, passes, pass, does nothing, do nothing, skips his turn, skips her turn, "
    "skips their turn, skip my turn, passes his turn, passes her turn, pass my turn",
    ("wait",),
)
FREE = Verb("tente, improvise", "tries, attempts, try", ("free",))
COMMON_VERBS = (ATTACK, CAST, USE, DRINK, HEAL, WAIT, FREE)


class Phrasebook:
    system: ClassVar[AnySystem]
    verbs: ClassVar[tuple[Verb, ...]]
    asides: ClassVar[tuple[Aside, ...]] = ()
    orders: ClassVar[tuple[Wording, ...]] = ()
    """Words for what is set on a page, and never from a post."""

    def entries(self, state: State[Any], fighter: Any) -> list[Entry]:
        return [Entry(action, self.name_in(fighter, action)) for action in self.system.menu(state, fighter)]

    def name_in(self, fighter: Any, action: Any) -> str:
        """The name of what the action uses, if it must be said."""
        owned = fighter.profile.spells.get(action.spell) or fighter.profile.items.get(action.item)
        return str(owned.name if owned else action.spell or action.item)

    def wielded(self, state: State[Any], fighter: Any, before: Sequence[Any]) -> list[str]:
        """The names of what an attack would be made with."""
        return [fighter.profile.weapon.name]

    def spelt_out(
        self,
        state: State[Any],
        fighter: Any,
        before: Sequence[Any],
        verb: Verb,
        number: int | None,
        times: int,
        target: int,
        next_target: int,
    ) -> list[list[Action]] | None:
        """For a verb whose meaning depends on the state: each run of actions that it may stand for."""
        return None

    def points(self, state: State[Any], fighter: Any, actions: Sequence[Any]) -> tuple[int, int] | None:
        """The action points that these spend and leave, if the system has any."""
        return None

    def verb_for(self, action: Any) -> Verb:
        return next(verb for verb in self.verbs if verb.does[0] == action.do)

    def complement(self, fighter: Any, action: Any) -> str:
        """What we write between the verb and the target."""
        return self.name_in(fighter, action)

    def for_scenario(self, state: State[Any], fighter: Any, actions: Sequence[Any]) -> list[Action]:
        """The same actions, as a scenario file would have them."""
        return list(actions)


@cache
def phrasebook_for(system: str) -> Phrasebook:
    phrasebook: Phrasebook = import_module(f"combats.systems.{system}.phrases").PHRASEBOOK
    return phrasebook
