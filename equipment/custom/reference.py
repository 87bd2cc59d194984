"""The public pages of a forum's own rules, written from one version of a ruleset."""

from dataclasses import replace
from functools import lru_cache, partial

from django.db.models import QuerySet
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from rpgcombat.rules.custom.definitions import Effect
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.reading import MAX_ROWS
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.values import fold

from ..reference.sections import Entry, Group, Section
from ..reference.system import Reference
from ..reference.terms import Term
from ..rows import PUBLIC
from ..rulesets import RulesetVersion
from . import sentences, topics
from .labels import row_summary
from .rows import CustomRow, ids_of
from .topics import Topic, pair
from .wording import Wording


def _anchor(key: str) -> str:
    return f"effect-{key}"


def _effect_topic(words: Wording, effect: Effect) -> Topic:
    lines = [line for line in sentences.of_effect(words, effect) if line]
    return Topic(_anchor(effect.key), effect.label, effect.help, [" ".join(lines)])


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
    ids, language = ids_of(version), get_language()
    entries: dict[str, list[Entry]] = {key: [] for key in ids.rules.lists}
    rows = CustomRow.objects.filter(PUBLIC, ruleset=version.ruleset_id).values_list(
        "name", "of", "cells", "description"
    )
    for name, of, cells, description in sorted(rows, key=lambda row: fold(row[0])):
        if key := ids.list_key(of):
            entries[key].append(_entry(ids, key, name, description, tuple(cells.items()), language))
    anchors = {key: topics.list_anchor(ids.rules, key) for key in entries}
    return [
        Section(anchors[key], listed.label, anchors[key], [Group(entries[key])], listed.help)
        for key, listed in ids.rules.lists.items()
    ]


@lru_cache(maxsize=2 * MAX_ROWS)
def _entry(
    ids: Ids, of: str, name: str, description: str, stored: tuple[tuple[str, str], ...], language: str
) -> Entry:
    """It is remembered, so that an edit of one row has no other written again.

    `language` is the active one.
    """
    rules, given = ids.rules, ids.row_from_store(of, dict(stored))
    fields = rules.lists[of].fields
    cells = {key: given.get(key, field.default) for key, field in fields.items()}
    summary = row_summary(rules, rules.lists[of], cells)
    effects = (rules.effects.get(text) for key, text in cells.items() if fields[key].kind == "effect")
    terms = [_term(rules, effect.key, language) for effect in effects if effect]
    return Entry(name, summary, terms=terms, description=description)


@lru_cache(maxsize=1024)
def _term(rules: Rules, key: str, language: str) -> Term:
    topic = _effect_topic(Wording(rules), rules.effects[key])
    return Term(topic.anchor, topic.title, " ".join([topic.help, *topic.lines]).strip())


class CustomReference(Reference):
    def under(self, version: RulesetVersion | None) -> Reference:
        assert version
        return replace(
            self, version=version, sections=partial(_sections, version), figures=partial(_figures, version)
        )

    def tables(self) -> list[QuerySet[CustomRow]]:
        return [CustomRow.objects.filter(ruleset=self.rulebook.ruleset)]


REFERENCE = CustomReference(
    key="custom",
    letter="",
    in_short=gettext_lazy("This forum's own system, written by its staff."),
    sections=tuple,
    figures=dict,
    effect_anchor=_anchor,
)
