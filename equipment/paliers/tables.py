"""P12 to P15: the kinds of equipment, their tiers, and enchantments."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.paliers import figures

from ..dice_fields import DiceField, dice_or_none
from ..number_fields import NumberColumn
from ..rows import NameColumn, between


class Family(models.TextChoices):
    WEAPON = "weapon", _("Weapon")
    ARMOUR = "armour", _("Armour")
    SHIELD = "shield", _("Shield")
    GRIMOIRE = "grimoire", _("Grimoire")
    TROPHY = "trophy", _("Trophy")


class PaliersKind(models.Model):
    key = models.SlugField(_("key"), unique=True, editable=False)
    name = NameColumn(_("name"), max_length=60)
    family = models.CharField(_("family"), max_length=10, choices=Family, editable=False)
    hands = models.PositiveSmallIntegerField(
        _("hands"), validators=between(0, 2), help_text=_("A fighter has two. An item may state its own.")
    )
    strikes_again_on = models.PositiveSmallIntegerField(
        _("second strike on"),
        default=0,
        validators=between(0, 12),
        help_text=_("The number to reach on 2d6 after a hit, or 0 for no second strike."),
    )
    projectile = models.BooleanField(
        _("projectile"), default=False, help_text=_("Shields stop projectiles less well.")
    )
    one_school = models.BooleanField(default=False, editable=False)
    projectile_dice = DiceField(
        _("roll against projectiles"),
        blank=True,
        help_text=_("Leave empty if the shield never counts against projectiles."),
    )
    projectile_number = models.PositiveSmallIntegerField(
        _("number to reach"),
        default=0,
        validators=between(0, 999),
        help_text=_("The shield counts against a projectile when that roll reaches this number."),
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("tier table")
        verbose_name_plural = _("Paliers: tier tables")

    def __str__(self) -> str:
        return self.name

    def as_rule(self, hands: int | None = None) -> figures.Kind:
        return figures.Kind(
            family=figures.KINDS[self.key].family,
            hands=self.hands if hands is None else hands,
            strikes_again_on=self.strikes_again_on,
            projectile=self.projectile,
            one_school=self.one_school,
            projectile_dice=dice_or_none(self.projectile_dice),
            projectile_number=self.projectile_number,
        )


class PaliersTier(models.Model):
    kind = models.ForeignKey(PaliersKind, models.PROTECT, related_name="tiers")
    number = models.PositiveSmallIntegerField(_("tier"), editable=False)
    dice = DiceField(_("dice"), blank=True)
    bonus = models.PositiveSmallIntegerField(_("damage bonus"), default=0, validators=between(0, 9999))
    to_hit = models.SmallIntegerField(
        pgettext_lazy("modifier", "to hit"), default=0, validators=between(-12, 12)
    )
    concentration = models.SmallIntegerField(_("concentration"), default=0, validators=between(-12, 12))
    spells = models.PositiveSmallIntegerField(_("spells held"), default=0, validators=between(0, 20))

    class Meta:
        ordering = ["kind", "number"]
        constraints = [models.UniqueConstraint(fields=["kind", "number"], name="paliers_one_row_a_tier")]
        verbose_name = _("tier")
        verbose_name_plural = _("tiers")

    def __str__(self) -> str:
        return _("Tier {number}").format(number=self.number)

    def as_rule(self) -> figures.Tier:
        return figures.Tier(
            dice=dice_or_none(self.dice),
            bonus=self.bonus,
            to_hit=self.to_hit,
            concentration=self.concentration,
            spells=self.spells,
        )


class PaliersEnchantment(models.Model):
    bonus = models.PositiveSmallIntegerField(_("bonus per die"), primary_key=True, editable=False)
    rarity = NameColumn(_("rarity"), max_length=60, help_text=_("Shown beside the item on sheets."))
    cap = NumberColumn(
        _("most that may exist"),
        null=True,
        blank=True,
        validators=between(0, 9999),
        help_text=_(
            "On all the characters' sheets together; monsters do not count. Leave empty for no limit."
        ),
    )

    class Meta:
        ordering = ["bonus"]
        verbose_name = _("enchantment")
        verbose_name_plural = _("Paliers: enchantments")

    def __str__(self) -> str:
        return f"+{self.bonus} ({self.rarity})"
