"""How a sheet enters a combat."""

from rpgcombat.rules.state import Profile

from .models import Character
from .registry import SYSTEMS


def profile_of(character: Character) -> Profile:
    """The sheet and the catalogue as they are now. Raises ValidationError if they no longer fit."""
    return SYSTEMS[character.system].profile_of(character)
