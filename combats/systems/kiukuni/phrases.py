"""How players word Kiùkuni actions in their posts: "Estoc → Loup A en visant la tête, puis se repose"."""

from collections.abc import Sequence

from msgspec.structs import replace

from rpgcombat.rules.kiukuni.actions import ATTACKS
from rpgcombat.rules.kiukuni.state import Action, Fighter, State
from rpgcombat.rules.kiukuni.system import SYSTEM

from ...forum.reading.phrasebook import COMMON_VERBS, GIVE_TO_USE, Aside, Entry, Kind, Phrasebook, Verb

VERBS = (
    Verb("se repose, repos, reprend son souffle, récupère", "rests, catches his breath", ("rest",)),
    Verb("protège, couvre, défend, garde, protection", "guards, protects, covers, shields", ("guard",)),
    Verb(
        "immobilise, immobilisation, maîtrise, entrave, ceinture, retient, retiens, agrippe",
        "restrains, grapples, pins",
        ("restrain",),
    ),
    GIVE_TO_USE,
)

# K15. Any other part is read between quotation marks.
_PARTS = {
    "la tête": "head",
    "la gorge": "throat",
    "le cou": "neck",
    "les yeux": "eyes",
    "l'œil": "eye",
    "le cœur": "heart",
    "le torse": "chest",
    "le ventre": "belly",
    "le dos": "back",
    "le bras": "arm",
    "la main": "hand",
    "la jambe": "leg",
    "les jambes": "legs",
    "le genou": "knee",
    "la patte": "paw",
    "les pattes": "paws",
    "l'aile": "wing",
    "la queue": "tail",
}


def _aiming(french: str, english: str) -> tuple[Aside, ...]:
    """Each language's words give the part in that language."""
    in_french = f"en visant {french}, vise {french}, visant {french}"
    in_english = f"aiming at the {english}, aiming for the {english}, aims at the {english}"
    part = french.replace("'", " ").split()[-1]
    # "À la gorge" may be only the story, and aiming has its price.
    at = f"à {french}".replace("à les ", "aux ").replace("à le ", "au ") + f", dans {french}"
    in_the = f"in the {english}, to the {english}, at the {english}"
    return (
        Aside(at, at, "part", ATTACKS, value=part, sure=False),
        Aside(in_the, in_the, "part", ATTACKS, value=english, sure=False),
        Aside(in_french, in_french, "part", ATTACKS, value=part),
        Aside(in_english, in_english, "part", ATTACKS, value=english),
    )


class KiukuniPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM
    kinds = {**Phrasebook.kinds, "support": Kind.SPELL}
    verbs = (*COMMON_VERBS, *VERBS)
    asides = (
        Aside("en visant, visant, vise", "aiming at, aiming for", "part", ATTACKS),
        Aside("car, parce que", "because", "text", ATTACKS),
        *(aside for french, english in _PARTS.items() for aside in _aiming(french, english)),
    )

    def entry(self, fighter: Fighter, action: Action) -> Entry:
        if action.strike:
            return Entry(action, action.strike)
        if spell := fighter.profile.spells.get(action.spell):
            return Entry(action, spell.name, heals=bool(spell.heal))
        if item := fighter.profile.items.get(action.item):
            return Entry(action, item.name, heals=bool(item.heal))
        return super().entry(fighter, action)

    def plain_attack(self, entries: Sequence[Entry]) -> list[Entry]:
        """With no way to strike, the rules take the weapon's first."""
        return [Entry(Action(do="attack"))]

    def wielded(self, state: State, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [fighter.profile.weapon.name]

    def for_scenario(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> list[Action]:
        return [replace(action, do="cast") if action.do == "support" else action for action in actions]

    def complement(self, fighter: Fighter, action: Action) -> str:
        return f"({action.strike})" if action.strike else super().complement(fighter, action)
