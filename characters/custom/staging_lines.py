"""Stages a spreadsheet's line on a sheet. Only what differs from the sheet is checked and changed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from equipment import staging
from equipment.custom.rows import RowList
from equipment.spreadsheets.kind import Values
from rpgcombat.rules.custom.definitions import Gauge, Stat

from ..models.character import MAX_LEVEL
from ..models.possessions import BAG
from ..spreadsheets.named_gear import Named
from ..spreadsheets.slots import stage_slot
from . import figures
from .models import WORN, CustomSheet


@contextmanager
def _in_column(key: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({key: error.messages}) from None


def stage_line(sheet: CustomSheet, lists: list[RowList], values: Values, is_new: bool) -> None:
    """Raises ValidationError, by column key."""
    rules = sheet.ids.rules
    before = {} if is_new else {gauge.key: gauge.value for gauge in sheet.gauges()}
    with _in_column("level"):
        sheet.level = values.get("level", sheet.level)
        figures.check_between(sheet.level, 1, MAX_LEVEL)
    for stat in (one for one in rules.stats.values() if not one.formula):
        with _in_column(f"stat:{stat.key}"):
            _stage_stat(sheet, stat, values.get(f"stat:{stat.key}"), is_new)
    for gauge in (one for one in rules.gauges.values() if not one.maximum):
        _stage_maximum(sheet, gauge, values, is_new)
    if "effects" in values:
        with _in_column("effects"):
            _stage_effects(sheet, values["effects"])
    if (stance := values.get("stance")) and stance != sheet.stance_in(sheet.ids):
        sheet.stance = sheet.ids.id_of("defences", stance) if stance in rules.defences else stance
    _stage_possessions(sheet, lists, values)
    for shown in sheet.gauges():  # last, since a maximum may depend on all the rest
        if given := values.get(f"gauge:{shown.key}"):
            with _in_column(f"gauge:{shown.key}"):
                _stage_gauge(sheet, rules.gauges[shown.key], given, before.get(shown.key), shown.maximum)


def _stage_stat(sheet: CustomSheet, stat: Stat, given: Decimal | str | None, is_new: bool) -> None:
    if isinstance(given, Decimal) and (is_new or Fraction(given) != sheet.stat(stat.key)):
        figures.check_stat(stat, given)
        sheet.set_stat(stat.key, f"{given:f}")
    elif isinstance(given, str) and (is_new or given != sheet.stat(stat.key)):
        sheet.set_stat(stat.key, given)
    elif is_new:
        sheet.set_stat(stat.key, stat.default if stat.choices else figures.first_value(stat))


def _stage_maximum(sheet: CustomSheet, gauge: Gauge, values: Values, is_new: bool) -> None:
    """It has its own column, or follows a slash. On a new sheet, one number alone is a full gauge."""
    column, pair = f"max:{gauge.key}", values.get(f"gauge:{gauge.key}", ())
    maximum = values.get(column)
    if maximum is None and (pair[1:] or (is_new and pair and pair[0] > 0)):
        column, maximum = f"gauge:{gauge.key}", pair[-1]
    if maximum is None and is_new:
        maximum = gauge.default
    if maximum is not None and (is_new or maximum != sheet.given_maximum(gauge.key)):
        with _in_column(column):
            figures.check_maximum(gauge, maximum)
        sheet.set_maximum(gauge.key, maximum)


def _stage_gauge(
    sheet: CustomSheet, gauge: Gauge, given: tuple[int, ...], before: int | None, top: int
) -> None:
    value, *stated = given
    if stated and stated[0] != top:
        message = _("The row gives two maximums, {one} and {other}. Keep only one of them.")
        if gauge.maximum:
            message = _("The rules give this sheet a maximum of {other}, not {one}. Write the value alone.")
        raise ValidationError(message.format(one=stated[0], other=top))
    if value != before or stated:
        figures.check_between(value, gauge.minimum, top)
        sheet.set_gauge(gauge.key, value)


def _stage_effects(sheet: CustomSheet, held: Mapping[str, int]) -> None:
    for key, effect in sheet.ids.rules.effects.items():
        if effect.lasting and held.get(key, 0) != sheet.stacks(key):
            figures.check_between(held.get(key, 0), 0, figures.most_stacks(effect))
            sheet.set_stacks(key, held.get(key, 0))


def _stage_possessions(sheet: CustomSheet, lists: list[RowList], values: Values) -> None:
    for rows in lists:
        if f"gear:{rows.key}" in values:
            piece = values[f"gear:{rows.key}"]
            stage_slot(sheet, WORN + rows.id, {piece: 1} if piece.item else {})
        if f"known:{rows.key}" in values:
            others = [row for row in sheet.spells.all() if row.of != rows.id]
            staging.hold(sheet, "spells", [*others, *values[f"known:{rows.key}"]])
    if "bag" in values:
        bag = {Named(one.item, one.own_name): one.count for one in sheet.held() if one.slot == BAG}
        seen = piles_of(sheet)  # without those of a list that the rules no longer have, which stay
        stage_slot(
            sheet, BAG, {pile: count for pile, count in bag.items() if pile not in seen} | values["bag"]
        )


def piles_of(sheet: CustomSheet) -> dict[Named, int]:
    named = {Named(pile.item, pile.own_name): pile.count for pile in sheet.named_piles()}
    return {Named(row): count for row, count in sheet.bag().items()} | named
