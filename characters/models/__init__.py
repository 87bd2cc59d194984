"""Each system keeps its models in its own package. Django finds them here."""

from ..custom.models import CustomPossession, CustomSheet
from ..kiukuni.models import KiukuniPossession, KiukuniRating, KiukuniSheet
from ..memtis.models import MemtisMastery, MemtisPossession, MemtisSheet
from ..paliers.models import PaliersPossession, PaliersSheet
from .change import Change
from .character import Character, DeletedSample
from .own_fields import OwnField, OwnValue
from .phases import Phase, Summons
from .signature import Signature

__all__ = [
    "Change",
    "Character",
    "CustomPossession",
    "CustomSheet",
    "DeletedSample",
    "KiukuniPossession",
    "KiukuniRating",
    "KiukuniSheet",
    "MemtisMastery",
    "MemtisPossession",
    "MemtisSheet",
    "OwnField",
    "OwnValue",
    "PaliersPossession",
    "PaliersSheet",
    "Phase",
    "Signature",
    "Summons",
]
