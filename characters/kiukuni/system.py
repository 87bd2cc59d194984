"""Kiùkuni sheets behind the common interface."""

from ..forms.inlines import FiguresInline
from ..system import SheetSystem
from . import facts, profiles, starter
from .details import details
from .forms import KiukuniForm, KiukuniLoadoutForm, KiukuniLootForm
from .models import KiukuniSheet


class KiukuniInline(FiguresInline):
    model = KiukuniSheet
    after_gauges = ("dead", *profiles.FIGURES, "colossal")


SYSTEM = SheetSystem(
    key="kiukuni",
    form=KiukuniForm,
    admin_inline=KiukuniInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loadout_form=KiukuniLoadoutForm,
    loot_form=KiukuniLootForm,
    facts=facts.facts,
    labels=facts.LABELS,
    name_of=facts.name_of,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
