"""Kiùkuni sheets behind the common interface."""

from django.utils.translation import pgettext

from rpgcombat.rules.kiukuni.commands import RESTRAINED

from ..forms.figures import FiguresInline
from ..system import NamedEffect, SheetSystem
from . import facts, profiles, starter
from .details import details
from .forms import KiukuniForm, KiukuniLootForm
from .models import KiukuniSheet
from .spreadsheets import KiukuniColumns


class KiukuniInline(FiguresInline):
    model = KiukuniSheet
    after_gauges = ("dead", *profiles.FIGURES, "colossal")


SYSTEM = SheetSystem(
    model=KiukuniSheet,
    form=KiukuniForm,
    columns=KiukuniColumns,
    admin_inline=KiukuniInline,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loot_form=KiukuniLootForm,
    effects=lambda version: {RESTRAINED: NamedEffect(RESTRAINED, pgettext("status", "Restrained"))},
    facts=facts.facts,
    labels=facts.LABELS,
    name_of=facts.name_of,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
