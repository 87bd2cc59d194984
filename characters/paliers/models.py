"""A Paliers sheet's figures and possessions."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from equipment.dice_fields import DiceField
from equipment.models import PaliersEnchantment, PaliersItem, PaliersSchool, PaliersSpell
from equipment.paliers.effect_fields import HARMFUL, LASTING, EffectsField
from equipment.rows import NameColumn, between
from rpgcombat.rules.paliers.figures import STARTING_HP, STARTING_MP, TIERS

from ..character import Character

MAX_LEVEL = 999
MAX_GAUGE = 9_999_999
MAX_COUNT = 999


class PaliersSheet(models.Model):
    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="paliers")
    level = models.PositiveSmallIntegerField(_("level"), default=1, validators=between(1, MAX_LEVEL))
    hp = models.PositiveIntegerField(_("HP"), default=STARTING_HP, validators=between(0, MAX_GAUGE))
    max_hp = models.PositiveIntegerField(
        _("maximum HP"), default=STARTING_HP, validators=between(1, MAX_GAUGE)
    )
    mp = models.PositiveIntegerField(_("MP"), default=STARTING_MP, validators=between(0, MAX_GAUGE))
    max_mp = models.PositiveIntegerField(
        _("maximum MP"), default=STARTING_MP, validators=between(0, MAX_GAUGE)
    )
    school = models.ForeignKey(PaliersSchool, models.PROTECT, verbose_name=_("school"), null=True, blank=True)
    effects = EffectsField(_("lasting effects"), among=LASTING)
    immune = EffectsField(_("immunities"), among=HARMFUL)
    natural_dice = DiceField(_("free dice"), blank=True, help_text=_("In place of a weapon, such as 2d6+1."))
    natural_name = NameColumn(
        _("name of the attack"), max_length=60, blank=True, help_text=_("Fangs, claws, a sting…")
    )
    spells = models.ManyToManyField(PaliersSpell, verbose_name=_("spells known"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("Paliers figures")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(hp__lte=models.F("max_hp"), mp__lte=models.F("max_mp")),
                name="paliers_gauges_within_bounds",
            )
        ]

    def __str__(self) -> str:
        return self.character.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.character.is_monster:  # it joins every combat whole
            self.hp, self.mp = self.max_hp, self.max_mp
        super().save(*args, **kwargs)


class Slot(models.TextChoices):
    """The first three are the places of the rules' `Loadout`."""

    WEAPON = "weapon", _("Weapon")
    OFF_HAND = "off_hand", _("Off hand")
    ARMOUR = "armour", _("Armour")
    BAG = "bag", _("Bag")


class PaliersPossession(models.Model):
    sheet = models.ForeignKey(PaliersSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(PaliersItem, models.PROTECT, related_name="possessions")
    slot = models.CharField(max_length=10, choices=Slot, default=Slot.BAG)
    tier = models.PositiveSmallIntegerField(_("tier"), default=1, validators=between(TIERS[0], TIERS[-1]))
    enchantment = models.ForeignKey(PaliersEnchantment, models.PROTECT, null=True, blank=True)
    count = models.PositiveSmallIntegerField(default=1, validators=between(1, MAX_COUNT))
    spells = models.ManyToManyField(PaliersSpell, blank=True)
    """Those written in a grimoire."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "slot"], condition=~models.Q(slot="bag"), name="paliers_one_item_a_slot"
            )
        ]

    def __str__(self) -> str:
        return f"{self.item} +{self.enchantment_id}" if self.enchantment_id else str(self.item)
