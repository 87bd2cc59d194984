"""What a bag can take under a ruleset: gear, and entries that are carried."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from equipment.custom.rows import CustomRow, RowList
from equipment.rows import CatalogueRow, by_name
from equipment.rulebooks import Rulebook
from equipment.spreadsheets.vocabulary import Vocabulary

from ..forms.gifts import GiftForm
from ..forms.loot import ITEM, LootForm

LONGEST_MENU = 300
"""A longer list is typed: the closing screen has a form for each character."""


class RowNameField(forms.CharField):
    def __init__(self, rows: QuerySet[CatalogueRow]) -> None:
        widget = forms.TextInput({"list": "loot_names", "autocomplete": "off", "placeholder": _("Name")})
        super().__init__(label=ITEM, required=False, widget=widget)
        self.rows = rows

    def clean(self, value: Any) -> Any:
        if not (name := super().clean(value)):
            return None
        return self.rows.filter(name=name).first() or Vocabulary.of_rows(self.rows).get(name)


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

    def item_field(self, rows: QuerySet[CatalogueRow]) -> forms.Field:
        return RowNameField(rows) if rows.count() > LONGEST_MENU else super().item_field(rows)

    def names(self) -> list[str]:
        field = self.fields["item"]
        return [row.name for row in by_name(field.rows)] if isinstance(field, RowNameField) else []
