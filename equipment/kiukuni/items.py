"""What a Kiùkuni sheet can possess: gear, which has a weight (K1), and items for the bag."""

from typing import cast

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.profile import Armour, DamageType, Gear, Item, Strike, Weapon

from ..dice_fields import DiceField, dice_or_none
from ..kinds import Kind, KindedItem
from ..number_fields import NumberColumn, WeightColumn
from ..rows import NameColumn, between
from .labels import DAMAGE_TYPES
from .skills import KiukuniSkill
from .summaries import describe_armour, describe_item, describe_weapon, kilograms


def _protection(damage_type: str) -> NumberColumn:
    return NumberColumn(DAMAGE_TYPES[damage_type], default=0, validators=between(0, 9999))


class KiukuniItem(KindedItem):
    weight = WeightColumn(
        _("weight in kg"),
        max_digits=5,
        decimal_places=2,
        default=0,
        validators=between(0, 999),
        help_text=_("It lowers action potential, except in the bag."),
    )
    skill = models.ForeignKey(
        KiukuniSkill,
        models.PROTECT,
        verbose_name=pgettext_lazy("catalogue", "skill"),
        null=True,
        blank=True,
        help_text=_("It adds to the rate to hit, and brings its critical bonus."),
    )
    pierce = NumberColumn(
        pgettext_lazy("catalogue", "armour piercing"),
        default=0,
        validators=between(0, 99),
        help_text=_("On a hit, a d6 at or under this value ignores the armour."),
    )
    slashing = _protection("slashing")
    piercing = _protection("piercing")
    blunt = _protection("blunt")
    magic = _protection("magic")
    pierce_guard = NumberColumn(_("lowers armour piercing by"), default=0, validators=between(0, 99))
    heal = DiceField(_("healing"), blank=True, help_text=_("Such as 3d6 or 2d8+4."))
    energy = DiceField(_("energy restored"), blank=True, help_text=_("Such as 3d6 or 2d8+4."))

    class Meta:
        ordering = ["name"]

    @property
    def heading(self) -> str:
        return str(self.skill or self.get_kind_display())

    @property
    def summary(self) -> str:
        if self.kind == Kind.WEAPON:
            return describe_weapon(self.as_weapon())
        if self.kind == Kind.ARMOUR:
            return describe_armour(self.as_armour())
        return describe_item(self.as_item()) if self.kind == Kind.CONSUMABLE else kilograms(self.weight)

    def as_gear(self) -> Gear:
        return Gear(name=self.name, weight=self.weight)

    def as_weapon(self) -> Weapon:
        return Weapon(
            name=self.name,
            weight=self.weight,
            skill=self.skill.key if self.skill else "",
            strikes=tuple(strike.as_rule() for strike in self.strikes.all()),
            pierce=self.pierce,
        )

    def as_armour(self) -> Armour:
        values = {damage_type: getattr(self, damage_type) for damage_type in DAMAGE_TYPES}
        return Armour(name=self.name, weight=self.weight, pierce_guard=self.pierce_guard, **values)

    def as_item(self) -> Item:
        return Item(name=self.name, heal=dice_or_none(self.heal), energy=dice_or_none(self.energy))


class KiukuniStrike(models.Model):
    """K8: one of a weapon's ways to strike. The first is the default."""

    weapon = models.ForeignKey(KiukuniItem, models.CASCADE, related_name="strikes")
    name = NameColumn(_("name"), max_length=60)
    type = models.CharField(_("damage type"), max_length=10, choices=DAMAGE_TYPES)
    dice = DiceField(_("damage"))

    class Meta:
        ordering = ["pk"]
        verbose_name = _("way to strike")
        verbose_name_plural = _("ways to strike (the first is the default)")

    def __str__(self) -> str:
        return str(self.name)

    def as_rule(self) -> Strike:
        return Strike(name=self.name, type=cast(DamageType, self.type), dice=Dice.parse(self.dice))


class KiukuniWeapon(KiukuniItem):
    KIND = Kind.WEAPON

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "weapon")
        verbose_name_plural = _("Kiùkuni: weapons")


class KiukuniArmour(KiukuniItem):
    KIND = Kind.ARMOUR

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "armour")
        verbose_name_plural = _("Kiùkuni: armours")


class KiukuniShield(KiukuniItem):
    KIND = Kind.SHIELD

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "shield")
        verbose_name_plural = _("Kiùkuni: shields")


class KiukuniExtra(KiukuniItem):
    KIND = Kind.EXTRA

    class Meta:
        proxy = True
        verbose_name = _("worn extra")
        verbose_name_plural = _("Kiùkuni: worn extras")


class KiukuniConsumable(KiukuniItem):
    KIND = Kind.CONSUMABLE

    class Meta:
        proxy = True
        verbose_name = pgettext_lazy("catalogue", "item")
        verbose_name_plural = _("Kiùkuni: items")
