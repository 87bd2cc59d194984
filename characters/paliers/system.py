"""Paliers sheets behind the common interface."""

from ..system import SheetSystem
from . import profiles, starter
from .admin import FiguresInline
from .details import details
from .forms import PaliersForm

SYSTEM = SheetSystem(
    key="paliers",
    form=PaliersForm,
    admin_inline=FiguresInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
