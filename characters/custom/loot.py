"""What a bag can take under a ruleset: gear, and entries that are carried."""

from django.db.models import QuerySet

from equipment.custom.rows import CustomRow, ids_of
from equipment.rulebooks import Rulebook

from ..forms.loot import LootForm


class CustomLootForm(LootForm):
    @classmethod
    def items(cls, rulebook: Rulebook) -> QuerySet[CustomRow]:
        assert rulebook.ruleset
        ids = ids_of(rulebook.ruleset.version)
        carried = (key for key, action in ids.rules.actions.items() if action.entries == "carried")
        return rulebook.ruleset.rows.filter(of__in=[ids.list_id(key) for key in (*ids.rules.gear, *carried)])
