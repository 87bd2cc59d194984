"""Paliers sheets behind the common interface."""

from equipment.paliers.items import PaliersGear
from equipment.paliers.labels import EFFECT_NAMES
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.tables import PaliersEnchantment, PaliersKind
from rpgcombat.rules.paliers.commands import SETTABLE

from ..forms.figures import FiguresInline
from ..system import NamedEffect, SheetSystem
from . import facts, profiles, rarity, sample_boss, starter
from .details import attack_of, details
from .forms import PaliersForm
from .gifts import PaliersGiftForm
from .holders_admin import HeldGearAdmin, HeldKindAdmin, HeldSpellAdmin
from .loadouts import PaliersLoadoutForm
from .loot import PaliersLootForm
from .models import PaliersSheet
from .rarity_admin import RarityAdmin
from .spreadsheets import PaliersColumns


class PaliersInline(FiguresInline):
    model = PaliersSheet
    after_gauges = ("effects", "immune", "resists", "weak_to")


SYSTEM = SheetSystem(
    model=PaliersSheet,
    form=PaliersForm,
    columns=PaliersColumns,
    admin_inline=PaliersInline,
    admin_pages={
        PaliersEnchantment: RarityAdmin,
        PaliersGear: HeldGearAdmin,
        PaliersKind: HeldKindAdmin,
        PaliersSpell: HeldSpellAdmin,
    },
    details=details,
    attack_of=attack_of,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loadout_form=PaliersLoadoutForm,
    gift_form=PaliersGiftForm,
    loot_form=PaliersLootForm,
    effects=lambda version: {key: NamedEffect(key, str(EFFECT_NAMES[key])) for key in SETTABLE},
    facts=facts.facts,
    labels=facts.LABELS,
    name_of=facts.name_of,
    check_limits=rarity.check_caps,
    foresee_limits=rarity.foresee_caps,
    bestiary=starter.BESTIARY,
    party=starter.PARTY,
    foes=starter.FOES,
    boss=sample_boss.SHEETS,
)
