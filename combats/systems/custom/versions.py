"""Fits a fighter that does not come from its sheet, such as a wounded monster, to a newer version."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.definitions import ASK, NEVER, Row
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.profile import Profile


def upgraded(profile: Profile, old: Ids, new: Ids) -> Profile:
    """It loses what the new version lacks. It keeps its maximum health, and its wounds."""
    rules, start = new.rules, profile.start

    def renamed(section: str, key: str) -> str:
        return new.key_of(section, old.id_of(section, key))

    def rows(given: Mapping[str, Row], entries: str) -> dict[str, Row]:
        fitted = ((key, _row(row, old, new)) for key, row in given.items())
        return {key: row for key, row in fitted if row and rules.actions[row.of].entries == entries}

    maxima = new.by_key("gauges", old.by_id("gauges", profile.maxima))
    values = new.by_key("gauges", old.by_id("gauges", start.gauges))
    effects = filter(None, (renamed("effects", key) for key in start.effects))
    is_a_defence = profile.stance not in (ASK, NEVER)
    sheet = sheets.Sheet(
        level=profile.level,
        stats=new.stats_from_store(old.stats_to_store(profile.figures)),
        maxima={
            key: top for key, top in maxima.items() if key == rules.health or not rules.gauges[key].maximum
        },
        gauges={
            key: value for key, value in values.items() if not rules.gauges[key].start and value < maxima[key]
        },
        gear={row.of: row for one in profile.gear.values() if (row := _row(one, old, new))},
        spells=rows(profile.spells, "known"),
        items=rows(profile.items, "carried"),
        counts=start.items,
        effects=tuple(key for key in effects if rules.effects[key].lasting),
        stance=(renamed("defences", profile.stance) or NEVER) if is_a_defence else profile.stance,
    )
    return replace(sheets.profile_of(rules, sheet, forgiving=True), sheet_name=profile.sheet_name)


def _row(row: Row, old: Ids, new: Ids) -> Row | None:
    if of := new.list_key(old.list_id(row.of)):
        cells = {key: text for key, text in (row.formulas | row.texts).items() if text}
        with suppress(RulesetError):
            fields = new.row_from_store(of, old.row_to_store(row.of, cells))
            return replace(new.rules.checked_rows([(of, row.name or of, fields)])[0], name=row.name)
    return None
