"""M4: states, as staff define them."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.memtis.profile import MAX_FIGURE, SCORES, Effect, Score

from ..dice_fields import DiceField, dice_or_none
from ..number_fields import NumberColumn
from ..rows import HeldRow, between
from .labels import SCORE_NAMES
from .summaries import describe_state

BONUS = between(-MAX_FIGURE, MAX_FIGURE)


def _modifier(score: Score) -> NumberColumn:
    return NumberColumn(SCORE_NAMES[score], default=0, validators=BONUS)


class MemtisState(HeldRow):
    rounds = NumberColumn(
        _("duration in rounds"),
        default=3,
        validators=between(1, MAX_FIGURE),
        help_text=_("It works as each of these rounds opens. Putting it on again renews it."),
    )
    damage = DiceField(
        _("damage each round"), blank=True, help_text=_("Such as 1d4 or 2. It ignores armour and resistance.")
    )
    heal = DiceField(_("healing each round"), blank=True, help_text=_("It does nothing for the unconscious."))
    lasting = models.BooleanField(
        pgettext_lazy("state", "lasting"),
        default=False,
        help_text=_("If it has rounds left when a combat ends, it stays on the sheet for the next one."),
    )
    physical_precision = _modifier("physical_precision")
    magic_precision = _modifier("magic_precision")
    dodge = _modifier("dodge")
    parry = _modifier("parry")
    physical_bonus = _modifier("physical_bonus")
    magic_bonus = _modifier("magic_bonus")
    armour = _modifier("armour")
    resistance = _modifier("resistance")

    class Meta:
        ordering = ["name"]
        verbose_name = pgettext_lazy("catalogue", "state")
        verbose_name_plural = _("Memtis: states")

    @property
    def summary(self) -> str:
        return describe_state(self.as_rule())

    def as_rule(self) -> Effect:
        return Effect(
            name=self.name,
            rounds=self.rounds,
            damage=dice_or_none(self.damage),
            heal=dice_or_none(self.heal),
            modifiers={score: amount for score in SCORES if (amount := getattr(self, score))},
            lasting=self.lasting,
        )
