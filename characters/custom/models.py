"""A sheet under a forum's own rules. It stores its figures by id, and follows the newest version."""

from django.db import models
from django.utils.functional import cached_property

from equipment.custom.rows import CustomRow, RowList, ids_of
from equipment.rows import by_name
from equipment.rulesets import Ruleset
from rpgcombat.columns import JSONText
from rpgcombat.community.names import fold
from rpgcombat.rules.custom.definitions import ASK, NEVER
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.formulas.values import LIMIT, Value

from ..models.character import Character, Figures, Gauge, GearSlot
from ..models.possessions import BAG, Possession
from .profiles import shown_profile, stat_value

WORN = "worn-"
"""With a gear slot's id, it makes a possession's `slot`."""


class CustomSheet(Figures):
    """What a newer version removes stays here, for older combats and in case it comes back.

    Its methods take the newest version's keys. Those that change a column leave saving to the caller.
    """

    SYSTEM = "custom"
    HIGHEST_GAUGE = LIMIT
    LISTED_WITH = ("possessions__item",)

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="custom")
    stats = JSONText(default=dict)
    """Texts: a number such as "1.5", or a choice with its id. A stat that is left out has its default."""
    maxima = JSONText(default=dict)
    """For the gauges whose maximum each sheet gives."""
    values = JSONText(default=dict)
    """Of the gauges that are carried from fight to fight. One that is left out is full."""
    effects = JSONText(default=list)
    """Those that last, once for each stack."""
    stance = models.CharField(max_length=80, default=NEVER)
    """`never`, `ask` or a defence's id."""
    spells = models.ManyToManyField(CustomRow, blank=True, related_name="known_by")

    @property
    def ruleset(self) -> Ruleset:
        assert self.character.ruleset
        return self.character.ruleset

    @cached_property
    def ids(self) -> Ids:
        return ids_of(self.ruleset.version)

    def stat(self, key: str) -> Value:
        """Of a stat that is no formula."""
        stat, lasting_id = self.ids.rules.stats[key], self.ids.id_of("stats", key)
        if lasting_id not in self.stats:
            return stat.default
        return stat_value(stat, self.ids.stats_from_store({lasting_id: self.stats[lasting_id]})[key])

    def set_stat(self, key: str, value: object) -> None:
        self.stats |= self.ids.stats_to_store({key: str(value)})

    def given_maximum(self, key: str) -> int:
        """Of a gauge whose maximum is no formula."""
        return int(self.maxima.get(self.ids.id_of("gauges", key), self.ids.rules.gauges[key].default))

    def set_maximum(self, key: str, value: int) -> None:
        self.maxima[self.ids.id_of("gauges", key)] = value

    def gauges(self) -> list[Gauge]:
        """As the next combat will start. A gauge whose formula fails shows its default."""
        profile, rules = shown_profile(self), self.ids.rules
        return [
            Gauge(key, gauge.label, profile.start.gauges[key], profile.maxima[key], key == rules.health)
            for key, gauge in rules.gauges.items()
        ]

    def set_gauge(self, key: str, value: int | None) -> None:
        """A full gauge stays full when its maximum rises. None fills it."""
        lasting_id = self.ids.id_of("gauges", key)
        if value is None or value >= shown_profile(self).maxima[key]:
            self.values.pop(lasting_id, None)
        elif not self.ids.rules.gauges[key].start:
            self.values[lasting_id] = value

    def stacks(self, key: str) -> int:
        return int(self.effects.count(self.ids.id_of("effects", key)))

    def set_stacks(self, key: str, count: int) -> None:
        lasting_id = self.ids.id_of("effects", key)
        self.effects = [one for one in self.effects if one != lasting_id] + [lasting_id] * count

    def lasting_effects(self) -> list[str]:
        held = ((one.label, self.stacks(key)) for key, one in self.ids.rules.effects.items() if one.lasting)
        return [label + f" × {stacks}" * (stacks > 1) for label, stacks in held if stacks]

    @classmethod
    def afflicted(cls) -> models.Q:
        return ~models.Q(effects=[])

    def cure(self) -> None:
        self.effects = []

    def stance_in(self, ids: Ids) -> str:
        """`never`, `ask` or a defence's key."""
        return ASK if self.stance == ASK else ids.key_of("defences", self.stance) or NEVER

    def gear_slots(self) -> list[GearSlot]:
        gear = self.ids.rules.gear
        return [GearSlot(WORN + self.ids.id_of("gear", key), slot.label) for key, slot in gear.items()]

    def belongings(self) -> "list[CustomPossession]":
        """Without those of a list that the rules no longer have."""
        return [one for one in self.held() if (rows := self.list_of(one.item)) and not rows.is_known]

    def list_of(self, row: CustomRow) -> RowList | None:
        return RowList(self.ruleset, self.ids, key) if (key := self.ids.list_key(row.of)) else None

    def piece_in(self, slot: RowList) -> "CustomPossession | None":
        return next((one for one in self.held() if one.is_worn and one.item.of == slot.id), None)

    def worn(self, slot: RowList) -> CustomRow | None:
        return held.item if (held := self.piece_in(slot)) else None

    def wear(self, slot: RowList, row: CustomRow | None) -> None:
        if row != self.worn(slot):
            self.possessions.filter(slot=WORN + slot.id).delete()
            if row:
                self.possessions.create(slot=WORN + slot.id, item=row)

    def bag(self) -> dict[CustomRow, int]:
        """Without its `named_piles`."""
        counts = {one.item: one.count for one in self.belongings() if one.slot == BAG and not one.own_name}
        return {row: counts[row] for row in by_name(counts)}

    def named_piles(self) -> "list[CustomPossession]":
        piles = (one for one in self.belongings() if one.slot == BAG and one.own_name)
        return sorted(piles, key=lambda one: fold(one.label))

    def known(self, rows: RowList) -> list[CustomRow]:
        return [] if self._state.adding else by_name(row for row in self.spells.all() if row.of == rows.id)

    def set_known(self, rows: RowList, known: list[CustomRow]) -> None:
        self.spells.remove(*{*self.known(rows)} - {*known})
        self.spells.add(*known)


class CustomPossession(Possession):
    sheet = models.ForeignKey(CustomSheet, models.CASCADE, related_name="possessions")
    item = models.ForeignKey(CustomRow, models.PROTECT, related_name="possessions")
    slot = models.CharField(max_length=90, default=BAG)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "slot", "item", "own_name"], name="custom_one_row_a_pile"
            ),
            models.UniqueConstraint(
                fields=["sheet", "slot"], condition=~models.Q(slot=BAG), name="custom_one_item_a_slot"
            ),
        ]

    @property
    def summary(self) -> str:
        return self.item.summary_in(self.sheet.ids)

    @property
    def is_gear(self) -> bool:
        return bool(self.sheet.ids.key_of("gear", self.item.of))

    @property
    def is_worn(self) -> bool:
        return self.fits(self.slot)

    def fits(self, slot: str) -> bool:
        return slot == WORN + self.item.of
