"""From a sheet to a fighter's profile under some version of its ruleset, and back when the combat ends."""

from collections import Counter
from fractions import Fraction

from django.core.exceptions import ValidationError

from equipment.custom.mistakes import explained
from equipment.custom.rows import CustomRow, ids_of, rows_in
from equipment.rows import by_name
from equipment.rulesets import RulesetVersion
from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.definitions import ASK, NEVER, Stat
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import Value, exact, fold
from rpgcombat.rules.state import Condition

from ..models.character import Character
from ..models.possessions import BAG, take_bag_home
from .models import WORN, CustomSheet


def profile_of(character: Character, version: RulesetVersion | None = None) -> Profile:
    """Under the newest version, unless a combat's own is given."""
    sheet = CustomSheet.objects.select_related("character__ruleset__newest").get(character=character)
    return profile_in(ids_of(version) if version else sheet.ids, sheet)


def profile_in(ids: Ids, sheet: CustomSheet) -> Profile:
    """`ids` may be a draft's. Raises ValidationError if the sheet does not fit them."""
    try:
        return sheets.profile_of(ids.rules, read(ids, sheet))
    except RulesetError as error:
        raise ValidationError([explained(ids.rules.definitions, one) for one in error.mistakes]) from None
    except FormulaError as error:
        raise ValidationError(explained(ids.rules.definitions, error.mistake)) from None


def stat_value(stat: Stat, text: str) -> Value:
    """The default, if the stat was of another kind when the text was stored."""
    if stat.choices:
        return fold(text) if fold(text) in stat.choices else stat.default
    try:
        return exact(Fraction(text))
    except (ValueError, ZeroDivisionError, FormulaError):
        return stat.default


def read(ids: Ids, sheet: CustomSheet) -> sheets.Sheet:
    """A monster joins every combat whole. Raises RulesetError if a row that it holds does not fit."""
    rules, whole = ids.rules, sheet.character.is_monster
    held, known = list(sheet.possessions.select_related("item").order_by("pk")), by_name(sheet.spells.all())
    rows = rows_in(ids, {*known, *(one.item for one in held)})

    def is_entry(row: CustomRow, entries: str) -> bool:
        action = rules.actions.get(rows[row].of) if row in rows else None
        return action is not None and action.entries == entries

    bag = {one.item: one.count for one in held if one.slot == BAG and is_entry(one.item, "carried")}
    worn = (rows[one.item] for one in held if one.slot == WORN + one.item.of and one.item in rows)
    values = {} if whole else ids.by_key("gauges", sheet.values)
    effects = filter(None, (ids.key_of("effects", one) for one in sheet.effects))
    return sheets.Sheet(
        level=sheet.level,
        stats={
            key: stat_value(rules.stats[key], text) for key, text in ids.by_key("stats", sheet.stats).items()
        },
        maxima={
            key: top
            for key, top in ids.by_key("gauges", sheet.maxima).items()
            if not rules.gauges[key].maximum
        },
        gauges={key: value for key, value in values.items() if not rules.gauges[key].start},
        gear={row.of: row for row in worn if row.of in rules.gear},
        spells={row.key: rows[row] for row in known if is_entry(row, "known")},
        items={row.key: rows[row] for row in by_name(bag)},
        counts={row.key: count for row, count in bag.items()},
        effects=tuple(key for key in effects if rules.effects[key].lasting),
        stance=ASK if sheet.stance == ASK else ids.key_of("defences", sheet.stance) or NEVER,
    )


def write_back(
    character: Character, before: Condition, after: Condition, version: RulesetVersion | None = None
) -> None:
    """The conditions have the keys of the combat's `version`, and the sheet has the newest one's bounds."""
    sheet = CustomSheet.objects.select_related("character__ruleset__newest").get(character=character)
    played, now = ids_of(version) if version else sheet.ids, sheet.profile
    for key, value in after.gauges.items():
        lasting_id, moved = played.id_of("gauges", key), value - before.gauges[key]
        if moved and (newest := sheet.ids.key_of("gauges", lasting_id)) and newest not in now.starts:
            value = max(now.start.gauges[newest] + moved, now.minima.get(newest, 0))
            sheet.values[lasting_id] = min(value, now.maxima[newest])
    had, has = (Counter(played.id_of("effects", key) for key in one.effects) for one in (before, after))
    sheet.effects = list((Counter(sheet.effects) - (had - has) + (has - had)).elements())
    sheet.save()
    take_bag_home(sheet, CustomRow.objects.filter(ruleset=character.ruleset_id), before, after)
