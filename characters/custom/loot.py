"""What a bag can take under a ruleset: gear, and entries that are carried."""

from django.db.models import QuerySet

from equipment.custom.rows import CustomRow, RowList
from equipment.rulebooks import Rulebook

from ..forms.gifts import GiftForm
from ..forms.loot import LootForm


class CustomGiftForm(GiftForm):
    @property
    def is_known(self) -> bool:
        return bool(self.sheet.list_of(self.row).is_known)


class CustomLootForm(LootForm):
    @classmethod
    def items(cls, rulebook: Rulebook) -> QuerySet[CustomRow]:
        assert rulebook.ruleset
        lists = RowList.all_of(rulebook.ruleset)
        return rulebook.ruleset.rows.filter(of__in=[rows.id for rows in lists if not rows.is_known])
