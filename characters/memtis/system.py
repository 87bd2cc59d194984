"""Memtis sheets behind the common interface."""

from equipment.memtis.states import MemtisState

from ..forms.figures import FiguresInline
from ..system import SheetSystem
from . import facts, profiles, starter
from .details import details
from .forms import FIGURES, MemtisForm, MemtisLootForm
from .models import MemtisSheet
from .spreadsheets import MemtisColumns


class MemtisInline(FiguresInline):
    model = MemtisSheet
    after_gauges = ("dead", *FIGURES, "stance")


SYSTEM = SheetSystem(
    model=MemtisSheet,
    form=MemtisForm,
    columns=MemtisColumns,
    admin_inline=MemtisInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loot_form=MemtisLootForm,
    effect_rows=MemtisState.objects.filter(retired=False),
    facts=facts.facts,
    labels=facts.LABELS,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
