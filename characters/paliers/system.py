"""Paliers sheets behind the common interface."""

from ..system import SheetSystem
from . import profiles, starter

SYSTEM = SheetSystem(
    key="paliers",
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
