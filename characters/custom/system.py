"""Sheets under a forum's own rules, behind the common interface."""

from dataclasses import replace
from functools import partial

from equipment.rulesets import RulesetVersion

from ..details import Details
from ..facts import possession_facts
from ..forms.sheet import SheetForm
from ..spreadsheets.sheets import SheetColumns
from ..system import SheetSystem
from . import profiles, starters
from .loot import CustomLootForm
from .models import CustomSheet


class CustomSystem(SheetSystem):
    def under(self, version: RulesetVersion | None) -> SheetSystem:
        return replace(
            self,
            profile_of=partial(profiles.profile_of, version=version),
            write_back=partial(profiles.write_back, version=version),
        )


class _Columns(SheetColumns):
    model = CustomSheet

    def figure_columns(self):
        return []

    def store_figures(self, character, values, is_new):
        pass


SYSTEM = CustomSystem(
    model=CustomSheet,
    form=SheetForm,
    columns=_Columns,
    details=lambda character: Details(scores=()),
    profile_of=profiles.profile_of,
    write_back=profiles.write_back,
    loot_form=CustomLootForm,
    facts=lambda character: possession_facts(character.custom),
    bestiary={},
    party={},
    foes={},
    cast_of=starters.cast_of,
    prepare_demo=starters.publish_demo,
)
