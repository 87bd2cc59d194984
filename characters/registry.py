"""The systems that have sheets, by key."""

from .paliers.system import SYSTEM as PALIERS
from .system import SheetSystem

SYSTEMS: dict[str, SheetSystem] = {system.key: system for system in (PALIERS,)}
