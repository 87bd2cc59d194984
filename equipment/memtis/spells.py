"""M8 and M9: spells cast on one's turn, and defence spells."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext, pgettext_lazy

from rpgcombat.rules.memtis.profile import MAX_ACTIONS, MAX_FIGURE, Spell

from ..dice_fields import DiceField, dice_or_none
from ..number_fields import NumberColumn
from ..rows import HeldRow, between
from .states import BONUS, MemtisState
from .summaries import describe_spell


class Defence(models.TextChoices):
    PARRY = "parry", _("A parry")
    DODGE = "dodge", _("A dodge")


class Bearer(models.TextChoices):
    CASTER = "caster", _("The caster")
    ATTACKER = "attacker", _("The attacker")


class MemtisSpell(HeldRow):
    actions = NumberColumn(_("cost in actions"), default=1, validators=between(1, MAX_ACTIONS))
    physical = DiceField(_("physical damage"), blank=True, help_text=_("PHYS+ is added, and armour counts."))
    magic = DiceField(_("magic damage"), blank=True, help_text=_("MAG+ is added, and resistance counts."))
    heal = DiceField(_("healing"), blank=True, help_text=_("MAG+ is added."))
    state = models.ForeignKey(
        MemtisState, models.PROTECT, verbose_name=pgettext_lazy("catalogue", "state"), null=True, blank=True
    )
    reach = NumberColumn(
        pgettext_lazy("catalogue", "reach"),
        null=True,
        blank=True,
        validators=between(0, MAX_FIGURE),
        help_text=_("In distances. Leave empty to reach anywhere."),
    )
    defence = models.CharField(
        _("acts as"),
        max_length=10,
        choices=Defence,
        blank=True,
        help_text=_("A defence spell answers a blow for one action, and cannot be cast on one's turn."),
    )
    bonus = NumberColumn(_("bonus to the defence"), default=0, validators=BONUS)
    state_on = models.CharField(
        _("its state goes on"), max_length=10, choices=Bearer, default=Bearer.CASTER.value
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("spell")
        verbose_name_plural = _("Memtis: spells")

    @property
    def heading(self) -> str:
        return pgettext("spells", "In defence") if self.defence else pgettext("spells", "On one's turn")

    @property
    def price(self) -> str:
        return ngettext("{count} action", "{count} actions", self.actions).format(count=self.actions)

    @property
    def summary(self) -> str:
        return describe_spell(self.as_rule(), self.state.name if self.state else "")

    def as_rule(self) -> Spell:
        chosen: dict[str, Any] = {"defence": self.defence or None, "state_on": self.state_on}
        return Spell(
            name=self.name,
            actions=self.actions,
            physical=dice_or_none(self.physical),
            magic=dice_or_none(self.magic),
            heal=dice_or_none(self.heal),
            state=self.state.key if self.state else "",
            reach=self.reach,
            bonus=self.bonus,
            **chosen,
        )

    def clean(self) -> None:
        """Refuse the figures that the rules would ignore (M9)."""
        super().clean()
        if self.defence:
            useless = _("A defence spell has no damage, healing or reach: erase this.")
            filled = [
                name
                for name in ("physical", "magic", "heal", "reach")
                if getattr(self, name) not in ("", None)
            ]
            errors = dict.fromkeys(filled, useless)
            if self.actions != 1:
                errors["actions"] = _("A defence spell always costs one action.")
        else:
            misplaced = {"bonus": self.bonus, "state_on": self.state_on != Bearer.CASTER}
            errors = {name: _("This is only for defence spells.") for name in misplaced if misplaced[name]}
        if errors:
            raise ValidationError(errors)
