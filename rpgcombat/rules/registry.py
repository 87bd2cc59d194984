"""The rule systems, in the order in which the site shows them."""

from typing import Any

from .custom.system import SYSTEM as CUSTOM
from .kiukuni.system import SYSTEM as KIUKUNI
from .memtis.system import SYSTEM as MEMTIS
from .paliers.system import SYSTEM as PALIERS
from .system import AnySystem, System

_ALL: tuple[System[Any, Any, Any], ...] = (PALIERS, MEMTIS, KIUKUNI, CUSTOM)

SYSTEMS: dict[str, AnySystem] = {system.key: system for system in _ALL}
KEYS = tuple(SYSTEMS)
SYSTEM_NAMES = {key: system.name for key, system in SYSTEMS.items()}


def system_named(key: str) -> AnySystem:
    return SYSTEMS[key]
