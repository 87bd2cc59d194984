"""K8 and K17: spells."""

from typing import cast

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.kiukuni.profile import NO_DAMAGE, CastOn, Spell

from ..dice_fields import DiceField, dice_or_none
from ..number_fields import NumberColumn
from ..rows import HeldRow, between
from .skills import KiukuniSkill
from .summaries import describe_spell, energy


class KiukuniSpell(HeldRow):
    cost = NumberColumn(_("energy cost"), validators=between(0, 99_999))
    damage = DiceField(_("magic damage"), blank=True, help_text=_("Such as 3d6 or 2d8+4."))
    heal = DiceField(_("healing"), blank=True, help_text=_("HP restored to a friend, with no roll to hit."))
    restrains = models.BooleanField(
        _("restrains"), default=False, help_text=_("On a hit, the target loses its next action.")
    )
    cast_on = models.CharField(
        _("cast on"),
        max_length=10,
        choices={"friend": _("a friend"), "enemy": _("an enemy")},
        blank=True,
        help_text=_("Needed only for a spell that does none of the above: the GM tells what it does."),
    )
    skill = models.ForeignKey(
        KiukuniSkill,
        models.PROTECT,
        verbose_name=pgettext_lazy("catalogue", "skill"),
        null=True,
        blank=True,
        help_text=_("It adds to the rate to hit, and brings its critical bonus."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("spell")
        verbose_name_plural = _("Kiùkuni: spells")

    @property
    def heading(self) -> str:
        return str(self.skill or "")

    @property
    def price(self) -> str:
        return energy(self.cost)

    @property
    def summary(self) -> str:
        return describe_spell(self.as_rule())

    def as_rule(self) -> Spell:
        return Spell(
            name=self.name,
            cost=self.cost,
            skill=self.skill.key if self.skill else "",
            damage=dice_or_none(self.damage) or NO_DAMAGE,
            heal=dice_or_none(self.heal),
            restrains=self.restrains,
            cast_on=cast(CastOn, self.cast_on),
        )
