"""The starter catalogue. The source gives one figure, the sword's 1d6: all the others are starter values."""

from ..installing import add_missing
from ..kinds import Kind
from .items import MemtisFamily, MemtisItem
from .spells import MemtisSpell
from .states import MemtisState

Rows = dict[str, dict[str, object]]

FAMILIES = {
    "epees": "Épées",
    "dagues": "Dagues",
    "haches": "Haches",
    "masses": "Masses",
    "armes-d-hast": "Armes d’hast",
    "batons": "Bâtons",
    "arcs": "Arcs et arbalètes",
}

WEAPONS: Rows = {
    "epee": {"name": "Épée", "dice": "1d6", "family": "epees"},
    "espadon": {"name": "Espadon", "dice": "1d10", "precision": -10, "family": "epees"},
    "dague": {"name": "Dague", "dice": "1d4", "precision": 10, "family": "dagues"},
    "hache": {"name": "Hache", "dice": "1d8", "precision": -5, "family": "haches"},
    "masse": {"name": "Masse", "dice": "1d6+1", "precision": -5, "family": "masses"},
    "massue": {"name": "Massue", "dice": "2d6", "precision": -15, "family": "masses"},
    "lance": {"name": "Lance", "dice": "1d6", "precision": -5, "reach": 1, "family": "armes-d-hast"},
    "baton": {"name": "Bâton", "dice": "1d4", "precision": 5, "family": "batons"},
    "arc": {"name": "Arc", "dice": "1d6", "precision": -5, "reach": 5, "family": "arcs"},
    "arbalete": {"name": "Arbalète", "dice": "1d8", "precision": -10, "reach": 4, "family": "arcs"},
}

ARMOURS: Rows = {
    "robe-matelassee": {"name": "Robe matelassée", "armour": 1},
    "armure-de-cuir": {"name": "Armure de cuir", "armour": 2},
    "cotte-de-mailles": {"name": "Cotte de mailles", "armour": 3},
    "armure-de-plates": {"name": "Armure de plates", "armour": 4},
}

CONSUMABLES: Rows = {
    "herbes-medicinales": {"name": "Herbes médicinales", "heal": "1d4"},
    "potion-de-soins": {"name": "Potion de soins", "heal": "2d4+2"},
    "grande-potion-de-soins": {"name": "Grande potion de soins", "heal": "4d4+4"},
}

STATES: Rows = {
    "poison": {"name": "Poison", "rounds": 3, "damage": "1d3"},
    "brulure": {"name": "Brûlure", "rounds": 2, "damage": "1d4"},
    "regeneration": {"name": "Régénération", "rounds": 3, "heal": "1d4"},
    "entrave": {"name": "Entrave", "rounds": 2, "dodge": -20, "physical_precision": -10},
    "cecite": {"name": "Cécité", "rounds": 1, "physical_precision": -25, "magic_precision": -25},
    "peau-de-pierre": {"name": "Peau de pierre", "rounds": 3, "armour": 2},
    "fureur": {"name": "Fureur", "rounds": 3, "physical_bonus": 2, "parry": -10},
    "malediction": {"name": "Malédiction", "rounds": 10, "resistance": -2, "dodge": -5, "lasting": True},
}

SPELLS: Rows = {
    "trait-de-feu": {"name": "Trait de feu", "magic": "1d6"},
    "boule-de-feu": {"name": "Boule de feu", "actions": 2, "magic": "2d6", "state": "brulure", "reach": 4},
    "lame-ardente": {"name": "Lame ardente", "actions": 2, "physical": "1d6", "magic": "1d6", "reach": 0},
    "morsure-venimeuse": {"name": "Morsure venimeuse", "physical": "1d4", "state": "poison", "reach": 0},
    "racines": {"name": "Racines", "state": "entrave", "reach": 3},
    "mauvais-oeil": {"name": "Mauvais œil", "actions": 2, "state": "malediction"},
    "soin": {"name": "Soin", "actions": 2, "heal": "1d8"},
    "seve-vive": {"name": "Sève vive", "state": "regeneration", "reach": 0},
    "carapace-de-roc": {"name": "Carapace de roc", "state": "peau-de-pierre", "reach": 1},
    "cri-de-guerre": {"name": "Cri de guerre", "state": "fureur", "reach": 0},
    "bouclier-arcanique": {"name": "Bouclier arcanique", "defence": "parry", "bonus": 25},
    "eclat-aveuglant": {
        "name": "Éclat aveuglant",
        "defence": "dodge",
        "bonus": 5,
        "state": "cecite",
        "state_on": "attacker",
    },
}


def install() -> None:
    families = add_missing(MemtisFamily, {key: {"name": name} for key, name in FAMILIES.items()})
    states = add_missing(MemtisState, STATES)
    add_missing(
        MemtisSpell,
        {key: row | {"state": states.get(str(row.get("state", "")))} for key, row in SPELLS.items()},
    )
    items = {
        key: row | {"kind": kind, "family": families.get(str(row.get("family", "")))}
        for kind, rows in ((Kind.WEAPON, WEAPONS), (Kind.ARMOUR, ARMOURS), (Kind.CONSUMABLE, CONSUMABLES))
        for key, row in rows.items()
    }
    add_missing(MemtisItem, items)
