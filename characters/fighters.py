"""How a sheet enters a combat, and what it takes home."""

from rpgcombat.rules.state import Condition, Profile

from .models import Character
from .registry import SYSTEMS


def profile_of(character: Character) -> Profile:
    """The sheet and the catalogue as they are now. Raises ValidationError if they no longer fit."""
    return SYSTEMS[character.system].profile_of(character)


def write_back(character: Character, before: Condition, after: Condition) -> None:
    """Apply a combat's difference to the sheet as it is now, in the caller's transaction."""
    if character.is_monster or before == after:
        return
    character.lock()
    SYSTEMS[character.system].write_back(character, before, after)
