"""The public pages of a forum's own rules, written from one version of a ruleset."""

from dataclasses import replace
from functools import cache, partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rpgcombat.rules.custom.definitions import Effect, Listed
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import fold

from ..reference.sections import Entry, Group, Section
from ..reference.system import Reference
from ..reference.terms import Term
from ..rows import by_name
from ..rulesets import RulesetVersion
from . import sentences, topics
from .rows import CustomRow, ids_of
from .topics import Topic, pair
from .wording import Wording


def _anchor(key: str) -> str:
    return f"effect-{key}"


def _effect_topic(words: Wording, effect: Effect) -> Topic:
    lines = [line for line in sentences.of_effect(words, effect) if line]
    return Topic(_anchor(effect.key), effect.label, effect.help, [" ".join(lines)])


def _terms(rules: Rules) -> dict[str, Term]:
    """By the effect's key."""
    effects = {key: _effect_topic(Wording(rules), effect) for key, effect in rules.effects.items()}
    return {
        key: Term(one.anchor, one.title, " ".join([one.help, *one.lines]).strip())
        for key, one in effects.items()
    }


def _figures(version: RulesetVersion) -> dict[str, object]:
    rules = ids_of(version).rules
    words = Wording(rules)
    roundings = {"down": _("rounded down"), "up": _("rounded up"), "nearest": _("rounded to the nearest")}
    return {
        "name": rules.name,
        "version": version,
        "rulebook": REFERENCE.under(version).rulebook,
        "rounding": roundings[rules.definitions.rounding],
        "stats": [pair(stat, sentences.of_stat(words, stat)) for stat in rules.stats.values()],
        "gauges": [pair(gauge, sentences.of_gauge(words, gauge)) for gauge in rules.gauges.values()],
        "slots": [topics.slot_topic(rules, slot) for slot in rules.gear.values()],
        "order": " ".join(sentences.of_order(words)),
        "turn": list(sentences.of_turn(words)),
        "going_out": " ".join(sentences.of_going_out(words)),
        "actions": [topics.move_topic(rules, action) for action in rules.actions.values()],
        "defences": [topics.move_topic(rules, defence) for defence in rules.defences.values()],
        "effects": [_effect_topic(words, effect) for effect in rules.effects.values()],
        "tables": [topics.table_topic(rules, table) for table in rules.tables.values()],
        "dice": [topics.die_topic(rules, die) for die in rules.dice.values()],
    }


def _sections(version: RulesetVersion) -> list[Section]:
    ids = ids_of(version)
    rules, rows = ids.rules, dict[str, list[CustomRow]]()
    for row in by_name(CustomRow.objects.filter(ruleset=version.ruleset_id, retired=False)):
        rows.setdefault(ids.list_key(row.of), []).append(row)
    terms, sections = _terms(rules), []
    for key, listed in rules.lists.items():
        anchor, describe = topics.list_anchor(rules, key), cache(partial(_cell, rules, listed))
        entries = []
        for row in rows.get(key, ()):
            given = row.fields_in(ids)
            cells = {field: given.get(field, one.default) for field, one in listed.fields.items()}
            summary = " · ".join(filter(None, (describe(field, text) for field, text in cells.items())))
            effects = (text for field, text in cells.items() if listed.fields[field].kind == "effect")
            entries.append(Entry(row.name, summary, terms=[terms[one] for one in effects if one in terms]))
        sections.append(Section(anchor, listed.label, anchor, [Group(entries)], listed.help))
    return sections


def _cell(rules: Rules, listed: Listed, key: str, text: str) -> str:
    """Nothing, for a cell that is empty or 0. One that no longer fits the rules is shown as it is."""
    field = listed.fields[key]
    try:
        words = Wording(rules, rules.actions.get(listed.key))
        shown = sentences.cell(words, field, fold(text) if field.choices else text)
    except (FormulaError, KeyError):
        shown = text
    if not shown or (shown == "0" and field.default == "0"):
        return ""
    return _("{column}: {value}").format(column=field.label, value=shown)


class CustomReference(Reference):
    def under(self, version: RulesetVersion | None) -> Reference:
        assert version
        return replace(
            self, version=version, sections=partial(_sections, version), figures=partial(_figures, version)
        )


REFERENCE = CustomReference(
    key="custom",
    letter="",
    in_short=gettext_lazy("This forum's own system, written by its staff."),
    sections=tuple,
    figures=dict,
    effect_anchor=_anchor,
)
