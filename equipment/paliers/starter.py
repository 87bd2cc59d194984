"""Installs the Paliers rows that the database lacks. The figures come from the rules."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.figures import KINDS, TABLES

from ..installing import add_missing
from .items import PaliersItem
from .spells import PaliersSchool, PaliersSpell
from .starter_items import CONSUMABLES, GEAR, KIND_NAMES, RARITIES, SCHOOL_GEAR, TROPHY_SPELLS
from .starter_spells import SCHOOLS, SPELLS
from .tables import PaliersEnchantment, PaliersKind, PaliersTier


def install() -> None:
    kinds = add_missing(
        PaliersKind, {key: {"name": KIND_NAMES[key], **_columns(KINDS[key])} for key in KINDS}
    )
    tiers = (
        PaliersTier(kind=kinds[key], number=number, **_columns(tier))
        for key, table in TABLES.items()
        for number, tier in table.items()
    )
    PaliersTier.objects.bulk_create(tiers, ignore_conflicts=True)
    enchantments = (
        PaliersEnchantment(bonus=bonus, rarity=rarity) for bonus, rarity in enumerate(RARITIES, 1)
    )
    PaliersEnchantment.objects.bulk_create(enchantments, ignore_conflicts=True)
    schools = add_missing(PaliersSchool, {key: {"name": name} for key, name in SCHOOLS.items()})
    spells = add_missing(
        PaliersSpell,
        {key: {**_columns(spell), "school": schools[spell.school]} for key, spell in SPELLS.items()},
    )
    items = {key: _columns(item) for key, item in CONSUMABLES.items()}
    for kind, names in GEAR.items():
        items |= {key: {"name": name, "kind": kinds[kind]} for key, name in names.items()}
    for key, spell_key in TROPHY_SPELLS.items():
        items[key]["spell"] = spells[spell_key]
    for stem, (kind, noun) in SCHOOL_GEAR.items():
        for key, school in SCHOOLS.items():
            name = f"{noun} {'d’' if school[0] in 'AEIOU' else 'de '}{school.lower()}"
            items[f"{stem}-{key}"] = {"name": name, "kind": kinds[kind], "school": schools[key]}
    add_missing(PaliersItem, items)


def _columns(rule: Struct) -> dict[str, Any]:
    """The columns bear the names of the rules' fields."""
    return {
        name: str(value) if isinstance(value, Dice) else list(value) if isinstance(value, tuple) else value
        for name, value in asdict(rule).items()
        if value is not None
    }
