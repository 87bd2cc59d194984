"""Each system registers its own pages when imported."""

from .kiukuni import rows_admin as kiukuni
from .memtis import rows_admin as memtis
from .paliers import rows_admin as paliers
from .paliers import tables_admin as paliers_tables

__all__ = ["kiukuni", "memtis", "paliers", "paliers_tables"]
