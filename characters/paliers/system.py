"""Paliers sheets behind the common interface."""

from ..figures_admin import FiguresInline
from ..system import SheetSystem
from . import profiles, starter
from .details import details
from .forms import PaliersForm
from .models import PaliersSheet


class PaliersInline(FiguresInline):
    model = PaliersSheet
    after_gauges = ("effects", "immune")


SYSTEM = SheetSystem(
    key="paliers",
    form=PaliersForm,
    admin_inline=PaliersInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
