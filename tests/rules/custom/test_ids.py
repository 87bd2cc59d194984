"""Ids outlast renaming, so what is stored by id fits every version."""

from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgcombat.rules.custom import documents, ids, mentions
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.ruleset import Rules

RULES = """
format = 1
name = "Test"
stats = { force = {}, agilite = {} }
gauges = { pv = {} }
effects = { poison = {}, gel = {} }
tables.bonus = { from = [[0, 1]] }
dice.destin = { faces = [1, 2] }
gear.arme.fields = { degats = {}, poids = {} }

[actions.sort]
entries = "known"
input = { key = "mise" }
fields = { puissance = {}, effet = { effect = true } }
outcomes = [{ label = "Touché" }]
"""
FORMULA = "Force + cible.Agilité * pv_max - cible.pv + Arme.Dégâts + bonus(niveau) + destin + mise + poison"


class Version:
    """Each change gives the next one."""

    def __init__(self, document=None, table=None, former=()):
        self.document = document or documents.read(RULES)
        self.table = ids.completed(table or {}, self.document, former)
        self.past = [self.table, *former]

    @property
    def ids(self):
        return Ids(Rules.of(self.document), self.table)

    def renamed(self, path, key):
        subject = tuple(path.split("."))
        document = mentions.renamed(self.document, subject, key)
        return Version(document, ids.moved(self.table, subject, key), self.past)

    def _edited(self, path, edit):
        *owners, key = path.split(".")
        part = document = deepcopy(self.document)
        for step in owners:
            part = part.setdefault(step, {})
        edit(part, key)
        return Version(document, self.table, self.past)

    def without(self, path):
        return self._edited(path, dict.pop)

    def plus(self, path):
        return self._edited(path, lambda part, key: part.setdefault(key, {}))

    def store(self, formula):
        return self.ids.row_to_store("sort", {"puissance": formula})

    def read(self, stored, of="sort"):
        return next(iter(self.ids.row_from_store(of, stored).values()))

    def mistakes(self, stored):
        with pytest.raises(RulesetError) as refusal:
            self.ids.rules.checked_rows([("sort", "Éclair", self.ids.row_from_store("sort", stored))])
        return [one.code for one in refusal.value.mistakes]


FIRST = Version()


def test_a_formula_keeps_its_spelling_while_nothing_is_renamed():
    assert FIRST.read(FIRST.store(FORMULA)) == FORMULA


@pytest.mark.parametrize(
    ("path", "key", "old", "new"),
    [
        ("stats.force", "vigueur", "Force", "vigueur"),
        ("stats.agilite", "vitesse", "Agilité", "vitesse"),
        ("gauges.pv", "vie", "pv", "vie"),
        ("gear.arme", "lame", "Arme", "lame"),
        ("gear.arme.fields.degats", "tranchant", "Dégâts", "tranchant"),
        ("tables.bonus", "prime", "bonus", "prime"),
        ("dice.destin", "hasard", "destin", "hasard"),
        ("effects.poison", "venin", "poison", "venin"),
        ("actions.sort.input", "pari", "mise", "pari"),
        ("actions.sort.fields.effet", "suite", "", ""),
    ],
)
def test_a_row_follows_a_renaming_both_ways(path, key, old, new):
    later, reworded = FIRST.renamed(path, key), FORMULA.replace(old, new)
    assert later.read(FIRST.store(FORMULA)) == reworded
    back = FIRST.read(later.store(reworded))
    assert back == FORMULA.replace(old, path.rpartition(".")[2] if old[:1].isupper() else old)


def swapped(version, section, one, other):
    version = version.renamed(f"{section}.{one}", "passage").renamed(f"{section}.{other}", one)
    return version.renamed(f"{section}.passage", other)


def test_two_names_can_be_swapped():
    later = swapped(swapped(FIRST, "stats", "force", "agilite"), "gear.arme.fields", "degats", "poids")
    assert later.ids.by_key("stats", {"force": 7, "agilite": 2}) == {"agilite": 7, "force": 2}
    assert later.read(FIRST.store("force - agilite + arme.poids")) == "agilite - force + arme.degats"
    assert later.ids.row_from_store("arme", {"degats": "1d6"}) == {"poids": "1d6"}


def test_an_effect_in_a_cell_follows_its_renaming():
    stored = FIRST.ids.row_to_store("sort", {"effet": "poison"})
    assert swapped(FIRST, "effects", "poison", "gel").read(stored) == "gel"
    assert FIRST.read(FIRST.ids.row_to_store("sort", {"effet": ""})) == ""


def test_what_comes_back_under_its_name_has_its_values():
    gone = FIRST.without("stats.force")
    assert gone.ids.by_key("stats", {"force": 7}) == {}
    assert gone.plus("stats.chance").plus("stats.force").ids.by_key("stats", {"force": 7}) == {"force": 7}


def test_a_field_comes_back_though_its_slot_was_renamed_meanwhile():
    later = (
        FIRST.without("gear.arme.fields.poids").renamed("gear.arme", "lame").plus("gear.lame.fields.poids")
    )
    assert later.ids.row_from_store("lame", {"poids": "3"}) == {"poids": "3"}


def test_a_new_thing_under_a_name_that_was_given_up_has_no_values():
    later = FIRST.renamed("stats.force", "vigueur").plus("stats.force")
    assert later.ids.by_key("stats", {"force": 7}) == {"vigueur": 7}
    assert later.read(later.store("force + vigueur")) == "force + vigueur"
    assert FIRST.mistakes(later.store("force")) == ["unknown_name"]


@pytest.mark.parametrize(
    ("formula", "later"),
    [
        ("force", FIRST.without("stats.force").renamed("stats.agilite", "force")),
        ("force", FIRST.without("stats.force").plus("gauges.force")),
        ("force", FIRST.without("stats.force").renamed("actions.sort.input", "force")),
        ("pv_max", FIRST.plus("gauges.vie").without("gauges.pv").plus("stats.pv_max")),
        ("arme.poids", FIRST.without("gear.arme.fields.poids").renamed("gear.arme.fields.degats", "poids")),
        ("mise", FIRST.without("actions.sort.input").plus("stats.mise")),
    ],
)
def test_a_removed_name_is_never_read_as_what_now_bears_it(formula, later):
    assert len(later.mistakes(FIRST.store(formula))) == 1


def test_a_key_that_a_faulty_draft_had_does_not_become_an_id():
    later = FIRST.plus("stats.niveau").renamed("stats.niveau", "rang")
    assert later.read(later.store("rang + niveau")) == "rang + niveau"


def test_an_action_and_a_stat_may_share_a_key():
    later = FIRST.plus("stats.sort")
    assert len(set(later.table.values())) == len(later.table)
    assert later.read(later.store("sort")) == "sort"


NAMES = st.sampled_from(["force", "agilite", "force_2", "pv", "pv_max", "pv_2", "vie", "vie_max"])


@given(st.lists(st.tuples(st.sampled_from(["stats", "gauges"]), NAMES, NAMES), max_size=12))
def test_whatever_is_renamed_added_or_removed_a_stored_name_means_the_same_thing_or_nothing(changes):
    versions = [FIRST]
    for section, one, other in changes:
        last, path = versions[-1], f"{section}.{one}"
        if one not in last.document[section]:
            later = last.plus(path)
        else:
            later = last.without(path) if other in last.document[section] else last.renamed(path, other)
        try:
            Rules.of(later.document)
        except RulesetError:
            continue
        versions.append(later)
    words = [
        {
            (lasting, end): path.partition(".")[2] + end
            for path, lasting in version.table.items()
            for end in ("", "_max")
        }
        for version in versions
    ]
    all_ids = [version.ids for version in versions]
    for written, known in zip(all_ids, words, strict=True):
        for meaning in (one for one in known if _is_a_figure(written, *one)):
            stored = written.row_to_store("sort", {"puissance": known[meaning]})
            for reader, names in zip(all_ids, words, strict=True):
                word = reader.row_from_store("sort", stored)["puissance"]
                assert word == names[meaning] if meaning in names else word not in reader.rules.own_names


def _is_a_figure(version, lasting_id, end):
    return version.key_of("gauges", lasting_id) or (not end and version.key_of("stats", lasting_id))
