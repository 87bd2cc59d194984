"""A Paliers sheet's figures and possessions."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from equipment.number_fields import NumberColumn
from equipment.paliers.effect_fields import (
    HARMFUL,
    LASTING,
    EffectsField,
    ElementsField,
    element_column,
    inflicts_on_column,
)
from equipment.paliers.items import PaliersItem
from equipment.paliers.labels import EFFECT_NAMES, element_name
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from equipment.paliers.summaries import describe_gear
from equipment.paliers.tables import Family, PaliersEnchantment
from equipment.rows import between, by_name
from rpgcombat.rules.paliers.figures import STARTING_HP, STARTING_MP, TIERS
from rpgcombat.rules.paliers.profile import Edge, level_up

from ..models.character import MAX_GAUGE, Character, GearSlot
from ..models.figures import FixedFigures
from ..models.possessions import BAG, Possession


class PaliersSheet(FixedFigures):
    SYSTEM = "paliers"
    RECORDED_WITH = ("school", "possessions__spells")
    GAUGES = {"hp": "max_hp", "mp": "max_mp"}

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="paliers")
    hp = NumberColumn(_("HP"), default=STARTING_HP, validators=between(0, MAX_GAUGE))
    max_hp = NumberColumn(_("maximum HP"), default=STARTING_HP, validators=between(1, MAX_GAUGE))
    mp = NumberColumn(_("MP"), default=STARTING_MP, validators=between(0, MAX_GAUGE))
    max_mp = NumberColumn(_("maximum MP"), default=STARTING_MP, validators=between(0, MAX_GAUGE))
    school = models.ForeignKey(PaliersSchool, models.PROTECT, verbose_name=_("school"), null=True, blank=True)
    effects = EffectsField(_("lasting effects"), among=LASTING)
    immune = EffectsField(_("immunities"), among=HARMFUL)
    resists = ElementsField(_("resistances"), help_text=_("Damage of these elements is halved."))
    weak_to = ElementsField(_("weaknesses"), help_text=_("Damage of these elements is multiplied by 1.5."))
    natural_element = element_column(_("element of the attack"))
    natural_inflicts = EffectsField(_("effects of the attack"), among=HARMFUL)
    natural_inflicts_on = inflicts_on_column()
    spells = models.ManyToManyField(PaliersSpell, verbose_name=_("spells known"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("Paliers figures")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(
                    hp__gte=0, hp__lte=models.F("max_hp"), mp__gte=0, mp__lte=models.F("max_mp")
                ),
                name="paliers_gauges_within_bounds",
            )
        ]

    @classmethod
    def clashes(cls, values: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], str]]:
        if both := [element_name(key) for key in values["weak_to"] if key in values["resists"]]:
            message = _("{elements}: choose a resistance or a weakness, not both.")
            yield ("weak_to", "resists"), message.format(elements=", ".join(both))
        if values["natural_inflicts_on"] and not values["natural_inflicts"]:
            message = _("Choose the effects that this roll is for, or erase it.")
            yield ("natural_inflicts_on", "natural_inflicts"), str(message)
        if (values["natural_element"] or values["natural_inflicts"]) and not values["natural_dice"]:
            message = _("Give this attack its dice, or take away its element and its effects.")
            yield ("natural_dice", "natural_element", "natural_inflicts"), str(message)

    @property
    def natural_edge(self) -> Edge:
        return Edge(
            element=self.natural_element,
            inflicts=tuple(self.natural_inflicts),
            inflicts_on=self.natural_inflicts_on or 0,
        )

    def gear_slots(self) -> list[GearSlot]:
        return [GearSlot(slot.value, str(slot.label)) for slot in OFFERED_IN]

    def grow(self) -> None:
        """P2."""
        ko = not self.hp
        self.hp, self.max_hp = level_up(self.hp, self.max_hp, ko=ko)
        self.mp, self.max_mp = level_up(self.mp, self.max_mp, ko=ko)

    def lasting_effects(self) -> list[str]:
        return [str(EFFECT_NAMES[key]) for key in ["ko"] * (not self.hp) + self.effects]

    @classmethod
    def afflicted(cls) -> models.Q:
        return models.Q(hp=0) | ~models.Q(effects=[])

    def cure(self) -> None:
        self.effects = []


class Slot(models.TextChoices):
    """The first three are the places of the rules' `Loadout`."""

    WEAPON = "weapon", _("Weapon")
    OFF_HAND = "off_hand", _("Off hand")
    ARMOUR = "armour", _("Armour")
    BAG = BAG, _("Bag")


OFFERED_IN = {
    Slot.WEAPON: [Family.WEAPON],
    Slot.OFF_HAND: [Family.WEAPON, Family.SHIELD, Family.GRIMOIRE, Family.TROPHY],
    Slot.ARMOUR: [Family.ARMOUR],
}


class PaliersPossession(Possession):
    sheet = models.ForeignKey(PaliersSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(PaliersItem, models.PROTECT, related_name="possessions")
    slot = models.CharField(max_length=10, choices=Slot, default=Slot.BAG)
    tier = models.PositiveSmallIntegerField(_("tier"), default=1, validators=between(TIERS[0], TIERS[-1]))
    enchantment = models.ForeignKey(PaliersEnchantment, models.PROTECT, null=True, blank=True)
    spells = models.ManyToManyField(PaliersSpell, blank=True)
    """Those written in a grimoire."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "slot"], condition=~models.Q(slot="bag"), name="paliers_one_item_a_slot"
            )
        ]

    @property
    def item_name(self) -> str:
        return f"{self.item} +{self.enchantment_id}" if self.enchantment_id else str(self.item)

    @property
    def written(self) -> list[PaliersSpell]:
        """Its `spells`, even if it is not saved yet."""
        return list(self.spells.all()) if self.pk else []

    @property
    def is_gear(self) -> bool:
        return self.item.kind_id is not None

    @property
    def label(self) -> str:
        if not self.is_gear:
            return str(self)
        label = _("{item} (tier {tier})").format(item=self, tier=self.tier)
        return " · ".join([label, *(spell.name for spell in by_name(self.spells.all()))])

    @property
    def summary(self) -> str:
        if not self.is_gear:
            return self.item.summary
        return describe_gear(self.item.as_gear(self.tier, self.enchantment_id or 0))

    @property
    def unnamed_likeness(self) -> str:
        spells = sorted(spell.key for spell in self.spells.all())
        return ":".join([self.item.key, str(self.tier), str(self.enchantment_id or 0), *spells])

    def fits(self, slot: str) -> bool:
        return self.item.kind is not None and self.item.kind.family in OFFERED_IN[Slot(slot)]

    def maker(self) -> Callable[[str, int], object]:
        same = {
            "item": self.item,
            "tier": self.tier,
            "enchantment_id": self.enchantment_id,
            "own_name": self.own_name,
        }
        spells = list(self.spells.all())
        return lambda slot, count: self.sheet.possessions.create(slot=slot, count=count, **same).spells.set(
            spells
        )
