"""Something to put in a bag, and the form that asks for it."""

from dataclasses import dataclass

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.choices import RowField, offered
from equipment.rows import CatalogueRow
from equipment.rulebooks import Rulebook
from rpgcombat.community.numbers import NumberField

from ..models.character import Figures
from ..models.possessions import MAX_COUNT, Possession, pile_of
from ..refusals import Refusal, SheetRefusedError


@dataclass(frozen=True)
class Loot:
    item: str
    """Its key in the system's catalogue."""
    count: int = 1
    tier: int = 1
    enchantment: int = 0


class _Quantity(NumberField):
    def bound_data(self, data: object, initial: object) -> object:
        """Shows the 1 that no figure stands for. A restored draft sends only the fields that were changed."""
        return data or initial


class LootForm(forms.Form):
    """One optional piece of loot, for a GM. A subclass gives its `catalogue`, or overrides `items`."""

    catalogue: QuerySet[CatalogueRow]

    def __init__(self, rulebook: Rulebook, data: QueryDict | None = None, prefix: str | None = None) -> None:
        super().__init__(data, prefix=prefix, label_suffix="")
        items = offered(self.items(rulebook), secrets=True)
        self.fields["item"] = RowField(items, label=pgettext_lazy("loot", "Item"), empty_label="—")
        self.fields["count"] = _Quantity(
            label=pgettext_lazy("loot", "Quantity"),
            initial=1,
            min_value=1,
            max_value=MAX_COUNT,
            required=False,
        )

    @classmethod
    def items(cls, rulebook: Rulebook) -> QuerySet[CatalogueRow]:
        return cls.catalogue.all()

    def loot(self) -> Loot | None:
        """Of a valid form; None if no item was chosen."""
        if not self.is_valid() or not (item := self.cleaned_data["item"]):
            return None
        return Loot(item.key, self.cleaned_data["count"] or 1)

    @classmethod
    def give(cls, sheet: Figures, loot: Loot) -> None:
        """The caller saves the sheet."""
        pile = cls.pile_for(sheet, loot)
        sheet.restock(pile, _count_after(pile, loot.count))

    @classmethod
    def pile_for(cls, sheet: Figures, loot: Loot) -> Possession:
        """The one that it joins, which may be new and empty."""
        return pile_of(sheet, cls.item_of(sheet, loot))

    @classmethod
    def item_of(cls, sheet: Figures, loot: Loot) -> CatalogueRow:
        if item := cls.items(sheet.character.rulebook).filter(key=loot.item).first():
            return item
        raise SheetRefusedError(
            Refusal.INVALID, _("The catalogue has no item “{key}”.").format(key=loot.item)
        )


def add_to(pile: Possession, count: int) -> None:
    pile.count = _count_after(pile, count)
    pile.save()


def _count_after(pile: Possession, added: int) -> int:
    if pile.count + added > MAX_COUNT:
        message = _("A bag holds at most {limit} of one item: {item}.")
        raise SheetRefusedError(Refusal.LIMIT, message.format(limit=MAX_COUNT, item=pile.item))
    return pile.count + added
