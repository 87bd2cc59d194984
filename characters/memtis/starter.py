"""The starter bestiary and the sample party.

The source gives its warrior's Strength, mastery and actions, and its wolves' level, Agility and armour.
Every other figure is a starter value.
"""

from msgspec import Struct

from equipment.memtis.items import MemtisFamily, MemtisItem
from equipment.memtis.labels import CHARACTERISTICS
from equipment.memtis.spells import MemtisSpell

from ..models.character import Character
from ..models.possessions import equip
from .models import MemtisSheet


class Starter(Struct, frozen=True, kw_only=True):
    """A shipped sheet, which names catalogue rows by key."""

    name: str
    level: int
    hp: int
    characteristics: tuple[int, int, int, int, int]
    """Strength, Agility, Constitution, Magic and Mental."""
    columns: dict[str, int] = {}
    natural: tuple[str, str] = ("", "")
    """The name and dice of a monster's attack."""
    masteries: dict[str, int] = {}
    worn: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()
    bag: dict[str, int] = {}

    def fill(self, character: Character) -> None:
        sheet = MemtisSheet.objects.create(
            character=character,
            level=self.level,
            hp=self.hp,
            max_hp=self.hp,
            natural_name=self.natural[0],
            natural_dice=self.natural[1],
            **dict(zip(CHARACTERISTICS, self.characteristics, strict=True)),
            **self.columns,
        )
        sheet.spells.add(*MemtisSpell.objects.filter(key__in=self.spells))
        for key, bonus in self.masteries.items():
            sheet.masteries.create(family=MemtisFamily.objects.get(key=key), bonus=bonus)
        equip(sheet, MemtisItem.objects.all(), self.worn, self.bag)


BESTIARY = {
    "rat-des-cavernes": Starter(
        name="Rat des cavernes",
        level=1,
        hp=6,
        characteristics=(7, 8, 3, 0, 2),
        columns={"actions": 2},
        natural=("Morsure", "1d4"),
    ),
    "gobelin-archer": Starter(
        name="Gobelin archer",
        level=3,
        hp=11,
        characteristics=(7, 9, 4, 0, 4),
        masteries={"arcs": 15},
        worn=("arc",),
        bag={"dague": 1},
    ),
    "vipere-geante": Starter(
        name="Vipère géante",
        level=5,
        hp=12,
        characteristics=(9, 11, 4, 0, 3),
        natural=("Crochets", "1d3"),
        spells=("morsure-venimeuse",),
    ),
    "pillard": Starter(
        name="Pillard",
        level=6,
        hp=20,
        characteristics=(9, 6, 8, 0, 5),
        masteries={"haches": 10},
        worn=("hache", "armure-de-cuir"),
        bag={"potion-de-soins": 1},
    ),
    "loup": Starter(
        name="Loup",
        level=8,
        hp=13,
        characteristics=(10, 9, 6, 0, 4),
        columns={"passive_armour": 1, "passive_physical_precision": 10},
        natural=("Crocs", "1d6"),
    ),
    "chaman-orque": Starter(
        name="Chaman orque",
        level=9,
        hp=22,
        characteristics=(6, 6, 7, 12, 10),
        worn=("baton", "robe-matelassee"),
        spells=("trait-de-feu", "racines", "mauvais-oeil", "soin", "bouclier-arcanique"),
    ),
    "ogre": Starter(
        name="Ogre",
        level=14,
        hp=55,
        characteristics=(16, 3, 12, 0, 4),
        columns={"passive_armour": 2},
        masteries={"masses": 10},
        worn=("massue",),
        spells=("cri-de-guerre",),
    ),
}

PARTY = {
    "guerrier": Starter(
        name="Guerrier humain",
        level=8,
        hp=28,
        characteristics=(9, 6, 11, 2, 6),
        columns={"actions": 4, "survival": 40, "search": 35},
        masteries={"epees": 15},
        worn=("epee", "armure-de-cuir"),
        bag={"arc": 1, "potion-de-soins": 1},
    ),
    "mage": Starter(
        name="Mage elfe",
        level=8,
        hp=20,
        characteristics=(4, 9, 6, 13, 10),
        columns={"survival": 25, "search": 50},
        worn=("baton", "robe-matelassee"),
        spells=("trait-de-feu", "boule-de-feu", "racines", "soin", "bouclier-arcanique"),
        bag={"potion-de-soins": 1},
    ),
}
FOES = {"loup": 2}
