"""Memtis sheets behind the common interface."""

from equipment.memtis.states import MemtisState, all_states
from rpgcombat.rules import codec

from ..forms.figures import FiguresInline
from ..system import NamedEffect, SheetSystem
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
    effects=lambda version: {
        key: NamedEffect(key, state.name, codec.dump(state)) for key, state in all_states().items()
    },
    effect_rows=MemtisState.objects.filter(retired=False),
    facts=facts.facts,
    labels=facts.LABELS,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
