"""The shipped names of the kinds, rarities and gear (P12 to P15), and the starter consumables (P22)."""

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.profile import Item

KIND_NAMES = {
    "one_handed": "Armes à une main et de pugilat",
    "two_handed": "Armes à deux mains",
    "fast_ranged": "Armes de distance rapides",
    "slow_ranged": "Armes de distance lentes",
    "staff": "Bâtons magiques",
    "general_grimoire": "Grimoires généraux",
    "school_grimoire": "Grimoires spécialisés",
    "trophy": "Trophées",
    "buckler": "Targes et rondaches",
    "pavise": "Pavois",
    "heavy": "Armures lourdes",
    "medium": "Armures intermédiaires",
    "light": "Armures légères",
    "clothes": "Sans armure",
}

RARITIES = ("assez commune", "assez rare", "rare", "exotique", "élevée", "légendaire", "quasi-divine")

CLOTHES = "vetements"
"""P4: what a new sheet wears."""

GEAR = {
    "one_handed": {
        "dague": "Dague",
        "epee-courte": "Épée courte",
        "epee-longue": "Épée longue",
        "epee-batarde": "Épée bâtarde",
        "sceptre": "Sceptre",
        "masse-a-une-main": "Masse à une main",
        "morgenstern": "Morgenstern",
        "fleau": "Fléau",
        "marteau-a-une-main": "Marteau à une main",
        "hache-a-une-main": "Hache à une main",
        "wakizashi": "Wakizashi",
        "ninjato": "Ninjatō",
        "cimeterre": "Cimeterre",
        "rapiere": "Rapière",
        "sabre": "Sabre",
        "gourdin": "Gourdin",
        "griffes": "Griffes",
    },
    "two_handed": {
        "hallebarde": "Hallebarde",
        "guisarme": "Guisarme",
        "katana": "Katana",
        "lame-a-deux-mains": "Lame à deux mains",
        "hache-a-deux-mains": "Hache à deux mains",
        "marteau-a-deux-mains": "Marteau à deux mains",
        "faux-de-combat": "Faux de combat",
        "baton-de-combat": "Bâton de combat",
    },
    "fast_ranged": {"arc-court": "Arc court", "pistolet": "Pistolet", "fronde": "Fronde"},
    "slow_ranged": {"arc-long": "Arc long", "fusil": "Fusil", "arbalete": "Arbalète"},
    "general_grimoire": {"grimoire-general": "Grimoire général", "parchemin-general": "Parchemin général"},
    "trophy": {
        "croc-de-loup": "Croc de loup",
        "corne-de-minotaure": "Corne de minotaure",
        "ecaille-de-dragon": "Écaille de dragon",
        "plume-de-phenix": "Plume de phénix",
    },
    "buckler": {"targe": "Targe", "rondache": "Rondache"},
    "pavise": {"pavois": "Pavois"},
    "heavy": {"armure-lourde": "Armure lourde"},
    "medium": {"armure-intermediaire": "Armure intermédiaire"},
    "light": {"armure-legere": "Armure légère"},
    "clothes": {"vetements": "Vêtements"},
}
SCHOOL_GEAR = {
    "baton": ("staff", "Bâton"),
    "grimoire": ("school_grimoire", "Grimoire"),
    "parchemin": ("school_grimoire", "Parchemin"),
}
"""There is one of each for every school: "Bâton de feu" is `baton-feu`."""
TROPHY_SPELLS = {"ecaille-de-dragon": "pluie-de-feu", "plume-de-phenix": "reanimation"}

CONSUMABLES = {
    "potion": Item(name="Potion", heal=Dice.fixed(30)),
    "grande-potion": Item(name="Grande potion", heal=Dice.fixed(80)),
    "ether": Item(name="Éther", mp=Dice.fixed(20)),
    "elixir": Item(name="Élixir", heal=Dice.fixed(100), mp=Dice.fixed(50)),
    "sels-de-vie": Item(name="Sels de vie", revive=25),
    "antidote": Item(name="Antidote", cures=("poison", "venom")),
    "collyre": Item(name="Collyre", cures=("blind",)),
    "miel": Item(name="Miel", cures=("silence",)),
    "eau-benite": Item(name="Eau bénite", cures=("zombie", "doom", "trouble")),
    "huile-de-basilic": Item(name="Huile de basilic", cures=("stone", "petrifying")),
    "tisane": Item(name="Tisane", cures=("sleep", "drowsy", "confusion", "berserk")),
}
