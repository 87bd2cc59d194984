"""A Kiùkuni sheet's figures, skills and possessions."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.kinds import Kind
from equipment.kiukuni.items import KiukuniItem
from equipment.kiukuni.labels import DAMAGE_TYPES
from equipment.kiukuni.skills import KiukuniSkill
from equipment.kiukuni.spells import KiukuniSpell
from equipment.number_fields import NumberColumn
from equipment.rows import between
from rpgcombat.rules.kiukuni.profile import STARTING_ENERGY

from ..models.character import MAX_GAUGE, Character, GearSlot
from ..models.figures import MortalFigures
from ..models.possessions import BAG, Possession

SINGLE_SLOTS = (Kind.WEAPON, Kind.ARMOUR, Kind.SHIELD)
MAX_FIGURE = 999
FIGURE = between(0, MAX_FIGURE)
BONUS = between(-MAX_FIGURE, MAX_FIGURE)


class KiukuniSheet(MortalFigures):
    SYSTEM = "kiukuni"
    RECORDED_WITH = ("ratings__skill",)
    GAUGES = {"hp": "max_hp", "energy": "max_energy"}

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="kiukuni")
    energy = NumberColumn(
        pgettext_lazy("sheet", "energy"), default=STARTING_ENERGY, validators=between(0, MAX_GAUGE)
    )
    max_energy = NumberColumn(_("maximum energy"), default=STARTING_ENERGY, validators=between(1, MAX_GAUGE))
    strength = NumberColumn(pgettext_lazy("characteristic", "Strength"), default=4, validators=FIGURE)
    agility = NumberColumn(pgettext_lazy("characteristic", "Agility"), default=4, validators=FIGURE)
    composure = NumberColumn(pgettext_lazy("characteristic", "Composure"), default=0, validators=BONUS)
    initiative_bonus = NumberColumn(pgettext_lazy("sheet", "initiative bonus"), default=0, validators=BONUS)
    colossal = models.BooleanField(
        pgettext_lazy("sheet", "colossal"),
        default=False,
        help_text=_("A critical doubles the damage instead of killing it, and it cannot be restrained."),
    )
    natural_type = models.CharField(_("damage type"), max_length=10, choices=DAMAGE_TYPES, default="blunt")
    spells = models.ManyToManyField(KiukuniSpell, verbose_name=_("spells known"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("Kiùkuni figures")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(
                    hp__gte=0, hp__lte=models.F("max_hp"), energy__gte=0, energy__lte=models.F("max_energy")
                ),
                name="kiukuni_gauges_within_bounds",
            )
        ]

    def gear_slots(self) -> list[GearSlot]:
        extras = GearSlot(Kind.EXTRA.value, str(_("Worn extras")), takes_several=True)
        return [*(GearSlot(kind.value, str(kind.label)) for kind in SINGLE_SLOTS), extras]


class KiukuniRating(models.Model):
    """How good a sheet is at a skill (K9, K10)."""

    sheet = models.ForeignKey(KiukuniSheet, models.CASCADE, related_name="ratings")
    skill = models.ForeignKey(KiukuniSkill, models.PROTECT)
    value = NumberColumn(default=0, validators=BONUS)
    critical_bonus = NumberColumn(default=0, validators=FIGURE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "skill"], name="kiukuni_one_rating_a_skill")]

    def __str__(self) -> str:
        return f"{self.skill} {self.value}"


class KiukuniPossession(Possession):
    sheet = models.ForeignKey(KiukuniSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(KiukuniItem, models.PROTECT, related_name="possessions")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "slot", "item", "own_name"], name="kiukuni_one_row_a_pile"
            ),
            models.UniqueConstraint(
                fields=["sheet", "slot"],
                condition=~models.Q(slot__in=[BAG, Kind.EXTRA.value]),
                name="kiukuni_one_item_a_slot",
            ),
        ]
