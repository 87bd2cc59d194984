"""What a sheet can possess: gear, which has a kind (P12), and consumables, which have none (P22)."""

import re
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.paliers.loadout import Gear
from rpgcombat.rules.paliers.profile import Edge, Item

from ..dice_fields import DiceField, dice_or_none
from ..rows import between
from .effect_fields import HARMFUL, EffectsField, element_column, inflicts_on_column
from .spells import PaliersSchool, PaliersSpell, Remedy
from .summaries import describe_consumable
from .tables import Family, PaliersKind

TIER_WORD = r"(?:palier|tier|rang|pal\.?|[pt]) ?"
SUFFIX = re.compile(
    rf"[ ,(\[–—-]*(?:\+ ?(?P<enchantment>\d{{1,9}})|\b{TIER_WORD}(?P<tier>\d{{1,9}}))[ )\]]*$", re.IGNORECASE
)
"""An enchantment or a tier at the end of a name, as in "Épée longue +2 (palier 3)"."""


class PaliersItem(Remedy):
    kind = models.ForeignKey(
        PaliersKind,
        models.PROTECT,
        verbose_name=_("kind of gear"),
        null=True,
        blank=True,
        help_text=_(
            "Its figures come from this table. The tier and the enchantment are chosen on each sheet."
        ),
    )
    hands = models.PositiveSmallIntegerField(
        _("hands"),
        null=True,
        blank=True,
        validators=between(0, 2),
        help_text=_("Leave empty to take as many as its kind."),
    )
    school = models.ForeignKey(
        PaliersSchool,
        models.PROTECT,
        verbose_name=_("school"),
        null=True,
        blank=True,
        help_text=_("For magic staves and school grimoires."),
    )
    spell = models.ForeignKey(
        PaliersSpell,
        models.PROTECT,
        verbose_name=_("active effect"),
        null=True,
        blank=True,
        help_text=_("For the rarest trophies: a spell cast once per combat, for no MP."),
    )
    removes_dice = models.PositiveSmallIntegerField(
        _("dice removed"),
        default=0,
        validators=between(0, 99),
        help_text=_("For armours: attackers roll this many damage dice fewer, but always one."),
    )
    element = element_column(_("element"))
    inflicts = EffectsField(_("puts on"), among=HARMFUL)
    inflicts_on = inflicts_on_column()
    mp = DiceField(_("MP restored"), blank=True, help_text=_("Such as 3d6 or 2d8+4."))

    class Meta:
        ordering = ["name"]

    def clean(self) -> None:
        super().clean()
        if not (kind := self.kind):
            return
        errors = {}
        if kind.one_school and not self.school:
            errors["school"] = _("This kind of gear belongs to a school: choose one.")
        if self.school and not kind.one_school:
            errors["school"] = _("Only magic staves and school grimoires have a school.")
        if self.spell and kind.family != Family.TROPHY:
            errors["spell"] = _("Only trophies have an active effect.")
        if self.removes_dice and kind.family != Family.ARMOUR:
            errors["removes_dice"] = _("Only armours remove dice.")
        if self.hands and kind.family == Family.ARMOUR:
            errors["hands"] = _("An armour takes no hand.")
        if self.inflicts_on and not self.inflicts:
            errors["inflicts_on"] = _("Choose the effects that this roll is for, or erase it.")
        if self.element and kind.family != Family.WEAPON:
            errors["element"] = _("Only weapons have an element.")
        if self.inflicts and kind.family != Family.WEAPON:
            errors["inflicts"] = _("Only weapons put on effects.")
        if errors:
            raise ValidationError(errors)

    def as_gear(self, tier: int, enchantment: int = 0, spells: Iterable[PaliersSpell] = ()) -> Gear:
        """`spells` are those written in this copy of a grimoire."""
        if not self.kind:
            raise ValueError(f"{self.key} is a consumable")
        tiers = {row.number: row for row in self.kind.tiers.all()}  # an import has prefetched them
        return Gear(
            name=self.name,
            kind=self.kind.as_rule(self.hands),
            tier=tiers[tier].as_rule(),
            enchantment=enchantment,
            school=self.school.key if self.school else "",
            spells={spell.key: spell.as_rule() for spell in ([self.spell] if self.spell else spells)},
            removes_dice=self.removes_dice,
            edge=self.edge,
        )

    @property
    def edge(self) -> Edge:
        return Edge(element=self.element, inflicts=tuple(self.inflicts), inflicts_on=self.inflicts_on or 0)

    @property
    def heading(self) -> str:
        return self.kind.name if self.kind else ""

    @property
    def noun(self) -> str:
        return str(_("piece of gear") if self.kind_id else _("consumable"))

    @property
    def summary(self) -> str:
        """Of a consumable. What gear does depends on its tier."""
        return describe_consumable(self.as_consumable())

    def as_consumable(self) -> Item:
        return Item(
            name=self.name,
            heal=dice_or_none(self.heal),
            mp=dice_or_none(self.mp),
            revive=self.revive,
            cures=tuple(self.cures),
        )


class PaliersGear(PaliersItem):
    """The admin's list of the items that have a kind."""

    class Meta:
        proxy = True
        verbose_name = _("piece of gear")
        verbose_name_plural = _("Paliers: weapons, armours and other gear")


class PaliersConsumable(PaliersItem):
    """The admin's list of the items that have none."""

    class Meta:
        proxy = True
        verbose_name = _("consumable")
        verbose_name_plural = _("Paliers: consumables")


def bare_hands() -> Gear:
    """P4: a tier 1 one-handed weapon, as the table stands today."""
    kind = PaliersKind.objects.get(key="one_handed")
    return Gear(kind=kind.as_rule(hands=1), tier=kind.tiers.get(number=1).as_rule())
