"""Each system registers its own pages when imported."""

from .paliers import rows_admin, tables_admin

__all__ = ["rows_admin", "tables_admin"]
