"""Kiùkuni from the pages. Extreme skills, rates and fixed damage make the sealed dice harmless."""

import re
from pathlib import Path

import pytest
from django.utils import translation
from msgspec.structs import replace

from combats.audiences.agenda import agenda
from combats.narration.lines import plain
from combats.services import roster
from combats.systems.registry import presenter_for
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni import actions
from rpgcombat.rules.kiukuni.commands import Begin, RollCheck
from rpgcombat.rules.kiukuni.profile import Armour, Gear, Profile, Spell, Strike, Weapon
from rpgcombat.rules.kiukuni.state import Ambush, Surprise
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Condition
from tests.combats.table import Table, text_of
from tests.replaying import replayed

SCENARIOS = Path(__file__).parents[2] / "scenarios" / "kiukuni"
HTMX = {"HX-Request": "true"}
SWORD = Weapon(
    name="Épée",
    skill="sword",
    strikes=(
        Strike(name="taille", type="slashing", dice=Dice.fixed(12)),
        Strike(name="pommeau", type="blunt", dice=Dice.fixed(4)),
    ),
)


def join(table, name, side, visibility="open", **sheet):
    usual = {"max_hp": 30, "max_energy": 20, "weapon": SWORD, "skills": {"sword": 60, "brawling": 50}} | sheet
    profile = Profile(start=Condition(gauges={"hp": usual["max_hp"], "energy": usual["max_energy"]}), **usual)
    recruit = roster.Recruit(name, side, profile, for_player=side == "Héros", visibility=visibility)
    roster.add(table.combat, table.by_gm, [recruit])


def seated(gm, foe=(), **options):
    table = Table(gm, "kiukuni", **{"critical_rate": 0, "fumble_rate": 0} | options)
    join(table, "Aude", "Héros", strength=6, agility=6, composure=100)
    join(table, "Brann", "Héros", strength=3, agility=3)
    join(table, "Loup", "Meute", strength=2, agility=2, armour=Armour(slashing=11), **dict(foe))
    return table


def begun(table):
    table.decide(Begin())
    table.declare("Loup", "wait")
    return table


@pytest.fixture
@replayed
def table(gm):
    return begun(seated(gm))


def queue(client, table, name, action, target=None, **fields):
    fields |= {"round": table.state.round, "action": action}
    fields["queued"] = len(table.scene().intents[table[name].id].declared)
    fields |= {f"target:{action}": table[target].id} if target else {}
    return client.post(table.link(name), fields, headers=HTMX)


def panel(client, table, name):
    return text_of(client.get(table.link(name), headers=HTMX))


def test_the_order_is_announced_with_pa_and_second_actions(table, visit):
    assert (
        table.log()[-1]
        == "Order: Aude (AP 6.00), Brann (AP 3.00), Loup (AP 2.00), Aude (second action, AP 1.50)."
    )
    assert "Aude PA 1,50 seconde action" in text_of(visit(language="fr").get(table.link("Aude")))


def test_two_actions_cost_five_pa_in_the_next_round(table, visit):
    queue(visit(), table, "Aude", "attack:taille", "Loup")
    assert "Two actions: −5 AP next round" in text_of(queue(visit(), table, "Aude", "attack:pommeau", "Loup"))
    table.resolve()
    assert (table["Loup"].hp, table["Aude"].energy) == (25, 18)
    assert table.log()[-1] == "Order: Brann (AP 3.00), Loup (AP 2.00), Aude (AP 1.00)."


def test_each_strike_shows_its_type_against_the_targets_armour(table, visit):
    page = panel(visit(), table, "Aude")
    assert "Attack (taille) Épée · 12 slashing · 1 EP" in page
    assert "Loup Unhurt · 100% to hit · armour 11 (slashing)" in page
    assert "Loup Unhurt · 100% to hit · no armour (blunt)" in page


def test_without_energy_one_rests(table, visit):
    table.decide(SetGauge(2, "energy", 0))
    assert "It takes 1 EP." in text_of(queue(visit(), table, "Brann", "attack:taille", "Loup"))
    queue(visit(), table, "Brann", "rest")
    table.resolve()
    assert "Brann rests: +5 EP." in table.log()


def test_the_ambushed_are_neither_awaited_nor_late_and_are_told_why(gm, visit):
    table = seated(gm)
    assert "Choose the side" in text_of(table.post(visit(gm), "open", opening="ambush"))
    table.post(visit(gm), "open", opening="ambush", side="Meute", outcome="unseen")
    shown = agenda(table.scene())
    assert (shown.players, [row.name for row in shown.rows]) == (0, ["Loup"])
    page = panel(visit(), table, "Aude")
    assert "Only the other side acts in this round" in page
    assert "Declare" not in page
    assert queue(visit(), table, "Aude", "rest").status_code == 422


def test_a_rolled_ambush_is_spoiled_by_one_good_observer(gm, visit):
    table = seated(gm, foe={"skills": {"observation": 50}})
    table.post(visit(gm), "open", opening="ambush", side="Héros", outcome="rolled")
    assert table.log()[-3:-1] == ["Loup senses the danger.", "The ambush (Héros) is spoiled: everyone acts."]


def test_a_mutual_surprise_announces_its_mean(gm, visit):
    table = seated(gm)
    table.post(visit(gm), "open", opening="surprise")
    totals = [event["total"] for event in table.combat.head.events if event["kind"] == "initiative_rolled"]
    assert f"The mean initiative is {sum(totals) / 3:.2f}:" in table.log(gm=False)[-2]
    assert agenda(table.scene()).players == 1
    assert "Only those who rolled above the mean act" in panel(visit(), table, "Brann")


@pytest.mark.parametrize("half", [{"part": "la patte"}, {"why": "Pour le ralentir."}])
def test_aiming_takes_both_where_and_why(table, visit, half):
    response = queue(visit(), table, "Brann", "attack:pommeau", "Loup", **half)
    assert response.status_code == 422
    assert re.search(r"<details open><summary>Aim.*This field is required", response.text, re.DOTALL)
    assert next(iter(half.values())) in response.text


@pytest.mark.parametrize("penalty", ["20", "-20", "−20"])
def test_the_gm_sets_the_penalty_before_an_aimed_roll_and_the_effect_after(table, visit, gm, penalty):
    queue(visit(), table, "Brann", "attack:pommeau", "Loup", part="la patte", why="Pour le ralentir.")
    table.resolve()
    asked = text_of(visit(gm).get(table.url("answer"), headers=HTMX))
    assert "Brann aims at Loup (la patte). The GM sets the penalty. Why: Pour le ralentir." in asked
    assert table.post(visit(gm), "answer", number="-2000").status_code == 422
    assert table["Loup"].hp == 30
    table.post(visit(gm), "answer", number=penalty)
    assert table["Loup"].hp == 26
    table.post(visit(gm), "answer", text="Il boite.")
    page = text_of(visit().get(table.combat.log_url))
    assert ", threshold 110 (70 + 60 skill − 20 aiming)" in page
    assert "GM's decision Loup (la patte): Il boite." in page


def test_only_the_gm_gives_a_modifier(table, visit, gm):
    queue(visit(), table, "Brann", "attack:taille", "Loup", modifier="90")
    assert table.scene().intents[2].actions[0].modifier == 0
    fields = {"round": 1, "queued": 1, "action": "attack:taille", "target:attack:taille": 3}
    table.post(visit(gm), "declare", 2, modifier="−40", **fields)
    assert "Attack (taille) → Loup (modifier −40)" in panel(visit(), table, "Brann")


@pytest.mark.parametrize(("colossal", "outcome"), [(False, ". Loup dies."), (True, ": −8 HP.")])
def test_a_critical_kills_all_but_the_colossal(gm, colossal, outcome):
    table = begun(seated(gm, foe={"colossal": colossal}, critical_rate=100))
    table.declare("Brann", "attack", "Loup", strike="pommeau")
    table.resolve()
    assert f"Brann lands a critical hit on Loup (Épée, pommeau){outcome}" in table.log()


@pytest.fixture
def fumbled(gm):
    table = begun(seated(gm, fumble_rate=100))
    table.declare("Brann", "attack", "Loup")
    table.resolve()
    return table


def flagged(table):
    return [row.name for row in agenda(table.scene()).rows if row.flag]


def test_a_fumble_is_flagged_until_the_gm_narrates_it(fumbled, visit, gm):
    assert flagged(fumbled) == ["Brann"]
    fumbled.post(visit(gm), "tool", "narrate", text="Il pleut.")
    assert flagged(fumbled) == ["Brann"]
    fumbled.post(visit(gm), "tool", "narrate", text="L'épée glisse.", fumbles=[2])
    assert flagged(fumbled) == []


def test_a_fumble_that_the_gm_lets_pass_goes_with_the_next_round(fumbled):
    fumbled.declare("Loup", "wait")
    fumbled.resolve()
    assert flagged(fumbled) == []


def test_a_guard_takes_the_blow_and_a_restraint_takes_an_action(table, visit):
    queue(visit(), table, "Brann", "guard", "Aude")
    queue(visit(), table, "Aude", "wait")
    queue(visit(), table, "Aude", "restrain", "Loup")
    table.declare("Loup", "attack", "Aude")
    table.resolve()
    assert (table["Aude"].hp, table["Brann"].hp) == (30, 18)
    page = text_of(visit().get(table.combat.log_url))
    assert "Guards Aude" in page
    assert "Restrained" in page
    table.resolve()
    assert "Loup breaks free, and loses this action." in table.log()


def test_the_gm_calls_for_a_free_check(table, visit, gm):
    table.post(visit(gm), "tool", "check", fighter=2, skill="brawling", modifier="+5", reason="la porte")
    assert table.log(gm=False)[-1] == "Brann makes a check (la porte): success."
    assert ", threshold 105 (50 + 50 skill + 5 GM's modifier)" in text_of(visit().get(table.combat.log_url))


def test_the_gm_sets_a_guard_a_restraint_and_a_death_by_hand(table, visit, gm):
    table.post(visit(gm), "fighter", 2, ward=1, put_on="restrained")
    assert (table["Brann"].ward, table["Brann"].restrained) == (1, True)
    table.post(visit(gm), "fighter", 2, put_on="dead")
    assert "Brann has died." in panel(visit(), table, "Brann")
    table.post(visit(gm), "fighter", 2, take_off="dead", hp=5)
    assert table.log()[-1] == "Brann goes from 0 to 5 HP. Brann gets back up."


@pytest.mark.parametrize("opening", [None, Surprise(), Ambush("Héros")])
def test_a_veil_covers_pa_energy_skills_and_armour(gm, visit, opening):
    table = Table(gm, "kiukuni", critical_rate=0, fumble_rate=0)
    join(table, "Aude", "Héros", skills={"sword": 90})
    sheet = {
        "max_hp": 7101,
        "max_energy": 7204,
        "level": 737,
        "strength": 7404,
        "agility": 7404,
        "composure": 7505,
        "skills": {"magic": 7606, "parry": 57, "observation": 7707},
        "armour": Armour(slashing=7808),
        "shield": Gear(),
        "spells": {"bolt": Spell(name="Éclair", cost=919, skill="magic", damage=Dice.fixed(1))},
    }
    join(table, "Loup", "Meute", "veiled", **sheet)
    table.decide(SetGauge(2, "energy", table["Loup"].energy - 1))
    table.decide(Begin(opening))
    table.declare("Loup", "rest")
    table.resolve()
    table.declare("Aude", "attack", "Loup")
    table.declare("Loup", "cast", "Aude", spell="bolt")
    table.resolve()
    table.decide(RollCheck(2, "observation"))

    planted = [
        "7101",
        "7204",
        "1801",
        "lvl 737",
        "AP 7404",
        "7606",
        "7707",
        "7808",
        "919 EP",
        "57 parry",
        "threshold 103",
    ]
    planted += ["7505"] * isinstance(opening, Surprise)
    dashboard = text_of(visit(gm).get(table.url("dashboard")))
    assert [figure for figure in planted if figure not in dashboard] == []
    for url in (table.link("Aude"), table.combat.log_url):
        page = text_of(visit().get(url))
        assert "(70 + 90 skill − ? defence) Damage (slashing) 12 Armour ?" in page
        assert [figure for figure in planted if figure in page] == []


def test_against_a_veiled_foe_a_player_gets_the_chance_to_hit_only(gm, visit):
    table = begun(seated(gm, foe={"visibility": "veiled", "skills": {"dodge": 93}}))
    assert "37% to hit · armour 11" in text_of(visit(gm).get(table.url("declare", 1), headers=HTMX))
    page = panel(visit(), table, "Aude")
    assert "Loup Unhurt · 37% to hit" in page
    assert "armour 11" not in page


def test_every_refusal_of_the_rules_has_words():
    source = "".join(path.read_text() for path in Path(actions.__file__).parent.glob("*.py"))
    codes = set(re.findall(r'Refus(?:al|edError)\("(\w+)"', source))
    assert "bad_penalty" in codes
    assert all(presenter_for("kiukuni").refusal_text(Refusal(code)) for code in codes)


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_die_of_every_worked_fight_is_shown(language):
    paths = list(SCENARIOS.glob("*.toml"))
    assert paths
    for path in paths:
        run = scenario_runs.run(scenario_runs.read(path))
        with translation.override(language):
            lines = presenter_for("kiukuni").narrate(run.events, run.state, 1, gm=True)
        shown = re.findall(r"\[(\d+)]", " ".join(plain(text) for line in lines for text in line.working))
        faces = [face for rolled in (run.scenario.dice or {}).values() for face in rolled]
        assert sorted(map(int, shown)) == sorted(faces), path.name


@pytest.mark.parametrize(("pierce", "outcome"), [(1, "failure"), (100, "success")])
def test_a_veiled_rate_reads_as_a_number_to_roll_under_and_piercing_as_a_roll(gm, visit, pierce, outcome):
    table = Table(gm, "kiukuni", critical_rate=0, fumble_rate=0)
    join(table, "Aude", "Héros", weapon=replace(SWORD, pierce=pierce))
    join(table, "Loup", "Meute", "veiled", armour=Armour(slashing=11))
    begun(table).declare("Aude", "attack", "Loup")
    table.resolve()
    page = text_of(visit().get(table.combat.log_url))
    assert re.search(r"To hit \d+, threshold \? \(70 \+ 60 skill − \? defence\)", page)
    assert re.search(rf"Roll to pierce armour \d+, threshold \?: {outcome}", page)
