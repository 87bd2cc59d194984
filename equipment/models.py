"""Each system keeps its models in its own package. Django finds them here."""

from .paliers.items import PaliersConsumable, PaliersGear, PaliersItem
from .paliers.spells import PaliersSchool, PaliersSpell
from .paliers.tables import PaliersEnchantment, PaliersKind, PaliersTier

__all__ = [
    "PaliersConsumable",
    "PaliersEnchantment",
    "PaliersGear",
    "PaliersItem",
    "PaliersKind",
    "PaliersSchool",
    "PaliersSpell",
    "PaliersTier",
]
