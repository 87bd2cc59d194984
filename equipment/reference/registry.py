"""The systems that have public pages, in the order shown."""

from . import kiukuni, memtis
from .paliers import system as paliers
from .system import Reference

REFERENCES: dict[str, Reference] = {
    each.key: each for each in (paliers.REFERENCE, memtis.REFERENCE, kiukuni.REFERENCE)
}
