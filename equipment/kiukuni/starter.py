"""The starter catalogue. The source gives only mail's 11 against slashing: the rest are starter values."""

from ..installing import add_missing
from ..kinds import Kind
from .items import KiukuniItem, KiukuniStrike
from .skills import KiukuniSkill
from .spells import KiukuniSpell

SKILLS = {
    "brawling": "Pugilat",
    "dodge": "Esquive",
    "parry": "Parade",
    "observation": "Observation",
    "epees": "Épées",
    "dagues": "Dagues",
    "haches": "Haches",
    "masses": "Masses et bâtons",
    "armes-d-hast": "Armes d’hast",
    "arcs": "Arcs",
    "magie": "Magie",
}

WEAPONS = {
    # Name, skill, kilograms, armour piercing.
    "dague": ("Dague", "dagues", "0.4", 2),
    "epee-courte": ("Épée courte", "epees", "0.9", 0),
    "epee-longue": ("Épée longue", "epees", "1.5", 1),
    "hache": ("Hache", "haches", "2", 1),
    "masse": ("Masse", "masses", "2", 0),
    "marteau-de-guerre": ("Marteau de guerre", "masses", "3", 2),
    "baton": ("Bâton", "masses", "0.8", 0),
    "lance": ("Lance", "armes-d-hast", "1.8", 1),
    "hallebarde": ("Hallebarde", "armes-d-hast", "3.5", 2),
    "arc": ("Arc", "arcs", "0.8", 1),
}

STRIKES = {
    "dague": [("Estoc", "piercing", "1d6+2"), ("Entaille", "slashing", "1d6+1")],
    "epee-courte": [("Taille", "slashing", "2d4+1"), ("Estoc", "piercing", "1d8+1")],
    "epee-longue": [
        ("Taille", "slashing", "2d6+2"),
        ("Estoc", "piercing", "2d6"),
        ("Pommeau", "blunt", "1d6"),
    ],
    "hache": [("Taille", "slashing", "2d8+2"), ("Revers", "blunt", "1d8")],
    "masse": [("Frappe", "blunt", "2d6+1")],
    "marteau-de-guerre": [("Frappe", "blunt", "2d8+1"), ("Bec", "piercing", "2d6+1")],
    "baton": [("Frappe", "blunt", "1d6")],
    "lance": [("Estoc", "piercing", "2d6+1"), ("Hampe", "blunt", "1d6")],
    "hallebarde": [("Taille", "slashing", "3d6+2"), ("Pic", "piercing", "2d8+1"), ("Hampe", "blunt", "1d8")],
    "arc": [("Tir", "piercing", "2d4+1")],
}

ARMOUR_COLUMNS = ("name", "weight", "slashing", "piercing", "blunt", "magic", "pierce_guard")
ARMOURS = {
    "robe-de-mage": ("Robe de mage", "1", 1, 0, 1, 3, 0),
    "gambison": ("Gambison", "2", 3, 1, 3, 0, 0),
    "armure-de-cuir": ("Armure de cuir", "2.5", 4, 2, 2, 0, 0),
    "cotte-de-mailles": ("Cotte de mailles", "5", 11, 8, 2, 0, 1),
    "armure-de-plates": ("Armure de plates", "14", 14, 11, 6, 0, 2),
    # A monster's hide weighs nothing.
    "fourrure": ("Fourrure (monstre)", "0", 2, 1, 2, 0, 0),
    "ossements": ("Ossements (monstre)", "0", 4, 7, 0, 0, 0),
    "ecailles": ("Écailles (monstre)", "0", 8, 6, 5, 4, 1),
}

SHIELDS = {"rondache": ("Rondache", "1.5"), "ecu": ("Écu", "3.5")}
EXTRAS = {"cape": ("Cape", "0.8"), "carquois": ("Carquois", "0.6"), "lanterne": ("Lanterne", "1")}

CONSUMABLES = {
    "bandages": {"name": "Bandages", "heal": "1d6"},
    "potion-de-soins": {"name": "Potion de soins", "heal": "2d6+2"},
    "tonique": {"name": "Tonique", "energy": "2d4+2"},
    "elixir": {"name": "Élixir", "heal": "2d6", "energy": "2d4"},
}

SPELLS = {
    "etincelle": {"name": "Étincelle", "cost": 1, "damage": "1d4"},
    "trait-de-givre": {"name": "Trait de givre", "cost": 3, "damage": "2d4+1"},
    "boule-de-feu": {"name": "Boule de feu", "cost": 6, "damage": "3d6"},
    "foudre": {"name": "Foudre", "cost": 9, "damage": "4d6+1"},
    "souffle-ardent": {"name": "Souffle ardent", "cost": 12, "damage": "5d6"},
}


def install() -> None:
    skills = add_missing(KiukuniSkill, {key: {"name": name} for key, name in SKILLS.items()})
    add_missing(KiukuniSpell, {key: {**row, "skill": skills["magie"]} for key, row in SPELLS.items()})
    items = add_missing(KiukuniItem, _items(skills))
    # The admin leaves no weapon without a way to strike, so one that has none is new.
    armed = set(KiukuniStrike.objects.values_list("weapon__key", flat=True))
    KiukuniStrike.objects.bulk_create(
        KiukuniStrike(weapon=items[key], name=name, type=damage_type, dice=dice)
        for key, strikes in STRIKES.items()
        if key not in armed
        for name, damage_type, dice in strikes
    )


def _items(skills: dict[str, KiukuniSkill]) -> dict[str, dict[str, object]]:
    items: dict[str, dict[str, object]] = {
        key: {"kind": Kind.WEAPON, "name": name, "skill": skills[skill], "weight": weight, "pierce": pierce}
        for key, (name, skill, weight, pierce) in WEAPONS.items()
    }
    for key, row in ARMOURS.items():
        items[key] = {"kind": Kind.ARMOUR, **dict(zip(ARMOUR_COLUMNS, row, strict=True))}
    for kind, rows in ((Kind.SHIELD, SHIELDS), (Kind.EXTRA, EXTRAS)):
        items |= {key: {"kind": kind, "name": name, "weight": weight} for key, (name, weight) in rows.items()}
    return items | {key: {"kind": Kind.CONSUMABLE, **row} for key, row in CONSUMABLES.items()}
