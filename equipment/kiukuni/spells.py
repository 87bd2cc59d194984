"""K8: every spell is an attack that does magic damage."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.profile import Spell

from ..dice_fields import DiceField
from ..number_fields import NumberColumn
from ..rows import HeldRow, between, line
from .skills import KiukuniSkill
from .summaries import energy


class KiukuniSpell(HeldRow):
    cost = NumberColumn(_("energy cost"), validators=between(0, 99_999))
    damage = DiceField(_("magic damage"), help_text=_("Such as 3d6 or 2d8+4."))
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
        return line([_("{dice} magic damage").format(dice=self.damage)])

    def as_rule(self) -> Spell:
        skill = self.skill.key if self.skill else ""
        return Spell(name=self.name, cost=self.cost, skill=skill, damage=Dice.parse(self.damage))
