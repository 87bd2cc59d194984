"""P16 to P21: spells and their schools."""

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.paliers.profile import Spell

from ..dice_fields import DiceField, dice_or_none
from ..number_fields import NumberColumn
from ..rows import CatalogueRow, HeldRow, between
from .effect_fields import CURABLE, EffectsField, element_column
from .summaries import describe_spell


class PaliersSchool(CatalogueRow):
    class Meta:
        ordering = ["name"]
        verbose_name = _("school")
        verbose_name_plural = _("Paliers: schools of magic")


class Remedy(HeldRow):
    """What spells and consumables can both do."""

    heal = DiceField(
        _("healing"), blank=True, help_text=_("HP restored, such as 3d6+5. It does not lift KO.")
    )
    revive = models.PositiveSmallIntegerField(
        _("revives with"),
        default=0,
        validators=between(0, 100),
        help_text=_("The percentage of maximum HP given to a KO fighter, or 0 if it does not revive."),
    )
    cures = EffectsField(_("cures"), among=CURABLE)

    class Meta:
        abstract = True


class PaliersSpell(Remedy):
    school = models.ForeignKey(PaliersSchool, models.PROTECT, verbose_name=_("school"), null=True, blank=True)
    cost = models.PositiveIntegerField(_("MP cost"), validators=between(0, 99_999))
    damage = DiceField(_("damage"), blank=True, help_text=_("Such as 3d6 or 2d8+4."))
    element = element_column(_("element"))
    drain = NumberColumn(
        _("drain"),
        default=0,
        blank=True,
        validators=between(0, 100),
        help_text=_(
            "The percentage of the damage that the caster gains as HP, or 0. Healing goes to the target."
        ),
    )
    inflicts = EffectsField(_("puts on"))
    sure = models.BooleanField(
        _("needs no roll"),
        default=False,
        help_text=_("Its harmful effects always land, except on the immune."),
    )
    area = models.BooleanField(
        _("whole side"), default=False, help_text=_("It reaches the target's whole side.")
    )
    weapon = models.BooleanField(
        _("weapon spell"),
        default=False,
        help_text=_("The caster attacks, and the spell follows if the strike hits."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("spell")
        verbose_name_plural = _("Paliers: spells")

    @property
    def heading(self) -> str:
        return self.school.name if self.school else ""

    @property
    def price(self) -> str:
        return f"{self.cost} {_('MP')}"

    @property
    def summary(self) -> str:
        return describe_spell(self.as_rule())

    def as_rule(self) -> Spell:
        return Spell(
            name=self.name,
            cost=self.cost,
            damage=dice_or_none(self.damage),
            heal=dice_or_none(self.heal),
            revive=self.revive,
            cures=tuple(self.cures),
            inflicts=tuple(self.inflicts),
            sure=self.sure,
            school=self.school.key if self.school else "",
            element=self.element,
            area=self.area,
            weapon=self.weapon,
            drain=self.drain,
        )

    def clean(self) -> None:
        super().clean()
        self.drain = self.drain or 0  # its box may be left empty
        if self.weapon and self.area:
            raise ValidationError({"area": _("A weapon spell has one target.")})  # P21
