"""The systems that have sheets, by key. A new system is added here, and its models in `models`."""

from rpgcombat.rules.state import Profile

from .kiukuni.system import SYSTEM as KIUKUNI
from .memtis.system import SYSTEM as MEMTIS
from .models import Character
from .paliers.system import SYSTEM as PALIERS
from .system import SheetSystem

SYSTEMS: dict[str, SheetSystem] = {system.key: system for system in (PALIERS, MEMTIS, KIUKUNI)}


def profile_of(character: Character) -> Profile:
    """The sheet and the catalogue as they are now. Raises ValidationError if they no longer fit."""
    return SYSTEMS[character.system].profile_of(character)
