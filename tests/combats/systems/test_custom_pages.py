"""The pages of a combat under a forum's own rules."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combats.audiences import agenda
from combats.audiences.stage import stage
from combats.odds.reports import report
from combats.records.checking import check
from combats.records.fighter_cards import FighterCard
from combats.services import creating, declaring
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Forum
from rpgcombat.community.searching import WHOLE
from rpgcombat.rules import commands, scenario_runs
from rpgcombat.rules.commands import Open, SetGauge
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import Simulation
from tests.combats.exports import export
from tests.combats.systems.ninjas import NinjaTable, ninjas
from tests.combats.table import text_of

pytestmark = pytest.mark.usefixtures("in_english")
HTMX = {"HX-Request": "true"}


@pytest.fixture
def duel(gm):
    return NinjaTable(gm).duel()


@pytest.fixture
def as_gm(client, gm):
    client.force_login(gm)
    return client


def declare(client, table, action, url="", **fields):
    fields |= {"round": table.state.round, "action": action, f"target:{action}": table["Bandit"].id}
    return client.post(table.link("Kaito") + url, {"queued": 0} | fields, headers=HTMX)


def test_a_latecomer_cannot_declare_for_a_round_whose_order_is_settled(client, duel):
    duel.join("Aiko")
    page = client.get(duel.link("Aiko"))
    assert "settled without Aiko" in text_of(page)
    assert 'id="declare"' not in page.text
    with pytest.raises(DeclinedError):
        duel.declare("Aiko", "wait")
    duel.resolve()
    duel.declare("Aiko", "wait")
    assert duel.scene().awaited.declared == (duel["Aiko"].id,)


def test_a_ruleset_is_a_system_like_any_other(as_gm, duel):
    pages = [reverse("combats:new"), "/", reverse("combats:search") + "?q=ninjas", duel.url("dashboard")]
    for page in (*pages, duel.link("Kaito"), duel.combat.log_url):
        text = text_of(as_gm.get(page))
        assert "Ninjas" in text
        assert "Custom" not in text


def test_house_rules_are_kept_for_each_ruleset(client, staff, duel):
    client.force_login(staff)
    url = reverse("combats:house_rules")
    assert "Ninjas" in text_of(client.get(url))
    client.post(url, {"shown": "custom-ninjas"})
    assert Forum.current().rule_options["custom-ninjas"] == {"retarget": False}
    created = creating.create(duel.gm, "Autre", "custom-ninjas")
    assert created.head.state["options"] == {"retarget": False}


def test_lists_make_no_query_for_each_combat(as_gm, duel):
    with CaptureQueriesContext(connection) as few:
        as_gm.get("/")
    for title in "ABC":
        creating.create(duel.gm, title, "custom-ninjas")
    with CaptureQueriesContext(connection) as many:
        as_gm.get("/")
    assert len(many) == len(few)


def test_each_action_says_what_it_costs_and_does(client, duel):
    text = text_of(client.get(duel.link("Kaito")))
    assert "Attaque −(1d8 + 1 + Force) PV" in text
    assert "Boule de feu −(3d6 × avantage) PV · Brûlure · Cost 20 Chakra · cooldown 1 turn" in text
    assert "Cost (2 × Coups) Chakra" in text
    assert "70% to hit" in text


def test_a_cooldown_is_shown_and_refuses_until_the_gm_ends_it(as_gm, duel):
    duel.declare("Kaito", "technique", "Bandit", spell=duel.fireball)
    duel.resolve()
    text = text_of(as_gm.get(duel.link("Kaito")))
    assert "Boule de feu Still cooling down. Turns left: 1." in text
    assert "Boule de feu: cooldown · 1 turn" in text
    duel.post(as_gm, "fighter", duel["Kaito"].id, recharge="on", put_on="brulure", duration="3")
    assert not duel["Kaito"].cooldowns
    assert [(held.key, held.turns) for held in duel["Kaito"].effects] == [("brulure", 3)]


@pytest.mark.parametrize(("typed", "shown"), [("3", "Rafale (Coups 3) → Bandit"), ("0", "(Coups 0)")])
def test_an_action_is_declared_with_its_number(client, duel, typed, shown):
    assert shown in text_of(declare(client, duel, "rafale", input_rafale=typed))


def test_a_rulesets_words_stay_text(client, gm):
    document, markup = ninjas(), "<i>x</i>"
    words = {"label": markup, "help": markup}
    document["actions"]["rafale"] |= words | {"input": {"key": "coups", **words}}
    document["defences"]["esquiver"] |= words
    document["gauges"]["chakra"] |= words
    page = client.get(NinjaTable(gm, document).duel().link("Kaito")).text
    assert markup not in page
    assert "&lt;i&gt;x&lt;/i&gt; 1 or more." in page


def test_a_number_out_of_bounds_is_refused_in_place(client, duel):
    assert "less than or equal to 4" in text_of(declare(client, duel, "rafale", input_rafale="5"))
    assert not duel.scene().intents[1].actions


def test_several_actions_show_the_points_left(client, gm):
    document = ninjas()
    document["round"]["actions"] = "3"
    table = NinjaTable(gm, document).duel()
    text = text_of(declare(client, table, "attaque"))
    assert "Action points left: 2 of 3" in text
    assert "Next action" in text


def test_the_odds_give_each_outcome(client, duel):
    text = text_of(declare(client, duel, "attaque", "odds/"))
    assert "Critique 5% Touché 65% Raté 30%" in text


def test_the_odds_of_an_action_on_a_side_list_everyone_on_it(client, gm):
    document = ninjas()
    document["actions"]["rafale"]["target"] = "enemies"
    table = NinjaTable(gm, document).duel()
    table.join("Brigand", is_monster=True)
    text = text_of(declare(client, table, "rafale", "odds/", input_rafale="2"))
    assert "Bandit ≈ 5" in text
    assert "Brigand ≈ 5" in text


def test_a_player_who_asks_sees_the_blow_and_each_defence(client, gm):
    document = ninjas()
    document["actions"]["attaque"]["outcomes"] = [
        {"label": "Touché", "then": [{"lose": "pv", "amount": "9"}], "defences": ["esquiver"]}
    ]
    table = NinjaTable(gm, document).duel()
    declaring.set_stance(table.combat, table.by_player("Kaito"), 1, "ask")
    table.declare("Bandit", "attaque", "Kaito")
    table.resolve()
    text = text_of(client.get(table.link("Kaito")))
    assert "Bandit is about to hit Kaito (Attaque, −9 PV)" in text
    assert "Esquiver 35% avoids the blow · Cost 5 Chakra" in text
    client.post(table.link("Kaito") + "answer/", {"step": table.combat.head.number, "choice": "esquiver"})
    assert any(line.startswith("Kaito defends (Esquiver)") for line in table.log())


def test_an_undone_round_rolls_the_same_dice(duel):
    duel.declare("Kaito", "attaque", "Bandit")
    duel.resolve()
    dice, lines = duel.combat.head.dice, duel.log()
    duel.undo()
    duel.resolve()
    assert duel.combat.head.dice == dice
    assert [line for line in duel.log() if line != "Undone: round 1."] == lines


def test_the_dice_of_several_blows_pass_the_check_unless_their_order_is_changed(duel):
    duel.declare("Kaito", "rafale", "Bandit", input=3)
    duel.resolve()
    duel.undo()
    duel.resolve()
    duel.end()
    exported = export(duel.scene(gm=False))
    assert check(exported).faults == []
    dice = exported.steps[-2].dice
    first = next(index for index, die in enumerate(dice) if "/1/blow.2/" in die.address)
    dice[first : first + 2] = dice[first + 1], dice[first]
    assert any("latest roll to hit" in fault for fault in check(exported).faults)


def test_a_formula_that_fails_at_the_opening_waits_for_a_ruling_and_plays_no_turn(as_gm, gm):
    document = ninjas()
    document["round"]["order"] = "1d20 / agilite"
    table = NinjaTable(gm, document).duel(stats={"agilite": 0})
    text = text_of(as_gm.get(table.url("dashboard")))
    assert "Bandit: the rule “The turn › order of play” cannot be worked out" in text
    assert "1d20" in text
    table.post(as_gm, "answer", text="Bandit joue en dernier.")
    assert (table.state.question, table.state.turn, table.state.acted) == (None, None, [])
    assert [slot.fighter for slot in table.state.queue] == [1, 2]


def test_only_the_gm_is_told_why_a_veiled_fighter_s_formula_fails(gm):
    document = ninjas()
    document["round"]["order"] = "1d20 / agilite"
    table = NinjaTable(gm, document).duel(stats={"agilite": 0})
    table.decide(commands.SetVeil(table["Bandit"].id, True))
    told = ["divides by 0" in agenda.prompt(table.scene(gm=is_gm)).text for is_gm in (True, False)]
    assert told == [True, False]


def test_a_ruling_on_a_joining_does_not_open_the_round(gm):
    document = ninjas()
    document["round"]["out"] = "pv / force <= 0"
    table = NinjaTable(gm, document)
    table.join("Kaito", stats={"force": 0})
    table.answer(text="Kaito tient debout.")
    assert (table.state.opened, table.state.question, table.state.turn) == (False, None, None)


def test_the_simulator_says_that_a_rule_failed(gm):
    document = ninjas()
    document["actions"]["attaque"]["values"]["jet"] = "100 / (1d4 - 1)"
    del document["actions"]["rafale"]
    scene = NinjaTable(gm, document).duel().scene()
    simulation = Simulation(scene.system, scene.state, QuickRoller(1))
    simulation.play()
    assert "could not be worked out" in report(simulation.tally, scene.state).verdict[-1]


def test_the_scenario_download_holds_the_rules_and_the_fighters(as_gm, duel):
    duel.decide(SetGauge(2, "pv", 7))
    state = scenario_runs.starting_state(scenario_runs.parse(as_gm.get(duel.url("scenario")).text))
    assert [(one.name, one.hp) for one in state.fighters] == [("Kaito", 50), ("Bandit", 7)]


def test_a_fighter_made_on_the_spot_takes_the_rulesets_stats(as_gm, duel):
    fields = {"name": "Garde", "level": 2, "count": 1, "side": "Bandits", "visibility": "open"}
    duel.post(
        as_gm, "add", "new", **fields, stat_force="9", stat_element="eau", maximum_chakra="7", dice="2d4"
    )
    profile = duel["Garde"].profile
    assert profile.stats == {"force": 9, "agilite": 5, "element": "eau"}
    assert profile.maxima == {"pv": 60, "chakra": 7}
    assert profile.gear["arme"].formulas == {"degats": "2d4"}


def odd_gauges():
    """With no weapon, and with keys that forms use too."""
    keys = ("name", "side", "revision", "name_change", "about", "duration")
    gauges = {key: {"label": f"Réserve intérieure de volonté n° {index}"} for index, key in enumerate(keys)}
    blow = {"outcomes": [{"label": "Touché", "then": [{"lose": "name", "amount": "1"}]}]}
    return {"format": 1, "name": "Jauges", "gauges": gauges, "actions": {"coup": blow}}


def test_gauges_may_have_any_keys_and_long_labels(as_gm, gm):
    table = NinjaTable(gm, odd_gauges())
    table.join("Kaito")
    table.post(as_gm, "fighter", 1, gauge_0="40", gauge_2_change="-5", name="Kai")
    assert list(table["Kai"].gauges.values()) == [40, 100, 95, 100, 100, 100]
    assert 'name="dice"' not in as_gm.get(table.url("add", "new")).text
    drawn = FighterCard(stage(table.scene()).sides[0].cards[0], 190, "alone")
    words = " ".join(mark.text for line in drawn.marks for _, mark in line)
    assert all(f"volonté n° {index}" in words for index in range(6))
    assert as_gm.get(table.combat.log_url + "card.png")["Content-Type"] == "image/png"


def test_the_summary_uses_the_health_gauges_label(client, gm):
    document = ninjas()
    document["gauges"]["pv"]["label"] = "Vigueur"
    table = NinjaTable(gm, document).duel()
    table.resolve()
    table.end()
    text = text_of(client.get(reverse("combats:summary", args=[table.combat.slug])))
    assert "Vigueur at the end of each round" in text
    assert "HP" not in text


def test_a_fighter_whose_maximum_health_is_nothing_can_be_shown(client, gm):
    document = ninjas()
    document["gauges"]["pv"]["max"], document["round"]["out"] = "0", "chakra = 0"
    table = NinjaTable(gm, document)
    table.join("Kaito")
    table.decide(Open())
    assert "100/100 Chakra" in text_of(client.get(table.link("Kaito")))


def test_loot_from_a_long_list_is_searched(as_gm, gm):
    document = ninjas()
    document["catalogue"]["arme"] |= {f"Kunaï {number}": {} for number in range(WHOLE)}
    table = NinjaTable(gm, document).duel()
    table.join("Hana")
    assert "Kunaï 77" not in as_gm.get(table.url("end"), headers=HTMX).text
    found = as_gm.get(table.url("end"), {"find-loot_1_3-item": "kunai 77"}, headers=HTMX)
    [key] = re.findall(r'<option value="([^"]+)">Kunaï', found.text)
    searched = table.post(as_gm, "end", **{"find-loot_1_0-item": "kunai 77"})
    assert (searched.status_code, f'<option value="{key}">' in searched.text) == (422, True)
    previewed = table.post(as_gm, "end", **{"loot_1_0-item": key, "preview": 1})
    assert "Kunaï 77: 0 → 1" in text_of(previewed)
