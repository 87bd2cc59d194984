import json
import re
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync

from combats.rulesets import duels
from combats.rulesets.example_checks import verdicts_of
from combats.rulesets.trial_reports import report
from combats.rulesets.trials import Trial
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.simulation import Tally
from tests import rulesets

ATTACK = "actions/attaque"


def odds(desk, **asked):
    return report(Trial(desk.draft.ruleset, asked)).odds


def keep(desk, **asked):
    seen = re.search(r'name="seen" value="(\w+)"', desk.text("trial", **asked))[1]
    desk.client.post(desk.url("trial/keep"), {"seen": seen, "seed": "1", **asked})
    return desk.document["examples"][0]


def misses(desk):
    return [miss for one in verdicts_of(desk.draft.ruleset) for miss in one.misses]


def test_chances_are_exact_for_the_action_and_its_defence(desk):
    rulesets.sheet(desk.ruleset, "Kaito", gear={"arme": "Katana"})
    attack, dodge = odds(desk)
    assert [[bar.percent for bar in one.bars] for one in (attack, dodge)] == [[5, 65, 30], [35, 65]]
    assert attack.is_exact
    assert "loses 7.9\u00a0PV on average" in attack.notes[0]


def test_too_many_ways_are_sampled_and_marked(desk):
    desk.send(ATTACK, ("actions.it.values.0", "1d100 + 1d100 - 1d100"))
    assert "Estimated chances" in desk.text("trial")


def test_never_is_said_only_when_no_fighters_could_get_it(desk):
    desk.send(ATTACK, ("actions.it.outcomes.0.when", "jet <= force - 10"))
    assert not odds(desk)[0].warnings
    assert "“Critique” cannot happen between these two" in odds(desk)[0].notes[1]
    desk.send(ATTACK, ("actions.it.outcomes.0.when", "jet <= 80"))
    assert "“Touché” can never happen" in odds(desk)[0].warnings[0]
    assert "can never happen" in desk.text("changes")


def test_a_formula_that_can_fail_is_named(desk):
    desk.send(ATTACK, ("actions.it.values.1", "10 / (1d4 - 1)"))
    assert "It divides by 0" in odds(desk)[0].warnings[0]
    line = duels._line(Tally({"1": 3, "2": 1}, {}, {}, {2: 4}, fights=4, failures=2), ("A", "B"), done=True)
    assert "A wins 75%" in line
    assert "failed 2 times" in line


def test_a_faulty_draft_is_tried_as_it_last_was(desk):
    desk.send(ATTACK, ("actions.it.values.0", "1d"))
    assert "From the last draft that had no mistake" in desk.text("trial", actor="x", seed="y", number="z")


@pytest.mark.parametrize("action", ["strike", "flurry", "spell", "potion", "raise", "meditate"])
def test_any_blow_of_the_trial_makes_an_example_that_holds(desk_for, action, monkeypatch):
    monkeypatch.setattr("combats.rulesets.outcome_odds.SECONDS", 0.01)
    desk = desk_for("everything")
    rulesets.sheet(desk.ruleset, "Ada", gear={"blade": "Moon sickle"}, stats={"blood": "Fée", "wits": 1.5})
    assert keep(desk, action=action, defence="block")["action"] == action
    assert misses(desk) == []
    assert "The rules give what you expect" in desk.text("examples")


def test_an_example_is_checked_at_each_change_and_follows_renames(desk):
    rulesets.sheet(desk.ruleset, "Kaito", gear={"arme": "Katana"})
    keep(desk)
    desk.send(
        "examples", ("examples.0.dice", "41 6"), ("examples.0.outcome", "2"), ("examples.0.loses.0", "12")
    )
    desk.send("gauges", ("gauges.0.label", "Vie"))
    desk.send("stats", ("stats.0.label", "Vigueur"), ("stats.2.choices.0", "Flamme"))
    desk.send("gear", ("gear.0.label", "Lame"), ("gear.0.fields.0.label", "Tranchant"))
    desk.send(ATTACK, ("actions.it.label", "Frappe"), ("actions.it.outcomes.0.when", "jet > 95"))
    assert "1/1" in desk.press(ATTACK, "actions.it.outcomes.1:up")["pieces"]["sidebar"]
    assert "0/1" in desk.send(ATTACK, ("actions.it.values.1", "Lame.Tranchant"))["pieces"]["sidebar"]
    assert misses(desk) == ["The target loses 7 Vie, not 12."]


def test_an_example_takes_one_line_of_the_summary(desk):
    def told():
        return [one.lines for one in desk.client.get(desk.url("changes")).context["passages"]]

    keep(desk)
    desk.send("examples", ("examples.0.label", "Un six"))
    assert told() == [[("added", "Un six")]]
    desk.publish()
    desk.send("examples", ("examples.0.round", "3"))
    assert told() == [[("", "“Un six” has changed.")]]
    desk.press("examples", "examples.0:delete")
    assert told() == [[("removed", "Un six")]]


@pytest.mark.parametrize(
    "examples", [1, [1], [{}], [{"action": "attaque", "colour": 1}], [{"action": "attaque", "dice": ["6"]}]]
)
def test_examples_have_a_strict_shape(examples):
    with pytest.raises(RulesetError, match=r"^examples"):
        Rules.of(rulesets.document() | {"examples": examples})


def test_duels_say_who_has_nothing_to_attack_with(desk, monkeypatch):
    async def follow(job):
        yield SimpleNamespace(tally=Tally({"1": 0, "2": 0}, {}, {}, {100: 1}, fights=1), done=True)

    async def last(lines):
        return [json.loads(one) async for one in lines][-1]

    def warning():
        return async_to_sync(last)(duels.stream(Trial(desk.draft.ruleset, {})))["warning"]

    monkeypatch.setattr(duels.runs, "follow", follow)
    rulesets.sheet(desk.ruleset, "Kaito")
    assert not warning()
    desk.press(ATTACK, "delete", insists=True)
    assert warning().startswith("Kaito has no technique or item for “Technique”, and so never attacks. Once")
    desk.ruleset.rows.all().delete()
    assert "A new opponent has no technique" in warning()
