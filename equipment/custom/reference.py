"""The public pages of a forum's own rules."""

from ..reference.system import Reference

REFERENCE = Reference(key="custom", letter="X", in_short="", sections=tuple, figures=dict)
