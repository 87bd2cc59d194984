"""Installs the Paliers rows that the database lacks. The figures come from the rules."""

from rpgcombat.rules.paliers.figures import KINDS, TABLES

from ..installing import add_missing, columns_of
from .items import PaliersItem
from .spells import PaliersSchool, PaliersSpell
from .starter_items import CONSUMABLES, GEAR, KIND_NAMES, RARITIES, SCHOOL_GEAR, TROPHY_SPELLS
from .starter_spells import SCHOOLS, SPELLS
from .tables import PaliersEnchantment, PaliersKind, PaliersTier

CAPS = {5: 5, 6: 3, 7: 1}
"""P15."""


def install() -> None:
    kinds = add_missing(
        PaliersKind, {key: {"name": KIND_NAMES[key], **columns_of(KINDS[key])} for key in KINDS}
    )
    tiers = (
        PaliersTier(kind=kinds[key], number=number, **columns_of(tier))
        for key, table in TABLES.items()
        for number, tier in table.items()
    )
    PaliersTier.objects.bulk_create(tiers, ignore_conflicts=True)
    enchantments = (
        PaliersEnchantment(bonus=bonus, rarity=rarity, cap=CAPS.get(bonus))
        for bonus, rarity in enumerate(RARITIES, 1)
    )
    PaliersEnchantment.objects.bulk_create(enchantments, ignore_conflicts=True)
    schools = add_missing(PaliersSchool, {key: {"name": name} for key, name in SCHOOLS.items()})
    spells = add_missing(
        PaliersSpell,
        {key: {**columns_of(spell), "school": schools[spell.school]} for key, spell in SPELLS.items()},
    )
    items = {key: columns_of(item) for key, item in CONSUMABLES.items()}
    for kind, names in GEAR.items():
        items |= {key: {"name": name, "kind": kinds[kind]} for key, name in names.items()}
    for key, spell_key in TROPHY_SPELLS.items():
        items[key]["spell"] = spells[spell_key]
    for stem, (kind, noun) in SCHOOL_GEAR.items():
        for key, school in SCHOOLS.items():
            name = f"{noun} {'d’' if school[0] in 'AEIOU' else 'de '}{school.lower()}"
            items[f"{stem}-{key}"] = {"name": name, "kind": kinds[kind], "school": schools[key]}
    add_missing(PaliersItem, items)
