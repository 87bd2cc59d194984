"""Each system keeps its models in its own package. Django finds them here."""

from .change import Change
from .character import Character
from .kiukuni.models import KiukuniPossession, KiukuniRating, KiukuniSheet
from .memtis.models import MemtisMastery, MemtisPossession, MemtisSheet
from .paliers.models import PaliersPossession, PaliersSheet

__all__ = [
    "Change",
    "Character",
    "KiukuniPossession",
    "KiukuniRating",
    "KiukuniSheet",
    "MemtisMastery",
    "MemtisPossession",
    "MemtisSheet",
    "PaliersPossession",
    "PaliersSheet",
]
