"""Sheets under a forum's own rules, behind the common interface."""

from dataclasses import replace
from functools import partial

from equipment.rulesets import RulesetVersion

from ..system import SheetSystem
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


SYSTEM = CustomSystem(
    model=CustomSheet,
    form=CustomForm,
    columns=CustomColumns,
    details=details,
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    gift_form=CustomGiftForm,
    loot_form=CustomLootForm,
    facts=facts.facts,
    labels=facts.LABELS,
    bestiary={},
    party={},
    foes={},
    cast_of=starters.cast_of,
    prepare_demo=starters.publish_demo,
)
