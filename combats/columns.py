"""Released migrations import the column by this path."""

from rpgcombat.columns import JSONText

__all__ = ["JSONText"]
