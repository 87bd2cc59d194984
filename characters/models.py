"""Each system keeps its models in its own package. Django finds them here."""

from .character import Character
from .paliers.models import PaliersPossession, PaliersSheet

__all__ = ["Character", "PaliersPossession", "PaliersSheet"]
