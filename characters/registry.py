"""The systems that have sheets, by key. A new system is added here, and its models in `models`."""

from equipment.rulesets import RulesetVersion
from rpgcombat.rules.state import Profile

from .custom.system import SYSTEM as CUSTOM
from .kiukuni.system import SYSTEM as KIUKUNI
from .memtis.system import SYSTEM as MEMTIS
from .models import Character
from .paliers.system import SYSTEM as PALIERS
from .system import SheetSystem

SYSTEMS: dict[str, SheetSystem] = {system.key: system for system in (PALIERS, MEMTIS, KIUKUNI, CUSTOM)}


def profile_of(character: Character, version: RulesetVersion | None = None) -> Profile:
    """The sheet and the catalogue as they are now. Raises ValidationError if they no longer fit.

    `version` is that of the combat that it joins. By default, it is the newest.
    """
    return SYSTEMS[character.system].under(version).profile_of(character)
