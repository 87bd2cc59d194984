"""The starter spell book (P16). The source lists no spells: these reach every effect and its cure."""

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.profile import Spell

SCHOOLS = {
    "feu": "Feu",
    "glace": "Glace",
    "vent": "Vent",
    "terre": "Terre",
    "ombre": "Ombre",
    "lumiere": "Lumière",
    "esprit": "Esprit",
    "temps": "Temps",
}

DEADLY = ("heat", "doom", "freeze", "ko", "petrifying", "stone", "stop", "venom")
"""P20: they can settle a fight in one cast, so their spells cost dearly and starter bosses are immune."""

SPELLS = {
    "brasier": Spell(name="Brasier", school="feu", cost=8, damage=Dice(3, 6), element="fire"),
    "pluie-de-feu": Spell(
        name="Pluie de feu", school="feu", cost=18, damage=Dice(3, 6), element="fire", area=True
    ),
    "lame-ardente": Spell(
        name="Lame ardente", school="feu", cost=6, damage=Dice(2, 6), element="fire", weapon=True
    ),
    "fournaise": Spell(name="Fournaise", school="feu", cost=35, inflicts=("heat",)),
    "furie": Spell(name="Furie", school="feu", cost=12, inflicts=("berserk",)),
    "pic-de-glace": Spell(name="Pic de glace", school="glace", cost=8, damage=Dice(4, 4), element="ice"),
    "blizzard": Spell(name="Blizzard", school="glace", cost=24, damage=Dice(6, 4), element="ice", area=True),
    "gel": Spell(name="Gel", school="glace", cost=40, inflicts=("freeze",)),
    "boomerang": Spell(name="Boomerang", school="glace", cost=14, inflicts=("reflect",)),
    "rafale": Spell(name="Rafale", school="vent", cost=8, damage=Dice(3, 6), element="wind"),
    "tornade": Spell(name="Tornade", school="vent", cost=18, damage=Dice(3, 6), element="wind", area=True),
    "levitation": Spell(name="Lévitation", school="vent", cost=5, inflicts=("float",)),
    "mutisme": Spell(name="Mutisme", school="vent", cost=12, inflicts=("silence",)),
    "eboulis": Spell(name="Éboulis", school="terre", cost=8, damage=Dice(3, 6), element="earth"),
    "seisme": Spell(name="Séisme", school="terre", cost=18, damage=Dice(3, 6), element="earth", area=True),
    "carapace": Spell(name="Carapace", school="terre", cost=8, inflicts=("protect",)),
    "poison": Spell(name="Poison", school="terre", cost=10, inflicts=("poison",)),
    "toxique": Spell(name="Toxique", school="terre", cost=50, inflicts=("venom",)),
    "petra": Spell(name="Pétra", school="terre", cost=40, inflicts=("petrifying",)),
    "fossile": Spell(name="Fossile", school="terre", cost=80, inflicts=("stone",)),
    "lame-d-ombre": Spell(
        name="Lame d’ombre", school="ombre", cost=6, damage=Dice(2, 6), element="shadow", weapon=True
    ),
    "obscurite": Spell(name="Obscurité", school="ombre", cost=10, inflicts=("blind",)),
    "invisibilite": Spell(name="Invisibilité", school="ombre", cost=16, inflicts=("vanish",)),
    "zombie": Spell(name="Zombie", school="ombre", cost=16, inflicts=("zombie",)),
    "chatiment": Spell(name="Châtiment", school="ombre", cost=45, inflicts=("doom",)),
    "trepas": Spell(name="Trépas", school="ombre", cost=90, inflicts=("ko",)),
    "soin": Spell(name="Soin", school="lumiere", cost=6, heal=Dice(3, 6, 4)),
    "soin-de-groupe": Spell(name="Soin de groupe", school="lumiere", cost=16, heal=Dice(3, 6), area=True),
    "recup": Spell(name="Récup", school="lumiere", cost=10, inflicts=("regen",)),
    "blindage": Spell(name="Blindage", school="lumiere", cost=8, inflicts=("shell",)),
    "reanimation": Spell(name="Réanimation", school="lumiere", cost=25, revive=25),
    "purification": Spell(
        name="Purification", school="lumiere", cost=6, cures=("poison", "venom", "blind", "silence", "mini")
    ),
    "exorcisme": Spell(name="Exorcisme", school="lumiere", cost=12, cures=("zombie", "doom", "trouble")),
    "delivrance": Spell(
        name="Délivrance", school="lumiere", cost=12, cures=("stone", "petrifying", "freeze", "heat", "stop")
    ),
    "morphee": Spell(name="Morphée", school="esprit", cost=16, inflicts=("sleep",)),
    "somni": Spell(name="Somni", school="esprit", cost=5, inflicts=("drowsy",)),
    "folie": Spell(name="Folie", school="esprit", cost=16, inflicts=("confusion",)),
    "embrouilles": Spell(name="Embrouilles", school="esprit", cost=16, inflicts=("trouble",)),
    "minimum": Spell(name="Minimum", school="esprit", cost=14, inflicts=("mini",)),
    "lucidite": Spell(
        name="Lucidité", school="esprit", cost=6, cures=("sleep", "drowsy", "confusion", "berserk")
    ),
    "booster": Spell(name="Booster", school="temps", cost=8, inflicts=("haste",)),
    "stop": Spell(name="Stop", school="temps", cost=40, inflicts=("stop",)),
    "dissipation": Spell(
        name="Dissipation",
        school="temps",
        cost=10,
        cures=("shell", "reflect", "haste", "protect", "vanish", "float", "regen"),
    ),
}
