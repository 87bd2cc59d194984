"""Bad input gets a message beside its cause, keeps what was typed, and changes nothing."""

import re

import pytest

from combats.models import Combat
from rpgcombat.rules import commands
from rpgcombat.rules.paliers.commands import SetEffect
from tests.combats.table import Table, text_of

HTMX = {"HX-Request": "true"}
OGRE = {
    "name": "Ogre",
    "level": "4",
    "hp": "80",
    "dice": "3D4 + 3",
    "count": "1",
    "side": "Meute",
    "visibility": "open",
}


@pytest.fixture
def browser(visit, gm):
    return visit(gm)


def declare(client, table, name="Brann", **fields):
    return client.post(table.link(name), {"round": 1, "queued": 0, **fields}, headers=HTMX)


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("dice", "9999999d999999999", "Roll from 1 to 100 dice."),
        ("dice", "1d0", "A die has from 2 to 1000 faces."),
        ("dice", "beaucoup", "Write dice as 2d6"),
        ("hp", "0", "greater than or equal to 1"),
        ("hp", "douze", "Enter a whole number."),
        ("hp", "9" * 5000, "Enter a whole number."),
        ("level", "1.000", "Write 1000 or 1."),
        ("count", "51", "less than or equal to 50"),
        ("name", "\u200b", "This field is required."),
        ("name", "x" * 61, "at most 60 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_fighter_is_refused_beside_the_cause(table, browser, field, typed, message):
    revision = table.combat.revision
    response = table.post(browser, "add", "new", **OGRE | {field: typed})
    assert response.status_code == 422
    assert message in response.context["form"].errors[field][0]
    assert message in text_of(response)
    assert f'value="{typed}"' in response.text
    assert table.combat.revision == revision


def test_a_fighter_is_made_on_the_spot_from_figures_as_people_type_them(table, browser):
    assert (
        table.post(
            browser, "add", "new", **OGRE | {"name": " Ogre\u00a0 roux\x00", "hp": "1\u202f200"}
        ).status_code
        == 204
    )
    assert (table["Ogre roux"].hp, str(table["Ogre roux"].profile.weapon.dice)) == (1200, "3d4+3")


def test_messages_are_in_the_users_language(table, visit, gm):
    response = table.post(visit(gm, "fr"), "tool", "roll", dice="1d0")
    assert "Un dé a de 1 à 1000 faces." in text_of(response)


def test_a_stale_form_keeps_its_text_and_works_when_sent_again(table, browser):
    seen = table.combat.revision
    table.resolve()
    response = table.post(browser, "tool", "narrate", text="Un long récit.", revision=seen)
    assert "The combat has moved on" in text_of(response)
    assert "Un long récit." in response.text
    assert f'name="revision" value="{table.combat.revision}"' in response.text
    assert "Un long récit." not in table.log()


@pytest.mark.parametrize("revision", ["", "x", "²", "0", "9" * 30, "999999"])
def test_a_button_with_a_wrong_revision_says_why_it_did_nothing(table, browser, revision):
    response = table.post(browser, "resolve", revision=revision)
    assert (response.status_code, "data-reason" in response.text, table.state.round) == (409, True, 1)
    assert "nothing was done" in text_of(response)


def test_the_gm_sets_figures_and_effects_in_one_logged_step(table, browser):
    table.decide(SetEffect(3, "blind"))
    fields = {"hp_change": "−200", "mp": "5", "take_off": "blind", "put_on": "zombie", "side": "meute"}
    assert table.post(browser, "fighter", 3, **fields).status_code == 204
    assert table.log(gm=False)[-5:] == [
        "Brann goes from 133 to 0 HP. Brann is KO.",
        "Brann goes from 66 to 5 MP.",
        "Brann changes sides: Meute.",
        "Brann is no longer under Blind.",
        "Brann is now under Zombie.",
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "That would change nothing."),
        ({"hp": "134"}, "less than or equal to 133"),
        ({"hp": "5", "hp_change": "5"}, "a value or a change, not both"),
        ({"duration": "2"}, "Choose the effect"),
        ({"hp": "0", "put_on": "poison"}, "keeps only the effects that persist"),
    ],
)
def test_a_bad_adjustment_changes_nothing(table, browser, fields, message):
    before = table.state
    assert message in text_of(table.post(browser, "fighter", 3, **fields))
    assert table.state == before


def test_free_dice_are_rolled_in_the_open(table, browser):
    table.post(browser, "tool", "roll", dice="2D20 + 1", reason="Escalade")
    total = sum(face for _, _, face in table.combat.head.dice) + 1
    assert table.log(gm=False)[-1] == f"The GM rolls 2d20+1 (Escalade): {total}."


@pytest.mark.parametrize("order", [["1", "1"], ["x"], ["9"], ["0", "1"], []])
def test_a_bad_order_changes_nothing(table, browser, order):
    assert table.post(browser, "reorder", order=order).status_code == 422
    assert table.state.queue == []


def test_options_are_chosen_at_creation_and_shown_to_all(browser, visit):
    options = {"paliers-weapon_enchantment": "per_die_plus_one", "paliers-concentration_percent": "101"}
    fields = {"title": "Duel", "system": "paliers", "topic_url": "forum.example.org/t1", **options}
    assert "less than or equal to 100" in text_of(browser.post("/combats/new/", fields))
    assert "valid URL" in text_of(
        browser.post("/combats/new/", fields | {"topic_url": "javascript:alert(1)"})
    )
    browser.post("/combats/new/", fields | {"paliers-concentration_percent": "40"})
    combat = Combat.objects.get()
    assert combat.head.state["options"]["retarget"] is False
    assert "in percent (P17) → 40" in text_of(visit().get(combat.log_url))


def test_a_player_is_offered_what_is_allowed_and_told_why_not_the_rest(table, visit):
    table.decide(commands.Several((commands.SetGauge(2, "mp", 6), commands.SetGauge(4, "hp", 0))))
    tiles = {tile.title: tile for tile in visit().get(table.link("Éléonore")).context["panel"].actions}
    assert (tiles["Brasier"].refused, tiles["Brasier"].detail, tiles["Soin"].refused) == (
        True,
        "It takes 8 MP.",
        False,
    )
    assert [(tile.title, tile.detail) for tile in tiles["Attack"].targets] == [
        ("Loup B", "Unhurt · 97% to hit"),
        ("Loup C", "Unhurt · 97% to hit"),
        ("Loup A", "The target is out of the fight."),
    ]


def test_a_player_declares_changes_their_mind_and_withdraws(table, visit):
    client = visit()
    assert "Attack → Loup A" in text_of(declare(client, table, action="attack", **{"target:attack": 4}))
    declare(client, table, queued=1, action="use:potion", **{"target:use:potion": 1})
    assert table.scene().intents[3].actions == (table.action("use", "Nightmare", item="potion"),)
    declare(client, table, queued=1, drop=0)
    assert table.scene().intents[3].actions == ()


def test_under_haste_a_player_may_queue_a_second_action_and_a_double_click_queues_one(table, visit):
    table.decide(SetEffect(3, "haste"))
    declare(visit(), table, action="wait")
    assert "changed meanwhile" in text_of(declare(visit(), table, action="wait"))
    declare(visit(), table, queued=1, action="attack", **{"target:attack": 4})
    assert [action.do for action in table.scene().intents[3].actions] == ["wait", "attack"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"action": "attack"}, "Choose a target."),
        ({"action": "attack", "target:attack": 99}, "Choose a target."),
        ({"action": "attack", "target:attack": 3}, "One cannot attack oneself."),
        ({"action": "cast:brasier"}, "Choose one of these actions."),
        ({"action": "\x00"}, "Choose one of these actions."),
        ({"action": "free", "text": " "}, "This field is required."),
        ({"action": "free", "text": "x" * 501}, "at most 500 characters"),
        ({"action": "wait", "round": "x"}, "Nothing was declared"),
        ({"action": "wait", "queued": "x"}, "changed meanwhile"),
        ({"drop": "x"}, "changed meanwhile"),
    ],
)
def test_a_bad_declaration_says_why(table, visit, fields, message):
    response = declare(visit(), table, **fields)
    assert message in text_of(response)
    assert not table.seat("Brann").declarations.exists()


@pytest.mark.parametrize(
    ("meanwhile", "message"), [(Table.resolve, "we are now in round 2"), (Table.end, "This combat is over")]
)
def test_a_late_declaration_is_refused_in_words_and_keeps_its_text(table, visit, meanwhile, message):
    meanwhile(table)
    response = declare(visit(), table, action="free", text="Je plonge dans le torrent")
    assert message in text_of(response)
    assert "Je plonge dans le torrent" in response.text
    assert not table.seat("Brann").declarations.exists()


def test_a_declaration_refused_for_being_late_does_not_undo_the_one_already_made(table, visit):
    table.resolve()
    table.declare("Brann", "wait")
    declare(visit(), table, action="attack", **{"target:attack": 4})
    assert table.scene().intents[3].actions == (table.action("wait"),)


def test_each_round_of_a_long_log_has_an_address(table, visit):
    for name in ("Loup A", "Loup B", "Loup C"):
        table.decide(commands.SetSide(table[name].id, "Aventuriers"))
    table.improvise("Pacifiste", dice="0")
    table.decide(commands.SetGauge(7, "hp", 0))
    for _ in range(22):
        table.resolve()
    first, last = (visit().get(table.combat.log_url + query).text for query in ("?round=20", ""))
    assert ('id="round-20"' in first, 'id="round-21"' in first) == (True, False)
    assert ('id="round-20"' in last, 'id="round-22"' in last) == (False, True)


def test_a_ruling_that_another_gm_has_given_is_not_offered_for_the_next_question(table, gm, visit):
    table.declare("Nightmare", "free", text="Je danse")
    table.declare("Brann", "free", text="Je crie")
    table.resolve()
    browser = visit(gm)
    opened = browser.get(table.url("answer"), headers=HTMX).text
    hidden = dict(re.findall(r'name="(revision|about)" value="(\w+)"', opened))
    assert table.post(browser, "answer", text="Bof.", **hidden).status_code == 204
    late = table.post(browser, "answer", text="La danse les charme.", **hidden)
    assert "That question is no longer open." in text_of(late)
    assert table.state.question.text == "Je crie"
