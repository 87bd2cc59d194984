"""Memtis from the pages. Scores of 0 or 100 and fixed damage make the sealed dice harmless."""

import re
from pathlib import Path

import pytest
from django.utils import translation

from combats.audiences.agenda import agenda
from combats.narration.lines import plain
from combats.services import declaring, roster
from combats.systems.memtis.line import spots
from combats.systems.registry import presenter_for
from equipment.memtis.states import MemtisState
from rpgcombat.community.searching import WHOLE
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.commands import Open, SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis import checks
from rpgcombat.rules.memtis.commands import Place, Search
from rpgcombat.rules.memtis.profile import Effect, Profile, Spell, Weapon
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Condition
from tests.combats.parties import open_round
from tests.combats.table import Table, text_of
from tests.replaying import replayed

SCENARIOS = Path(__file__).parents[2] / "scenarios" / "memtis"
HTMX = {"HX-Request": "true"}


def join(table, name, side, visibility="open", **sheet):
    usual = {
        "max_hp": 30,
        "overrides": {"physical_precision": 100, "dodge": 0, "parry": 100},
        "weapon": "crocs",
        "weapons": {"crocs": Weapon(name="Crocs", dice=Dice.fixed(10))},
        "stance": "never",
    } | sheet
    profile = Profile(start=Condition(gauges={"hp": usual["max_hp"]}), **usual)
    recruit = roster.Recruit(name, side, profile, for_player=side == "Héros", visibility=visibility)
    roster.add(table.combat, table.by_gm, [recruit])


@pytest.fixture
@replayed
def table(gm):
    table = Table(gm, "memtis")
    join(table, "Aude", "Héros", actions=4, survival=100, search=100)
    join(table, "Brann", "Héros")
    join(table, "Loup", "Meute", "veiled")
    table.decide(Open())
    table.declare("Loup", "wait")
    return table


def queue(client, table, name, action, target=None, **fields):
    fields |= {"round": table.state.round, "action": action}
    fields["queued"] = len(table.scene().intents[table[name].id].declared)
    fields |= {f"target:{action}": table[target].id} if target else {}
    return client.post(table.link(name), fields, headers=HTMX)


def panel(client, table, name):
    return text_of(client.get(table.link(name), headers=HTMX))


def defend(client, table, name, choice):
    fields = {"step": table.combat.head.number, "choice": choice}
    return client.post(table.link(name) + "answer/", fields, headers=HTMX)


@pytest.fixture
def asking(table):
    """The wolf has hit Aude, who is asked."""
    declaring.set_stance(table.combat, table.by_gm, table["Aude"].id, "ask")
    table.declare("Loup", "attack", "Aude")
    table.resolve()
    return table


def test_initiative_is_shown_before_anyone_declares(table, visit):
    page = text_of(visit().get(table.link("Aude")))
    for slot in table.state.queue:
        assert f"{table.state.fighter(slot.fighter).name} init. {slot.score}" in page
    assert table.log(gm=False)[-1].startswith("Initiative: ")


def test_a_queue_shows_what_it_keeps_for_defence_in_words_and_pips(table, visit):
    queue(visit(), table, "Aude", "attack", "Loup")
    response = queue(visit(), table, "Aude", "attack", "Loup")
    assert "Kept for defence: 2 AP" in text_of(response)
    assert re.findall(r'<i class="(\w+)">', response.text) == ["kept", "kept", "queued", "queued"]
    assert ["Attack → Loup ×\u00a02"] in [row.actions for row in agenda(table.scene()).rows]


def test_a_full_queue_takes_no_more(table, visit):
    for _ in range(3):
        response = queue(visit(), table, "Brann", "attack", "Loup")
    assert "Nothing kept for defence" in text_of(response)
    assert queue(visit(), table, "Brann", "attack", "Loup").status_code == 422


def test_closing_in_brings_a_distant_foe_within_reach(table, visit):
    table.decide(Place(table["Loup"].id, 2))
    assert "Out of reach." in text_of(queue(visit(), table, "Aude", "attack", "Loup"))
    for action in ("move", "move", "attack"):
        assert queue(visit(), table, "Aude", action, "Loup").status_code == 200
    table.resolve()
    assert (table["Aude"].position, table["Loup"].hp) == (2, 20)


def test_a_step_towards_someone_who_came_by_itself_is_dropped(table, visit):
    table.decide(Place(table["Loup"].id, 1))
    queue(visit(), table, "Aude", "move", "Loup")
    table.decide(Place(table["Loup"].id, 0))
    table.resolve()
    assert table["Aude"].position == 0
    assert "Aude no longer needs to close in." in table.log()
    assert "You no longer need to close in" in panel(visit(), table, "Aude")


def test_the_defender_and_an_ally_each_get_their_own_answers(asking, visit):
    aude, brann = panel(visit(), asking, "Aude"), panel(visit(), asking, "Brann")
    assert (
        "Loup is about to hit Aude (Crocs). Which defence? Dodge 0% 1 AP · avoids the blow Parry 100%" in aude
    )
    assert "parries instead" not in aude
    assert "Which defence? Brann parries instead 100% 2 AP · takes the blow, less 80%" in brann
    assert "Do nothing" not in brann


def test_the_later_of_two_answers_is_told_that_it_did_not_count(asking, visit):
    fields = {"step": asking.combat.head.number, "choice": "protect:2"}
    defend(visit(), asking, "Aude", "parry")
    late = visit().post(asking.link("Brann") + "answer/", fields, headers=HTMX)
    assert "Your answer came too late, and was not counted" in text_of(late)


@pytest.mark.parametrize(
    ("name", "choice", "sentence"),
    [
        ("Aude", "parry", "Aude parries: −2 HP."),
        ("Aude", "dodge", "Aude fails to dodge: −10 HP."),
        ("Aude", "none", "Aude does not defend: −10 HP."),
        ("Brann", "protect:2", "Brann parries in place of Aude: −2 HP."),
    ],
)
def test_an_answer_plays_the_rest_of_the_round(asking, visit, name, choice, sentence):
    assert defend(visit(), asking, name, choice).status_code == 200
    assert sentence in asking.log(gm=False)
    assert asking.state.round == 2


def test_nobody_but_the_gm_answers_for_another(asking, visit, gm):
    assert defend(visit(), asking, "Brann", "none").status_code == 422
    assert defend(visit(), asking, "Aude", "protect:2").status_code == 422
    assert asking.post(visit(gm), "answer", choice="protect:2").status_code == 204
    assert (asking["Aude"].hp, asking["Brann"].hp) == (30, 28)


def test_a_defence_spell_is_offered_with_its_bonus_and_its_state(gm, visit):
    table = Table(gm, "memtis")
    ward = Spell(name="Égide", defence="dodge", bonus=100, state="aura")
    join(
        table,
        "Aude",
        "Héros",
        stance="ask",
        spells={"a:b": ward},
        states={"aura": Effect(name="Aura", rounds=2)},
    )
    join(table, "Loup", "Meute")
    table.decide(Open())
    table.declare("Loup", "attack", "Aude")
    table.resolve()
    assert "Égide 100% 1 AP · avoids the blow · Aura" in panel(visit(), table, "Aude")
    defend(visit(), table, "Aude", "spell:a:b")
    assert "Aude dodges with Égide. Aude is under Aura for 2 rounds." in table.log()


def test_the_sheets_standing_order_holds_until_the_player_gives_another(table, visit):
    assert "Every blow lands" in panel(visit(), table, "Aude")
    visit().post(table.link("Aude") + "stance/", {"stance": "parry"})
    assert "100% to stop 80% of the damage" in panel(visit(), table, "Aude")


def test_the_dying_bleed_declare_nothing_and_can_be_saved(table, visit):
    table.decide(SetGauge(table["Brann"].id, "hp", -1))
    table.resolve()
    assert "Brann bleeds: −1 HP." in table.log()
    assert "will not wake before the combat ends" in panel(visit(), table, "Brann")
    table.declare("Loup", "wait")
    assert queue(visit(), table, "Aude", "aid", "Brann").status_code == 200
    table.resolve()
    assert "Aude gives Brann first aid. Brann is out of danger, but does not wake." in table.log()


def test_the_unconscious_are_struck_only_by_finishing_them_off(table, visit):
    table.decide(SetGauge(table["Loup"].id, "hp", 0))
    assert queue(visit(), table, "Aude", "attack", "Loup").status_code == 422
    assert queue(visit(), table, "Aude", "attack:True", "Loup").status_code == 200
    table.resolve()
    assert "Aude strikes Loup on the ground: −10 HP. Loup dies." in table.log()


def test_the_gm_puts_a_state_of_the_catalogue_on_and_takes_it_off(table, visit, gm):
    key, name = re.search(
        r'<option value="([^"]+)">([^<]+)', visit(gm).get(table.url("fighter", 1), headers=HTMX).text
    ).groups()
    table.post(visit(gm), "fighter", 1, put_on=key, duration=7)
    assert f"{name} · 7" in panel(visit(), table, "Aude")
    table.post(visit(gm), "fighter", 1, take_off=key)
    assert table.log()[-2:] == [f"Aude is under {name} for 7 rounds.", f"Aude is no longer under {name}."]


def test_a_long_list_of_states_is_searched_in_a_fighter_s_dialog_and_in_a_ruling(gm, visit):
    MemtisState.objects.bulk_create(MemtisState(key=f"z{n}", name=f"Zona {n}") for n in range(WHOLE))
    table, browser = Table(gm, "memtis"), visit(gm)
    table.improvise("Aude", side="Aventuriers")
    table.improvise("Ogre")
    open_round(table)
    table.declare("Aude", "free", text="Un croche-pied")
    table.declare("Ogre", "wait")
    while not table.state.question:
        table.resolve(whole_round=False)
    for address in (table.url("fighter", 1), table.url("answer")):
        assert "Zona 77" not in browser.get(address, headers=HTMX).text
        assert '<option value="z77">Zona 77' in browser.get(address, {"find-put_on": "77"}).text
    assert (
        '<option value="z77" selected>'
        in table.post(browser, "answer", roll=1, dice="1d6", put_on="z77").text
    )
    table.post(browser, "answer", targets=2, put_on="z77", text="Soit.")
    assert [one.effect.name for one in table["Ogre"].states] == ["Zona 77"]


def test_the_gm_places_several_fighters_in_one_step(table, visit, gm):
    assert table.post(visit(gm), "tool", "place", position_1="1e9").status_code == 422
    assert "That would change nothing." in text_of(table.post(visit(gm), "tool", "place", position_1="0"))
    table.post(visit(gm), "tool", "place", position_1="−2", position_3="9000")
    assert table.log()[-1] == "Aude is now at position −2. Loup is now at position 9000."
    drawn = [(spot.position or spot.distance, len(spot.tokens)) for spot in spots(table.state)]
    assert drawn == [("−2", 1), ("−1", 0), ("0", 1), (9000, 0), ("9000", 1)]


def test_those_who_wish_search_the_bodies(table, visit, gm):
    assert "Tick at least one" in text_of(table.post(visit(gm), "tool", "search"))
    table.post(visit(gm), "tool", "search", fighters=[1, 2])
    assert table.log(gm=False)[-2:] == [
        "Aude searches, and finds something: the GM will say what.",
        "Brann searches, and finds nothing.",
    ]


def test_a_veil_covers_every_score_and_gauge(gm, visit):
    table = Table(gm, "memtis")
    join(table, "Aude", "Héros", max_hp=9000, spells={})
    mend = Spell(name="Souffle", actions=2, heal=Dice.fixed(1))
    scores = {"physical_precision": 7101, "dodge": -7202, "armour": 7303, "magic_bonus": -7404}
    sheet = {
        "max_hp": 7505,
        "level": 767,
        "actions": 87,
        "search": 7808,
        "agility": 7889,
        "overrides": scores,
    }
    join(table, "Loup", "Meute", "veiled", stance="dodge", spells={"mend": mend}, **sheet)
    table.decide(Open())
    table.declare("Aude", "attack", "Loup")
    actions = [table.action("attack", "Aude"), table.action("cast", spell="mend")]
    declaring.declare(table.combat, table.by_gm, 2, 1, actions)
    table.resolve()
    table.decide(Search((2,)))

    planted = ["7101", "7202", "7303", "7404", "7505", "lvl 767", "/87 AP", "7808", "d7909", "−2 AP"]
    dashboard = text_of(visit(gm).get(table.url("dashboard")))
    assert [figure for figure in planted if figure not in dashboard] == []
    for url in (table.link("Aude"), table.combat.log_url):
        page = text_of(visit().get(url))
        assert "Damage 10 Armour ?" in page
        assert [figure for figure in planted if figure in page] == []


def test_a_veil_hides_that_a_fighter_has_no_action_left(table, visit, gm):
    declaring.set_stance(table.combat, table.by_gm, 3, "dodge")
    table.decide(SetGauge(3, "actions", 0))
    table.declare("Aude", "attack", "Loup")
    table.resolve()
    assert "No action point left" in text_of(visit(gm).get(table.url("dashboard")))
    assert "No action point left" not in text_of(visit().get(table.combat.log_url))


def test_every_refusal_of_the_rules_has_words():
    source = "".join(path.read_text() for path in Path(checks.__file__).parent.glob("*.py"))
    codes = set(re.findall(r'Refus(?:al|edError)\("(\w+)"', source))
    assert "not_dying" in codes
    assert all(presenter_for("memtis").refusal_text(Refusal(code)) for code in codes)


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_die_of_every_worked_fight_is_shown(language):
    paths = list(SCENARIOS.glob("*.toml"))
    assert paths
    for path in paths:
        run = scenario_runs.run(scenario_runs.read(path))
        with translation.override(language):
            lines = presenter_for("memtis").narrate(run.events, run.state, 1, gm=True)
        shown = re.findall(r"\[(\d+)]", " ".join(plain(text) for line in lines for text in line.working))
        faces = [face for rolled in run.scenario.dice.values() for face in rolled]
        assert sorted(map(int, shown)) == sorted(faces), path.name
