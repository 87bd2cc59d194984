"""Memtis sheets behind the common interface."""

from ..forms.inlines import FiguresInline
from ..system import SheetSystem
from . import facts, profiles, starter
from .details import details
from .forms import FIGURES, MemtisForm, MemtisLoadoutForm, MemtisLootForm
from .models import MemtisSheet


class MemtisInline(FiguresInline):
    model = MemtisSheet
    after_gauges = ("dead", *FIGURES, "stance")


SYSTEM = SheetSystem(
    key="memtis",
    form=MemtisForm,
    admin_inline=MemtisInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loadout_form=MemtisLoadoutForm,
    loot_form=MemtisLootForm,
    facts=facts.facts,
    labels=facts.LABELS,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
