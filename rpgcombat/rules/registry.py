"""The rule systems, in the order in which the site shows them."""

from .kiukuni.system import SYSTEM as KIUKUNI
from .memtis.system import SYSTEM as MEMTIS
from .paliers.system import SYSTEM as PALIERS
from .system import AnySystem

SYSTEMS: dict[str, AnySystem] = {system.key: system for system in (PALIERS, MEMTIS, KIUKUNI)}
KEYS = tuple(SYSTEMS)
SYSTEM_NAMES = {key: system.name for key, system in SYSTEMS.items()}


def system_named(key: str) -> AnySystem:
    return SYSTEMS[key]
