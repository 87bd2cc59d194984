"""Gives a new character the figures of a scenario's fighter, as templates describe their sheets."""

from equipment.custom.rows import CustomRow
from rpgcombat.rules.custom.definitions import ASK, NEVER
from rpgcombat.rules.custom.keys import MAXIMUM
from rpgcombat.rules.custom.scenario import FighterEntry
from rpgcombat.rules.formulas.values import fold

from ..models.character import Character
from .models import WORN, CustomSheet


def fill(character: Character, entry: FighterEntry) -> CustomSheet:
    """`entry` has the keys of the ruleset's newest version."""
    sheet = CustomSheet(character=character, level=entry.level)
    ids, gauges = sheet.ids, sheet.ids.rules.gauges
    rows = {fold(row.name): row for row in CustomRow.objects.filter(ruleset=character.ruleset)}
    tops = {key.removesuffix(MAXIMUM): top for key, top in entry.gauges.items() if key not in gauges}
    sheet.stats = ids.stats_to_store({key: str(value) for key, value in entry.stats.items()})
    sheet.maxima = ids.by_id("gauges", tops)
    sheet.values = ids.by_id("gauges", {key: value for key, value in entry.gauges.items() if key in gauges})
    sheet.effects = [ids.id_of("effects", key) for key in entry.effects]
    sheet.stance = entry.defence if entry.defence in (NEVER, ASK) else ids.id_of("defences", entry.defence)
    sheet.save()
    sheet.spells.set(rows[fold(name)] for name in entry.spells)
    for row in (rows[fold(name)] for name in entry.gear.values()):
        sheet.possessions.create(item=row, slot=WORN + row.of)
    for name, count in entry.stock().items():
        sheet.possessions.create(item=rows[fold(name)], count=count)
    return sheet
