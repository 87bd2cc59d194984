"""The systems that have sheets, by key."""

from .kiukuni.system import SYSTEM as KIUKUNI
from .memtis.system import SYSTEM as MEMTIS
from .paliers.system import SYSTEM as PALIERS
from .system import SheetSystem

SYSTEMS: dict[str, SheetSystem] = {system.key: system for system in (PALIERS, MEMTIS, KIUKUNI)}
