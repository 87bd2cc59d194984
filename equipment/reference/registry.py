"""The systems that have public pages, in the order shown."""

from ..kiukuni import reference as kiukuni
from ..memtis import reference as memtis
from ..paliers import reference as paliers
from .system import Reference

REFERENCES: dict[str, Reference] = {
    each.key: each for each in (paliers.REFERENCE, memtis.REFERENCE, kiukuni.REFERENCE)
}
