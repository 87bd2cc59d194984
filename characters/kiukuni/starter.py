"""The starter bestiary and the sample party.

The source gives its warrior's Strength, Agility and 8 kg of gear (K1). Every other figure is a starter value.
"""

from msgspec import Struct

from equipment.kiukuni.items import KiukuniItem
from equipment.kiukuni.skills import KiukuniSkill
from equipment.kiukuni.spells import KiukuniSpell

from ..models.character import Character
from ..models.possessions import equip
from .models import KiukuniSheet


class Starter(Struct, frozen=True, kw_only=True):
    """A shipped sheet, which names catalogue rows by key."""

    name: str
    level: int
    hp: int
    energy: int
    strength: int
    agility: int
    composure: int = 0
    colossal: bool = False
    natural: tuple[str, str, str] = ("", "", "blunt")
    """The name, dice and damage type of a monster's attack."""
    skills: dict[str, int] = {}
    criticals: dict[str, int] = {}
    worn: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()
    bag: dict[str, int] = {}

    def fill(self, character: Character) -> None:
        sheet = KiukuniSheet.objects.create(
            character=character,
            level=self.level,
            hp=self.hp,
            max_hp=self.hp,
            energy=self.energy,
            max_energy=self.energy,
            strength=self.strength,
            agility=self.agility,
            composure=self.composure,
            colossal=self.colossal,
            natural_name=self.natural[0],
            natural_dice=self.natural[1],
            natural_type=self.natural[2],
        )
        sheet.spells.add(*KiukuniSpell.objects.filter(key__in=self.spells))
        for key, value in self.skills.items():
            skill = KiukuniSkill.objects.get(key=key)
            sheet.ratings.create(skill=skill, value=value, critical_bonus=self.criticals.get(key, 0))
        equip(sheet, KiukuniItem.objects.all(), self.worn, self.bag)


BESTIARY = {
    "kobold": Starter(
        name="Kobold",
        level=1,
        hp=10,
        energy=8,
        strength=2,
        agility=6,
        skills={"dodge": 10, "observation": 10},
        worn=("dague",),
    ),
    "molosse": Starter(
        name="Molosse",
        level=2,
        hp=12,
        energy=10,
        strength=4,
        agility=5,
        natural=("Crocs", "2d4", "piercing"),
        skills={"dodge": 10, "observation": 20},
        worn=("fourrure",),
    ),
    "brigand": Starter(
        name="Brigand",
        level=3,
        hp=17,
        energy=12,
        strength=5,
        agility=4,
        composure=1,
        skills={"masses": 5, "dodge": 5},
        worn=("masse", "gambison"),
    ),
    "garde-squelette": Starter(
        name="Garde squelette",
        level=3,
        hp=18,
        energy=20,
        strength=4,
        agility=3,
        composure=5,
        skills={"armes-d-hast": 5, "parry": 10},
        worn=("lance", "ossements", "rondache"),
    ),
    "cultiste": Starter(
        name="Cultiste",
        level=4,
        hp=18,
        energy=20,
        strength=3,
        agility=4,
        composure=3,
        skills={"magie": 10, "dodge": 5},
        worn=("dague", "robe-de-mage"),
        spells=("trait-de-givre", "boule-de-feu"),
    ),
    "chevalier-noir": Starter(
        name="Chevalier noir",
        level=7,
        hp=36,
        energy=20,
        strength=9,
        agility=4,
        composure=4,
        skills={"epees": 20, "parry": 15},
        criticals={"epees": 2, "parry": 4},
        worn=("epee-longue", "armure-de-plates", "ecu"),
    ),
    "drake-ancien": Starter(
        name="Drake ancien",
        level=12,
        hp=110,
        energy=30,
        strength=12,
        agility=3,
        composure=6,
        colossal=True,
        natural=("Griffes", "4d6", "slashing"),
        skills={"brawling": 10, "observation": 15},
        worn=("ecailles",),
        spells=("souffle-ardent",),
    ),
}

PARTY = {
    "harald": Starter(
        name="Harald",
        level=3,
        hp=30,
        energy=16,
        strength=6,
        agility=3,
        composure=3,
        skills={"epees": 15, "parry": 15, "brawling": 10},
        criticals={"epees": 1, "parry": 3},
        worn=("epee-longue", "cotte-de-mailles", "rondache"),
        bag={"potion-de-soins": 1},
    ),
    "naia": Starter(
        name="Naïa",
        level=3,
        hp=22,
        energy=12,
        strength=6,
        agility=8,
        composure=2,
        skills={"dagues": 15, "dodge": 20, "observation": 15},
        criticals={"dagues": 2},
        worn=("dague", "armure-de-cuir"),
        bag={"bandages": 2},
    ),
    "oswin": Starter(
        name="Oswin",
        level=3,
        hp=20,
        energy=20,
        strength=3,
        agility=5,
        composure=4,
        skills={"magie": 15, "dodge": 10, "observation": 5},
        worn=("baton", "robe-de-mage", "cape"),
        spells=("etincelle", "trait-de-givre", "boule-de-feu"),
        bag={"tonique": 1},
    ),
}
FOES = {"brigand": 2, "molosse": 1}
