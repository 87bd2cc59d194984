"""A Memtis sheet's figures (M1, M2) and possessions."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.kinds import Kind
from equipment.memtis.items import MemtisFamily, MemtisItem
from equipment.memtis.labels import CHARACTERISTICS, STANCE_NAMES
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.states import BONUS, MemtisState
from equipment.number_fields import NumberColumn
from equipment.rows import between, by_name
from rpgcombat.rules.memtis.profile import MAX_ACTIONS, MAX_FIGURE

from ..models.character import Character, GearSlot
from ..models.figures import MortalFigures
from ..models.possessions import BAG, Possession

SLOTS = (Kind.WEAPON, Kind.ARMOUR)
FIGURE = between(0, MAX_FIGURE)


def _characteristic(key: str) -> NumberColumn:
    # Initiative rolls a die of 20 + Agility faces (M3), and no die has more than 1,000.
    return NumberColumn(CHARACTERISTICS[key], default=8, validators=between(0, 980))


def _adjustment() -> NumberColumn:
    return NumberColumn(null=True, blank=True, validators=BONUS)


class MemtisSheet(MortalFigures):
    SYSTEM = "memtis"
    LISTED_WITH = ("states",)
    RECORDED_WITH = ("masteries__family",)
    GAUGES = {"hp": "max_hp"}

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="memtis")
    strength = _characteristic("strength")
    agility = _characteristic("agility")
    constitution = _characteristic("constitution")
    magic = _characteristic("magic")
    mental = _characteristic("mental")
    actions = NumberColumn(_("actions per round"), default=3, validators=between(1, MAX_ACTIONS))
    survival = NumberColumn(pgettext_lazy("Memtis skill", "Survival"), default=0, validators=FIGURE)
    search = NumberColumn(pgettext_lazy("Memtis skill", "Search"), default=0, validators=FIGURE)
    stance = models.CharField(
        _("default standing order"), max_length=10, choices=list(STANCE_NAMES.items()), default="best"
    )

    passive_physical_precision = _adjustment()
    passive_magic_precision = _adjustment()
    passive_dodge = _adjustment()
    passive_parry = _adjustment()
    passive_physical_bonus = _adjustment()
    passive_magic_bonus = _adjustment()
    passive_armour = _adjustment()
    passive_resistance = _adjustment()

    override_physical_precision = _adjustment()
    override_magic_precision = _adjustment()
    override_dodge = _adjustment()
    override_parry = _adjustment()
    override_physical_bonus = _adjustment()
    override_magic_bonus = _adjustment()
    override_armour = _adjustment()
    override_resistance = _adjustment()

    spells = models.ManyToManyField(MemtisSpell, verbose_name=_("spells known"), blank=True)
    states = models.ManyToManyField(MemtisState, verbose_name=_("lasting states"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("Memtis figures")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(hp__gte=0, hp__lte=models.F("max_hp")), name="memtis_gauges_within_bounds"
            )
        ]

    def gear_slots(self) -> list[GearSlot]:
        return [GearSlot(kind.value, str(kind.label)) for kind in SLOTS]

    def lasting_effects(self) -> list[str]:
        return [state.name for state in by_name(self.related("states"))]

    @classmethod
    def afflicted(cls) -> models.Q:
        return models.Q(states__isnull=False)

    def cure(self) -> None:
        self.relist("states", [])


class MemtisMastery(models.Model):
    sheet = models.ForeignKey(MemtisSheet, models.CASCADE, related_name="masteries")
    family = models.ForeignKey(MemtisFamily, models.PROTECT)
    bonus = NumberColumn(validators=FIGURE)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sheet", "family"], name="memtis_one_mastery_a_family")
        ]

    def __str__(self) -> str:
        return f"{self.family} {self.bonus}"


class MemtisPossession(Possession):
    sheet = models.ForeignKey(MemtisSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(MemtisItem, models.PROTECT, related_name="possessions")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "slot", "item", "own_name"], name="memtis_one_row_a_pile"
            ),
            models.UniqueConstraint(
                fields=["sheet", "slot"], condition=~models.Q(slot=BAG), name="memtis_one_item_a_slot"
            ),
        ]
