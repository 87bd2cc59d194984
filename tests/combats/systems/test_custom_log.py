"""How the log tells a forum's own rules."""

import random

import pytest
from django.utils import translation

from combats.narration.lines import plain
from combats.records.line_checks import faulty_lines, shown_dice
from combats.systems.custom.presenter import PRESENTER
from rpgcombat.rules import codec, commands, scenario_runs
from rpgcombat.rules.custom import documents
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Answer, Plan
from tests import rulesets
from tests.combats.records.test_line_checks import told

SYSTEM = PRESENTER.system
FIGHTS = sorted(rulesets.FILES.parent.glob("*.toml"))


def log_of(action, dice, *, each_turn=(), veiled=False, named_dice=None):
    """Kaito uses `action` on Bandit. Each line is its sentence, then its working."""
    document = rulesets.document() | {"round": {"each_turn": list(each_turn)}, "dice": named_dice or {}}
    document["actions"]["attaque"] |= action
    scenario = scenario_runs.parse(
        documents.write(
            {
                "system": "custom",
                "ruleset_text": documents.write(document),
                "fighters": [
                    {"name": "Kaito", "side": "A", "gear": {"arme": "Katana"}, "gauges": {"chakra": 50}},
                    {"name": "Bandit", "side": "B"},
                ],
                "rounds": [{"actions": [{"by": "Kaito", "do": "attaque", "target": "Bandit"}]}],
                "dice": dice,
            }
        )
    )
    run = scenario_runs.run(scenario)
    run.state.fighters[0].veiled = veiled
    with translation.override("fr"):
        lines = PRESENTER.narrate(run.events, run.state, 1, gm=False)
    texts = (" | ".join(map(plain, [line.sentence, *line.working])) for line in lines)
    return [" ".join(text.split()) for text in texts]


def hit(amount, when=None, **values):
    first = {"label": "Touché", "then": [{"lose": "pv", "amount": amount}]}
    outcomes = [first | {"when": when}, {"label": "Raté"}] if when else [first]
    return {"values": values, "outcomes": outcomes}


@pytest.mark.parametrize(
    ("action", "dice", "line"),
    [
        (
            {},
            {"jet": [41], "degats": [6]},
            " : touché. −12 PV. | Jet [41], seuil 70 | Dégâts [6] + 1 + Force 5 = 12",
        ),
        ({}, {"jet": [85]}, " : raté. | Jet [85], seuil 70"),
        (hit("1d6 * 1.5"), {"step": [3]}, ". −4 PV. | [3] × 1,5 = 4,5, arrondi à 4 PV"),
        (hit("coup", coup="1d6 / 2"), {"coup": [5]}, ". −2 PV. | Coup [5] ÷ 2 = 2,5, arrondi à 2 PV"),
        (hit("1d6 - force"), {"step": [2]}, ". Aucun dégât. | [2] − Force 5 = −3, donc 0 PV"),
        (hit("(1d6 + brulure) * 1"), {"step": [2]}, ". −2 PV. | [2] PV"),
        (
            hit("3", "a > b", a="1d20 + force", b="1d20"),
            {"a": [2], "b": [9]},
            " : raté. | A [2] + Force 5 = 7 ≤ B [9]",
        ),
        (hit("3", "jet = 6", jet="1d6"), {"jet": [6]}, " : touché. −3 PV. | Jet [6]"),
        (hit("3", "force > 9"), {}, " : raté."),
    ],
)
def test_a_blow_shows_the_working_that_matters(action, dice, line):
    assert log_of(action, dice)[0] == f"Kaito attaque Bandit{line}"


def with_a_fumble(*steps):
    action = hit("3", "jet <= 70 + force", jet="1d100")
    action["outcomes"].insert(1, {"label": "Maladresse", "when": "jet >= 96", "then": list(steps)})
    return action


@pytest.mark.parametrize("steps", [[], [{"lose": "pv", "amount": "1", "on": "self"}]])
@pytest.mark.parametrize(
    ("roll", "veiled", "working"),
    [
        (83, False, "Jet [83] > 70 + Force 5 = 75"),
        (83, True, "Jet [83] > 70 + Force ?"),
        (41, False, "Jet [41], seuil 70 + Force 5 = 75"),
        (97, False, "Jet [97], seuil 96"),
    ],
)
def test_a_miss_shows_what_a_hit_needed_and_not_the_fumble(steps, roll, veiled, working):
    assert log_of(with_a_fumble(*steps), {"jet": [roll]}, veiled=veiled)[0].endswith(f"| {working}")


def test_a_miss_shows_the_easiest_success_even_if_that_has_no_steps():
    action = hit("3", "jet >= 10", jet="1d12")
    action["outcomes"].insert(1, {"label": "De justesse", "when": "jet >= 7"})
    assert log_of(action, {"jet": [5]})[0].endswith("raté. | Jet [5], seuil 7")


def test_a_named_die_shows_its_face():
    die = {"sort": {"label": "Dé du sort", "faces": ["Échec", "Réussite"]}}
    action = hit("3", 'jet = "réussite"', jet="sort")
    assert log_of(action, {"jet": [2]}, named_dice=die)[0].endswith("−3 PV. | Dé du sort [2] → Réussite")


@pytest.mark.parametrize(("amount", "dice", "told_as"), [("5", {}, "+5"), ("1d4", {"step": [3, 1]}, "[3]")])
def test_regeneration_has_no_line_of_its_own(amount, dice, told_as):
    lines = log_of(hit("3"), dice, each_turn=[{"gain": "chakra", "amount": amount}])
    assert lines[0] == f"Kaito attaque Bandit. −3 PV. | Début du tour : {told_as} Chakra"
    assert len(lines) == 2


def test_a_veil_leaves_the_dice_and_hides_even_a_bonus_of_nothing():
    action = hit("arme.degats + (force - 5)")
    assert log_of(action, {"step": [6]}, veiled=True)[0].endswith("| [6] + ? + (Force ? − 5) = ? PV")


def steps_of(path):
    """Its rounds with sealed dice, where some are veiled and some are asked how they defend."""
    scenario, rng = scenario_runs.read(path), random.Random(path.name)
    state = scenario_runs.starting_state(scenario)
    for fighter in state.fighters:
        fighter.veiled = rng.random() < 0.4
    for declared in scenario.plans():
        plan = Plan(declared.actions, {one.id: "ask" for one in state.fighters if rng.random() < 0.5})
        answer = None
        while answer is None or state.question:
            roller, began = SealedRoller(path.name), state.round
            try:
                state, events = commands.execute(SYSTEM, state, commands.Play(plan, answer=answer), roller)
            except RefusedError:
                return
            yield told("custom", state, codec.load_events(SYSTEM, codec.dump(events)), roller, began)
            answer = Answer(choice=rng.choice([one.key for one in SYSTEM.choices(state)] or [""]))


@pytest.mark.parametrize("path", FIGHTS, ids=lambda path: path.stem)
def test_every_die_is_shown_once_and_in_order(path):
    for step in steps_of(path):
        assert [die.face for die in shown_dice(step)] == [die.face for die in step.dice]
        assert not list(faulty_lines(step))
