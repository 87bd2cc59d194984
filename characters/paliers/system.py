"""Paliers sheets behind the common interface."""

from ..forms.inlines import FiguresInline
from ..system import SheetSystem
from . import facts, profiles, rarity, starter
from .details import details
from .forms import PaliersForm
from .loadouts import PaliersLoadoutForm
from .loot import PaliersLootForm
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
    loadout_form=PaliersLoadoutForm,
    loot_form=PaliersLootForm,
    facts=facts.facts,
    labels=facts.LABELS,
    name_of=facts.name_of,
    check_limits=rarity.check_caps,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
)
