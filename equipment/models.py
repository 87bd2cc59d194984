"""Each system keeps its models in its own package. Django finds them here."""

from .kiukuni.items import (
    KiukuniArmour,
    KiukuniConsumable,
    KiukuniExtra,
    KiukuniItem,
    KiukuniShield,
    KiukuniStrike,
    KiukuniWeapon,
)
from .kiukuni.skills import KiukuniSkill
from .kiukuni.spells import KiukuniSpell
from .memtis.items import MemtisArmour, MemtisConsumable, MemtisFamily, MemtisItem, MemtisWeapon
from .memtis.spells import MemtisSpell
from .memtis.states import MemtisState
from .paliers.items import PaliersConsumable, PaliersGear, PaliersItem
from .paliers.spells import PaliersSchool, PaliersSpell
from .paliers.tables import PaliersEnchantment, PaliersKind, PaliersTier

__all__ = [
    "KiukuniArmour",
    "KiukuniConsumable",
    "KiukuniExtra",
    "KiukuniItem",
    "KiukuniShield",
    "KiukuniSkill",
    "KiukuniSpell",
    "KiukuniStrike",
    "KiukuniWeapon",
    "MemtisArmour",
    "MemtisConsumable",
    "MemtisFamily",
    "MemtisItem",
    "MemtisSpell",
    "MemtisState",
    "MemtisWeapon",
    "PaliersConsumable",
    "PaliersEnchantment",
    "PaliersGear",
    "PaliersItem",
    "PaliersKind",
    "PaliersSchool",
    "PaliersSpell",
    "PaliersTier",
]
