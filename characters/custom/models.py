"""A sheet under a forum's own rules. It stores its figures by id, and follows the newest version."""

from functools import cached_property

from django.db import models

from equipment.custom.rows import CustomRow, ids_of
from rpgcombat.columns import JSONText
from rpgcombat.rules.custom.definitions import NEVER
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.profile import Profile

from ..models.character import Character, Figures, Gauge, GearSlot
from ..models.possessions import BAG, Possession

WORN = "worn-"
"""With a gear slot's id, it makes a possession's `slot`."""


class CustomSheet(Figures):
    """What a newer version removes stays here, for older combats and in case it comes back."""

    SYSTEM = "custom"

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="custom")
    stats = JSONText(default=dict)
    """Texts: a number such as "7" or "1.5", or a choice. A stat that is left out has its default."""
    maxima = JSONText(default=dict)
    """For the gauges whose maximum each sheet gives."""
    values = JSONText(default=dict)
    """Of the gauges that are carried from fight to fight. One that is left out is full."""
    effects = JSONText(default=list)
    """Those that last, once for each stack."""
    stance = models.CharField(max_length=80, default=NEVER)
    """`never`, `ask` or a defence's id."""
    spells = models.ManyToManyField(CustomRow, blank=True, related_name="known_by")

    @cached_property
    def ids(self) -> Ids:
        assert self.character.ruleset
        return ids_of(self.character.ruleset.version)

    @property
    def profile(self) -> Profile:
        from .profiles import profile_in

        return profile_in(self.ids, self)

    def gauges(self) -> list[Gauge]:
        profile, rules = self.profile, self.ids.rules
        return [
            Gauge(key, gauge.label, profile.start.gauges[key], profile.maxima[key], key == rules.health)
            for key, gauge in rules.gauges.items()
        ]

    def set_gauge(self, key: str, value: int) -> None:
        self.values[self.ids.id_of("gauges", key)] = value

    def gear_slots(self) -> list[GearSlot]:
        gear = self.ids.rules.gear
        return [GearSlot(WORN + self.ids.id_of("gear", key), slot.label) for key, slot in gear.items()]

    def cure(self) -> None:
        self.effects = []


class CustomPossession(Possession):
    sheet = models.ForeignKey(CustomSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(CustomRow, models.PROTECT, related_name="possessions")
    slot = models.CharField(max_length=90, default=BAG)
