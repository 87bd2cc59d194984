"""What a Memtis sheet can possess, and the families of weapons that it can master (M2)."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.profile import MAX_FIGURE, Item, Weapon

from ..dice_fields import DiceField, dice_or_none
from ..kinds import Kind, KindedItem
from ..number_fields import NumberColumn
from ..rows import CatalogueRow, between, line
from .labels import SCORE_NAMES
from .states import BONUS
from .summaries import describe_item, describe_weapon


class MemtisFamily(CatalogueRow):
    class Meta:
        ordering = ["name"]
        verbose_name = _("weapon family")
        verbose_name_plural = _("Memtis: weapon families")


class MemtisItem(KindedItem):
    dice = DiceField(_("damage"), blank=True, help_text=_("Such as 1d6 or 2d4+1. PHYS+ is added."))
    precision = NumberColumn(_("precision bonus"), default=0, validators=BONUS)
    family = models.ForeignKey(
        MemtisFamily,
        models.PROTECT,
        verbose_name=_("weapon family"),
        null=True,
        blank=True,
        help_text=_("The bearer's mastery of this family adds to precision."),
    )
    reach = NumberColumn(
        pgettext_lazy("catalogue", "reach"),
        default=0,
        validators=between(0, MAX_FIGURE),
        help_text=_("In distances. At 0, the target must be at the same position."),
    )
    armour = NumberColumn(
        SCORE_NAMES["armour"],
        default=0,
        validators=between(0, MAX_FIGURE),
        help_text=_("Taken off physical damage."),
    )
    heal = DiceField(
        _("healing"), blank=True, help_text=_("HP restored, such as 2d4+2. The dying come back to 0 HP.")
    )

    class Meta:
        ordering = ["name"]

    @property
    def heading(self) -> str:
        return self.family.name if self.family else self.get_kind_display()

    @property
    def summary(self) -> str:
        if self.kind == Kind.ARMOUR:
            return line([f"{SCORE_NAMES['armour']} {self.armour}"])
        return (
            describe_weapon(self.as_weapon()) if self.kind == Kind.WEAPON else describe_item(self.as_item())
        )

    def as_weapon(self) -> Weapon:
        return Weapon(
            name=self.name,
            dice=Dice.parse(self.dice),
            precision=self.precision,
            family=self.family.key if self.family else "",
            reach=self.reach,
        )

    def as_item(self) -> Item:
        return Item(name=self.name, heal=dice_or_none(self.heal))


class MemtisWeapon(MemtisItem):
    KIND = Kind.WEAPON

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "weapon")
        verbose_name_plural = _("Memtis: weapons")


class MemtisArmour(MemtisItem):
    KIND = Kind.ARMOUR

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "armour")
        verbose_name_plural = _("Memtis: armours")


class MemtisConsumable(MemtisItem):
    KIND = Kind.CONSUMABLE

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "item")
        verbose_name_plural = _("Memtis: items")
