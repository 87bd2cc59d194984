"""A sheet in its history. Each fact keeps the label of its day, so it reads the same whatever is renamed."""

from django.utils.translation import gettext_lazy as _

from equipment.custom.rows import RowList
from rpgcombat.rules.custom.definitions import Stat
from rpgcombat.rules.formulas.values import Value as StatValue

from ..facts import Facts, Subject, Value
from ..models.character import Character
from ..models.possessions import BAG
from .figures import STANCES
from .models import CustomSheet

LABELS = {
    "maximum": _("maximum"),
    "effects": _("Lasting effects"),
    "stance": _("Defence"),
    **{f"stance:{key}": name for key, name in STANCES.items()},
}


def facts(character: Character) -> Facts:
    return _figures(character.custom) | _possessions(character.custom)


def _figures(sheet: CustomSheet) -> Facts:
    ids, rules = sheet.ids, sheet.ids.rules
    found: Facts = {}
    for gauge in sheet.gauges():
        lasting_id = ids.id_of("gauges", gauge.key)
        if not sheet.character.is_monster and not rules.gauges[gauge.key].start:
            found[Subject("figure", "gauge", lasting_id, gauge.label)] = gauge.value
        found[Subject("rating", "maximum", lasting_id, gauge.label)] = gauge.maximum
    for key, stat in rules.stats.items():
        if not stat.formula:
            found[Subject("figure", "stat", ids.id_of("stats", key), stat.label)] = _stat(
                stat, sheet.stat(key)
            )
    for key, effect in rules.effects.items():
        if effect.lasting and (stacks := sheet.stacks(key)):
            about = ("effects", ids.id_of("effects", key), effect.label)
            found[Subject("rating" if effect.again == "stack" else "listed", *about)] = stacks
    stance = sheet.stance_in(ids)
    found[Subject("figure", "stance")] = rules.defences[stance].label if stance in rules.defences else stance
    return found


def _stat(stat: Stat, value: StatValue) -> Value:
    if isinstance(value, str):
        return stat.choices[value]
    return value if isinstance(value, int) else float(value)


def _possessions(sheet: CustomSheet) -> Facts:
    found: Facts = {}
    for held in sheet.belongings():
        slot = "" if held.slot == BAG or not (rows := sheet.list_of(held.item)) else rows.listed.label
        about = (held.slot, held.item.key, held.item.name)
        found[Subject("held", *about, label=slot, own_name=held.own_name)] = held.count
    for book in (one for one in RowList.all_of(sheet.ruleset) if one.is_known):
        label = book.listed.label
        found |= {
            Subject("listed", "known", row.key, row.name, label=label): True for row in sheet.known(book)
        }
    return found
