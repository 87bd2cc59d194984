"""The starter bestiary and the sample party. The source gives no monsters: these figures are ours."""

from msgspec import Struct

from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from equipment.paliers.starter_items import CLOTHES
from equipment.paliers.starter_spells import DEADLY

from ..models.character import Character
from .models import PaliersSheet, Slot


class Piece(Struct, frozen=True):
    item: str
    tier: int = 1
    enchantment: int | None = None
    spells: tuple[str, ...] = ()


class Starter(Struct, frozen=True, kw_only=True):
    """A shipped sheet, which names catalogue rows by key."""

    name: str
    level: int
    hp: int
    mp: int = 0
    school: str = ""
    natural: tuple[str, str] = ("", "")
    """The name and dice of a monster's attack."""
    weapon: Piece | None = None
    off_hand: Piece | None = None
    armour: Piece | None = None
    spells: tuple[str, ...] = ()
    bag: dict[str, int] = {}
    immune: tuple[str, ...] = ()

    def fill(self, character: Character) -> None:
        sheet = PaliersSheet.objects.create(
            character=character,
            level=self.level,
            hp=self.hp,
            max_hp=self.hp,
            mp=self.mp,
            max_mp=self.mp,
            school=PaliersSchool.objects.get(key=self.school) if self.school else None,
            natural_name=self.natural[0],
            natural_dice=self.natural[1],
            immune=list(self.immune),
        )
        if self.spells:
            sheet.spells.add(*PaliersSpell.objects.filter(key__in=self.spells))
        for slot in (Slot.WEAPON, Slot.OFF_HAND, Slot.ARMOUR):
            if piece := getattr(self, slot):
                item = PaliersItem.objects.get(key=piece.item)
                held = sheet.possessions.create(
                    slot=slot, item=item, tier=piece.tier, enchantment_id=piece.enchantment
                )
                if piece.spells:
                    held.spells.add(*PaliersSpell.objects.filter(key__in=piece.spells))
        for key, count in self.bag.items():
            sheet.possessions.create(item=PaliersItem.objects.get(key=key), count=count)


BESTIARY = {
    "rat-geant": Starter(name="Rat géant", level=1, hp=18, natural=("Morsure", "1d6")),
    "gobelin": Starter(
        name="Gobelin", level=2, hp=30, weapon=Piece("dague", 2), armour=Piece("armure-legere")
    ),
    "loup": Starter(name="Loup", level=3, hp=45, natural=("Crocs", "2d6")),
    "bandit": Starter(
        name="Bandit",
        level=3,
        hp=60,
        weapon=Piece("arc-court", 2),
        armour=Piece("armure-legere", 2),
        bag={"potion": 1},
    ),
    "araignee-geante": Starter(
        name="Araignée géante",
        level=4,
        hp=55,
        mp=20,
        natural=("Crochets", "2d6+1"),
        spells=("poison",),
        immune=("poison", "venom"),
    ),
    "squelette": Starter(
        name="Squelette",
        level=4,
        hp=50,
        weapon=Piece("epee-courte", 3),
        off_hand=Piece("rondache"),
        immune=("poison", "venom", "sleep", "drowsy"),
    ),
    "sorciere-des-marais": Starter(
        name="Sorcière des marais",
        level=5,
        hp=80,
        mp=70,
        school="terre",
        weapon=Piece("baton-terre", 3),
        spells=("eboulis", "morphee", "obscurite", "soin"),
    ),
    "louve-alpha": Starter(name="Louve alpha", level=6, hp=160, natural=("Crocs", "4d6"), immune=DEADLY),
    "dragon-rouge": Starter(
        name="Dragon rouge",
        level=12,
        hp=600,
        mp=90,
        school="feu",
        natural=("Griffes", "6d8"),
        armour=Piece("armure-legere", 6),
        spells=("pluie-de-feu", "fournaise"),
        immune=DEADLY,
    ),
}

PARTY = {
    "nightmare": Starter(
        name="Nightmare",
        level=3,
        hp=121,
        mp=60,
        school="ombre",
        weapon=Piece("epee-longue", 3, 1),
        off_hand=Piece("dague", 2),
        armour=Piece("armure-legere", 2),
        spells=("lame-d-ombre", "obscurite"),
        bag={"antidote": 1, "potion": 1},
    ),
    "eleonore": Starter(
        name="Éléonore",
        level=3,
        hp=121,
        mp=60,
        school="feu",
        weapon=Piece("sceptre", 2),
        off_hand=Piece("grimoire-feu", 3, spells=("pluie-de-feu",)),
        armour=Piece(CLOTHES, 2),
        spells=("brasier", "soin", "carapace", "somni"),
        bag={"ether": 2},
    ),
    "brann": Starter(
        name="Brann",
        level=4,
        hp=133,
        mp=66,
        weapon=Piece("hache-a-deux-mains", 3),
        armour=Piece("armure-lourde", 2),
        spells=("furie",),
        bag={"potion": 2},
    ),
    "ysee": Starter(
        name="Ysée",
        level=2,
        hp=110,
        mp=55,
        school="vent",
        weapon=Piece("arc-court", 2),
        armour=Piece(CLOTHES),
        spells=("rafale", "poison"),
        bag={"potion": 1, "sels-de-vie": 1},
    ),
}
FOES = {"louve-alpha": 1, "loup": 2}
