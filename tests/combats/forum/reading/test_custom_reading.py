"""Posts are read with a ruleset's own labels and verbs."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from combats.forum.reading.own_line import own_line
from combats.forum.reading.reader import read
from combats.forum.reading.roster import Roster
from combats.systems.custom.presenter import PRESENTER
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.state import Action
from tests.combats.systems.ninjas import ninjas

SPELLS = ["Boule de feu", "火遁・豪火球", "Огненный шар"]


def scenario_text(**labels):
    document, heal = ninjas(), [{"label": "", "then": [{"gain": "pv", "amount": "5"}]}]
    document["actions"] |= {
        "puissante": {**document["actions"]["attaque"], "label": "Attaque puissante"},
        "morsure": {**document["actions"]["attaque"], "label": "Crocs d'acier", "verbs": ["mord", "croque"]},
        "mediter": {"label": "Méditer", "target": "self", "outcomes": heal},
        "soins": {"label": "Premiers secours", "target": "ally", "outcomes": heal},
        "objet": {"label": "Objet", "target": "ally", "entries": "carried", "outcomes": heal},
    }
    document["defences"]["esquiver"]["verbs"] = ["se dérobe"]
    document["catalogue"] |= {"technique": {name: {} for name in SPELLS}, "objet": {"Pilule": {}}}
    for key, label in labels.items():
        (document["actions"].get(key) or document["defences"][key]).update(label=label, verbs=[label])
    fighters = [
        {"name": "Kaito", "side": "A", "spells": SPELLS, "items": {"Pilule": 1}, "gear": {"arme": "Katana"}},
        {"name": "Sakura", "side": "A"},
        {"name": "Bandit A", "side": "B"},
        {"name": "Bandit B", "side": "B"},
    ]
    return documents.write(
        {"system": "custom", "ruleset_text": documents.write(document), "fighters": fighters}
    )


def roster_with(**labels):
    return Roster("custom", scenario_runs.starting_state(scenario_runs.parse(scenario_text(**labels))))


@pytest.fixture(scope="module")
def roster():
    return roster_with()


def answers(roster, line):
    """In words. A question starts with "?"."""
    found = []
    for finding in read(line, roster).findings:
        found += ["?"] if finding.doubt else []
        for answer in finding.answers:
            words = (PRESENTER.describe(roster.state, roster.state.fighter(1), one) for one in answer.actions)
            found.append(answer.stance or ", ".join(words))
    return found


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Kaito attaque le Bandit A.", "Attaque → Bandit A"),
        ("Kaito frappe le bandit B avec son katana", "Attaque → Bandit B"),
        ("Kaito : Attaque puissante sur Bandit B", "Attaque puissante → Bandit B"),
        ("Kaito lance Boule de feu sur le Bandit A", "Boule de feu → Bandit A"),
        ("Kaito utilise 火遁・豪火球 sur Bandit A", "火遁・豪火球 → Bandit A"),
        ("Kaito : огненный шар → Bandit B", "Огненный шар → Bandit B"),
        ("Kaito mord le Bandit A", "Crocs d'acier → Bandit A"),
        ("Kaito fonce sur le Bandit A et le croque.", "Crocs d'acier → Bandit A"),
        ("Kaito médite.", "Méditer"),
        ("Kaito : Premiers secours sur Sakura", "Premiers secours → Sakura"),
        ("Kaito avale une pilule", "Pilule"),
        ("Kaito : Rafale 3 sur Bandit A", "Rafale (Coups 3) → Bandit A"),
        ("Kaito : Rafale (2) → Bandit B", "Rafale (Coups 2) → Bandit B"),
        ("Kaito : Rafale sur Bandit B, coups : 4", "Rafale (Coups 4) → Bandit B"),
        ("Kaito : Rafale x3 sur Bandit A", "Rafale (Coups 3) → Bandit A"),
        ("Kaito mitraille le Bandit A, 2 coups", "Rafale (Coups 2) → Bandit A"),
        ("Kaito : Rafale sur Bandit A", "Rafale → Bandit A"),
        ("Kaito passe son tour", "Wait"),
    ],
)
def test_a_post_is_read(roster, line, meant):
    assert answers(roster, line) == [meant]


@pytest.mark.parametrize(
    ("order", "stance"),
    [("Défense : esquiver", "esquiver"), ("Défense : esquive", "esquiver"), ("Pas de défense", "never")],
)
def test_a_standing_order_goes_by_the_defences_label(roster, order, stance):
    assert answers(roster, f"Kaito attaque le Bandit A. {order}") == ["Attaque → Bandit A", stance]


@pytest.mark.parametrize(
    "line",
    [
        "Kaito : Rafale 9 sur Bandit A",
        "Kaito : Rafale sur Bandit A depuis 3 lieues de distance",
        "Kaito attaque",
    ],
)
def test_what_is_unsure_is_never_proposed_with_a_number(roster, line):
    found = answers(roster, line)
    assert found[0] == "?" or found == ["Rafale → Bandit A"]


@pytest.mark.parametrize("label", ["⚔", "se", "a, b | en: c", "« x »", "…", "هجوم", "3", "Attaque"])
def test_any_label_leaves_the_rest_readable(label):
    roster = roster_with(mediter=label, esquiver=label)
    assert answers(roster, "Kaito lance Boule de feu sur le Bandit A") == ["Boule de feu → Bandit A"]


@pytest.mark.parametrize("verb", ["récupère", "écope", "garde", "annule", "observe", "change", "tente"])
def test_a_verb_that_staff_gave_counts_though_the_reader_has_a_sense_for_it(verb):
    assert answers(roster_with(mediter=f"{verb}r"), f"Kaito {verb}.") == [f"{verb}r"]


def test_a_defence_named_like_an_attack_is_an_order_only_when_it_is_called_one():
    roster = roster_with(esquiver="Riposte")
    assert answers(roster, "Kaito riposte sur le Bandit A") == ["Attaque → Bandit A"]
    assert answers(roster, "Kaito médite. Défense : riposte") == ["Méditer", "esquiver"]


def test_every_action_has_a_line_that_reads_back(roster):
    kaito = roster.state.fighter(1)
    actions = [
        Action(do="attaque", target=3),
        Action(do="rafale", target=4, input=3),
        Action(do="morsure", target=4),
        Action(do="mediter"),
        Action(do="soins", target=2),
        Action(do="objet", item="Pilule", target=1),
        *(Action(do="technique", spell=name, target=3) for name in SPELLS),
    ]
    lines = [own_line(roster, kaito, [action], language) for language in ("fr", "en") for action in actions]
    assert all(lines), lines
    assert lines[:2] == ["Kaito attaque → Bandit A", "Kaito utilise Rafale 3 → Bandit B"]


def test_the_command_reads_against_a_scenario(tmp_path):
    (scenario := tmp_path / "fight.toml").write_text(scenario_text(), encoding="utf-8")
    (post := tmp_path / "post.txt").write_text("Kaito : Rafale 3 sur Bandit A", encoding="utf-8")
    call_command("read", scenario, post, stdout=(out := StringIO()))
    assert json.loads(out.getvalue())["actions"] == [
        {"by": "Kaito", "do": "rafale", "input": 3, "target": "Bandit A"}
    ]
