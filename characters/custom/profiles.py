"""From a sheet to a fighter's profile under some version of its ruleset, and back when the combat ends."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError

from equipment.custom.mistakes import explained
from equipment.custom.rows import CustomRow, ids_of, rows_in
from equipment.rows import by_name
from equipment.rulesets import RulesetVersion
from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.definitions import Row, Stat
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import Value, exact
from rpgcombat.rules.state import Condition

from ..models.character import Character
from ..models.possessions import BAG, take_bag_home
from .figures import most_stacks

if TYPE_CHECKING:
    from .models import CustomSheet


def _as_stored(character: Character) -> "CustomSheet":
    return Character.objects.select_related("custom", "ruleset__newest").get(pk=character.pk).custom


def profile_of(character: Character, version: RulesetVersion | None = None) -> Profile:
    """Under the newest version, unless a combat's own is given."""
    sheet = _as_stored(character)
    return profile_in(ids_of(version) if version else sheet.ids, sheet)


def profile_in(ids: Ids, sheet: "CustomSheet") -> Profile:
    """`ids` may be a draft's. Raises ValidationError if the sheet does not fit them."""
    try:
        return sheets.profile_of(ids.rules, read(ids, sheet))
    except RulesetError as error:
        raise ValidationError([explained(ids.rules.definitions, one) for one in error.mistakes]) from None
    except FormulaError as error:
        raise ValidationError(explained(ids.rules.definitions, error.mistake)) from None


def shown_profile(sheet: "CustomSheet", worn: Iterable[CustomRow] | None = None) -> Profile:
    """Its figures alone, for a page, with `worn` in place of its gear. It never fails."""
    figures = _figures(sheet.ids, sheet)
    worn = [one.item for one in sheet.held() if one.is_worn] if worn is None else worn
    with suppress(RulesetError):
        figures = replace(figures, gear=_gear(sheet.ids, rows_in(sheet.ids, worn).values()))
    return sheets.profile_of(sheet.ids.rules, figures, forgiving=True)


def stat_value(stat: Stat, text: str) -> Value:
    """The default, if the stat was of another kind when the text was stored."""
    if stat.choices:
        return text if text in stat.choices else stat.default
    try:
        return exact(Fraction(text))
    except (ValueError, ZeroDivisionError, FormulaError):
        return stat.default


def _gear(ids: Ids, rows: Iterable[Row]) -> dict[str, Row]:
    return {row.of: row for row in rows if row.of in ids.rules.gear}


def _figures(ids: Ids, sheet: "CustomSheet") -> sheets.Sheet:
    """A monster joins every combat whole."""
    rules, stats, maxima = ids.rules, ids.stats_from_store(sheet.stats), ids.by_key("gauges", sheet.maxima)
    values = {} if sheet.character.is_monster else ids.by_key("gauges", sheet.values)
    effects = filter(None, (ids.key_of("effects", one) for one in sheet.effects))
    return sheets.Sheet(
        level=sheet.level,
        stats={key: stat_value(rules.stats[key], text) for key, text in stats.items()},
        maxima={key: top for key, top in maxima.items() if not rules.gauges[key].maximum},
        gauges={key: value for key, value in values.items() if not rules.gauges[key].start},
        effects=tuple(key for key in effects if rules.effects[key].lasting),
        stance=sheet.stance_in(ids),
    )


def read(ids: Ids, sheet: "CustomSheet") -> sheets.Sheet:
    """Raises RulesetError if a row that it uses does not fit."""

    def is_entry(row: CustomRow, entries: str) -> bool:
        action = ids.rules.actions.get(ids.key_of("actions", row.of))
        return action is not None and action.entries == entries

    held = sheet.held()
    known = by_name(row for row in sheet.spells.all() if is_entry(row, "known"))
    bag = {one.item: one.count for one in held if one.slot == BAG and is_entry(one.item, "carried")}
    worn = [one.named_item for one in held if one.is_worn]
    rows = rows_in(ids, [*worn, *known, *bag])
    return replace(
        _figures(ids, sheet),
        gear=_gear(ids, (rows[row] for row in worn if row in rows)),
        spells={row.key: rows[row] for row in known},
        items={row.key: rows[row] for row in by_name(bag)},
        counts={row.key: count for row, count in bag.items()},
    )


def write_back(
    sheet: "CustomSheet", before: Condition, after: Condition, version: RulesetVersion | None = None
) -> None:
    """The conditions have the keys of the combat's `version`, and the sheet has the newest one's bounds."""
    played = ids_of(version) if version else sheet.ids
    _take_gauges_home(sheet, played, before, after)
    had, has = (Counter(played.id_of("effects", key) for key in one.effects) for one in (before, after))
    effects = Counter(sheet.effects) - (had - has) + (has - had)
    for lasting_id, count in effects.items():  # another combat may have brought the same effect
        if effect := sheet.ids.rules.effects.get(sheet.ids.key_of("effects", lasting_id)):
            effects[lasting_id] = min(count, most_stacks(effect))
    sheet.effects = list(effects.elements())
    take_bag_home(sheet, sheet.ruleset.rows.all(), before, after)


def _take_gauges_home(sheet: "CustomSheet", played: Ids, before: Condition, after: Condition) -> None:
    try:
        now = profile_in(sheet.ids, sheet).start.gauges
    except ValidationError:  # its maxima are not known, and it still keeps its wounds
        now = None
    for key, value in after.gauges.items():
        lasting_id, moved = played.id_of("gauges", key), value - before.gauges[key]
        gauge = sheet.ids.rules.gauges.get(sheet.ids.key_of("gauges", lasting_id))
        if not moved or played.rules.gauges[key].start:
            continue
        if gauge and now:
            sheet.set_gauge(gauge.key, max(now[gauge.key] + moved, gauge.minimum))
        else:
            sheet.values[lasting_id] = sheet.values.get(lasting_id, before.gauges[key]) + moved
