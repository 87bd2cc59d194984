"""Sheets under a forum's own rules, behind the common interface."""

from dataclasses import replace
from functools import partial

from equipment.custom.rows import ids_of
from equipment.rulesets import RulesetVersion

from ..system import NamedEffect, SheetSystem
from . import facts, profiles, starters
from .details import details
from .forms import CustomForm
from .loot import CustomGiftForm, CustomLootForm
from .models import CustomSheet
from .spreadsheets import CustomColumns


class CustomSystem(SheetSystem):
    def under(self, version: RulesetVersion | None) -> SheetSystem:
        return replace(
            self,
            profile_of=partial(profiles.profile_of, version=version),
            write_back=partial(profiles.write_back, version=version),
        )


def _effects(version: RulesetVersion | None) -> dict[str, NamedEffect]:
    assert version
    ids = ids_of(version)
    return {ids.id_of("effects", key): NamedEffect(key, one.label) for key, one in ids.rules.effects.items()}


SYSTEM = CustomSystem(
    model=CustomSheet,
    form=CustomForm,
    columns=CustomColumns,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    gift_form=CustomGiftForm,
    loot_form=CustomLootForm,
    effects=_effects,
    facts=facts.facts,
    labels=facts.LABELS,
    bestiary={},
    party={},
    foes={},
    cast_of=starters.cast_of,
    prepare_demo=starters.publish_demo,
)
