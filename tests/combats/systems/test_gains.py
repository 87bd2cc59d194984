"""The log tells what a gauge gained, not what the dice offered."""

import pytest
from django.utils import translation

from combats.narration.lines import plain
from combats.systems.registry import presenter_for
from rpgcombat.rules import codec, commands, scenario_runs
from rpgcombat.rules.registry import system_named
from tests.combats.table import text_of

POTION = 'do = "use", item = "Potion"'
# What the scenario defines, the rest of Aude's sheet, her action, the dice, and the amount offered.
CASES = {
    "paliers potion": ('items.Potion.heal = "80"', "hp = 97, max_hp = 100", POTION, "", "80 HP"),
    "paliers ether": ('items.Potion.mp = "80"', "mp = 47, max_mp = 50", POTION, "", "80 MP"),
    "paliers spell": (
        'spells.Soin = { cost = 0, heal = "80" }',
        'hp = 97, max_hp = 100, spells = ["Soin"]',
        'do = "cast", spell = "Soin"',
        "concentration = [2, 2]",
        "80 HP",
    ),
    "paliers regen": (
        "",
        'hp = 97, max_hp = 100, effects = ["regen"]',
        'do = "wait"',
        "regen = [4, 4]",
        "8 HP",
    ),
    "memtis potion": (
        'items.Potion.heal = "80"',
        "hp = 17, max_hp = 20",
        POTION,
        "initiative = [1]",
        "80 HP",
    ),
    "memtis state": (
        'states.Regain = { rounds = 3, heal = "8" }',
        'hp = 17, max_hp = 20, states = ["Regain"]',
        'do = "wait"',
        "initiative = [1]",
        "8 HP",
    ),
    "kiukuni potion": ('items.Potion.heal = "80"', "hp = 17, max_hp = 20", POTION, "", "80 HP"),
    "kiukuni tea": ('items.Potion.energy = "80"', "energy = 37, max_energy = 40", POTION, "", "80 EP"),
    "kiukuni rest": ("", "energy = 37, max_energy = 40", 'do = "rest"', "", "10 EP"),
}


def played(case):
    """Aude lacks 3 points."""
    defined, sheet, action, dice, _offered = CASES[case]
    bag = ", items.Potion = 1" if action == POTION else ""
    return scenario_runs.run(
        scenario_runs.parse(f"""
            system = "{case.split()[0]}"
            {defined}
            fighters = [{{ name = "Aude", side = "party", {sheet}{bag} }}]
            rounds = [{{ actions = [{{ by = "Aude", {action} }}] }}]
            [dice]
            {dice}
        """)
    )


def told(run, events, *, gm=True):
    with translation.override("en"):
        lines = presenter_for(run.scenario.system).narrate(events, run.state, 1, gm=gm)
    return " | ".join(plain(text) for line in lines for text in (line.sentence, *line.working)).replace(
        "\u00a0", " "
    )


@pytest.mark.parametrize("case", CASES)
def test_a_gain_stops_at_the_maximum_and_its_working_says_so(case):
    run, offered = played(case), CASES[case][-1]
    text = told(run, run.events)
    assert f": +3 {offered.split()[1]}." in text
    assert f"Maximum reached: 3 of {offered}" in text
    assert f"+{offered}" not in text


@pytest.mark.parametrize("case", CASES)
def test_an_event_stored_without_its_gain_claims_no_more_than_it_knows(case):
    run = played(case)
    stored = [{key: value for key, value in one.items() if key != "gained"} for one in codec.dump(run.events)]
    text = told(run, codec.load_events(system_named(run.scenario.system), stored))
    assert f": up to +{CASES[case][-1]}." in text


@pytest.mark.parametrize("case", CASES)
def test_a_veil_covers_how_much_was_missing(case):
    run = played(case)
    run.state.fighter(1).veiled = True
    text = told(run, run.events, gm=False)
    assert "+3" not in text
    assert "Maximum" not in text
    assert f": +{CASES[case][-1]}" not in text


def test_the_page_the_post_and_the_export_tell_the_same_gain(table, gm, visit):
    brann = table["Brann"]
    table.decide(commands.SetGauge(brann.id, "hp", brann.profile.max_hp - 2))
    table.declare("Brann", "use", item="potion")
    table.resolve(whole_round=False)
    client, log = visit(gm, "fr"), table.combat.log_url
    assert "+2 PV" in text_of(client.get(log))
    assert "+2 PV" in text_of(client.get(table.combat.get_absolute_url() + "post/"))
    assert "+2\u00a0PV" in "".join(
        word
        for line in client.get(log + "export.json").json()["steps"][-1]["lines"]
        for word in line["sentence"]
    )
