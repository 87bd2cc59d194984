import re
from datetime import UTC, datetime

import pytest

from combats.models import Combat
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import Narrate, SetGauge
from rpgcombat.rules.memtis.commands import Place
from tests.combats.records.fights import SYSTEMS, play, sample_fight
from tests.combats.table import text_of

from .desk import HTMX

pytestmark = pytest.mark.usefixtures("forum")


def test_only_the_combats_gms_get_its_posts(table, visit, gm, other_gm, player):
    url = table.url("post")

    assert [visit(one).get(url).status_code for one in (gm, other_gm, player, None)] == [200, 403, 403, 302]
    table.configure(co_gms=[other_gm])
    assert visit(other_gm).get(url).status_code == 200


def test_a_result_has_the_blows_their_dice_the_gauges_who_plays_and_a_link(table, copy):
    table.declare("Nightmare", target="Loup A")
    table.resolve()
    post = copy(table)
    first, second = (face for _, _, face in table.combat.head.dice[:2])

    assert post.startswith("⚔ Les loups du col · Round 1\n")
    assert all(sentence in post for sentence in table.log(gm=False) if "Entering" not in sentence)
    assert f"To hit [{first}] [{second}]" in post
    assert f"Brann {table['Brann'].hp}/133 HP · 66/66 MP" in post
    assert "To play in round 2: Nightmare, Éléonore, Brann." in post
    assert f"[url=http://testserver{table.combat.log_url}?round=1#round-1]" in post


@pytest.mark.parametrize(
    ("language", "marks"),
    [
        ("fr", ["ouverture", "rappel", "tour 1 en cours", "fin du tour 1", "correction", "fin du combat"]),
        (
            "en",
            ["opening", "reminder", "round 1 under way", "end of round 1", "correction", "end of the combat"],
        ),
    ],
)
def test_one_click_gets_the_likely_post_marked_in_the_forums_language(table, forum, parts, language, marks):
    forum.language = language
    forum.save()
    posts = parts(table) + parts(table, kind="reminder")
    for act in (lambda: table.resolve(whole_round=False), table.resolve, table.undo, table.end):
        act()
        posts += parts(table)

    assert [post.splitlines()[-1] for post in posts] == [f"⚔ rpgcombat · {mark} ⚔" for mark in marks]
    assert all(post.startswith("⚔ ") for post in posts)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("format", Forum.PostFormat.values)
def test_no_post_gives_away_a_veil_a_reserve_a_link_or_the_secret(gm, parts, system, format):
    table = sample_fight(gm, system)
    table.improvise("Ogre", hp=7919, visibility="veiled")
    table.improvise("Assassin", side="Guilde", visibility="reserve")
    health = table.scene().system.gauges(table["Ogre"])[0]
    table.decide(SetGauge(table["Ogre"].id, health.key, 6007))
    play(table, 2)
    running = parts(table, format=format)
    table.undo()
    running += [
        post
        for kind in ("opening", "result", "correction")
        for post in parts(table, kind=kind, format=format)
    ]
    running += parts(table, kind="reminder", format=format)
    assert not any(table.combat.secret in post for post in running)

    table.end()
    text = re.sub(r"[0-9a-f]{32,}", "", " ".join([*running, *parts(table, format=format)]))
    assert "Ogre" in text
    assert not re.search(rf"7919|6007|{table['Ogre'].hp}|Assassin|Guilde|/play/", text)


def test_a_round_that_is_held_back_is_copied_with_no_deadline_yet(table, copy, visit, gm):
    table.configure(hold_back=True)
    table.resolve()

    assert "Nightmare waits." in copy(table)
    assert "Deadline" not in copy(table)
    assert "Publish the results" in text_of(visit(gm).get(table.url("post")))
    table.configure(hold_back=False)
    assert "Deadline" in copy(table)


def test_an_earlier_round_has_the_gauges_of_its_time(table, copy):
    table.resolve()
    then = [fighter.hp for fighter in table.state.fighters[:3]]
    table.resolve()

    assert then != [fighter.hp for fighter in table.state.fighters[:3]]
    assert [int(hp) for hp in re.findall(r"(\d+)/\d+ HP", copy(table, round=1))] == then


def test_what_was_undone_is_not_in_a_result(table, copy):
    table.declare("Nightmare", target="Loup A")
    table.resolve()
    assert re.search("Nightmare (hits|misses|lands)", copy(table))
    table.undo()
    table.declare("Nightmare", "wait", as_gm=True)
    table.resolve()

    assert not re.search("Nightmare (hits|misses|lands)|Undone", copy(table))


def test_a_correction_says_what_was_undone_then_what_replaced_it(table, copy, preview):
    table.resolve()
    copy(table)
    table.undo()
    assert "The results of round 1 no longer count." in preview(table)
    assert "The combat goes back to the start of round 1." in preview(table)
    assert "Round 1 will be played again." in preview(table)

    table.decide(SetGauge(table["Brann"].id, "mp", 7))
    table.resolve()
    table.resolve()
    correction = copy(table, kind="correction")
    assert "Brann goes from 66 to 7 MP." in correction
    assert correction.count("Brann waits.") == 2
    assert correction.endswith("· end of round 2 ⚔")


def test_a_correction_quotes_what_is_less_than_a_round(table, copy):
    table.resolve(whole_round=False)
    table.resolve(whole_round=False)
    table.decide(SetGauge(table["Brann"].id, "mp", 7))
    copy(table)
    table.undo(2)
    post = copy(table)

    assert "This no longer counts:\nÉléonore waits.\nGM's decision · Brann goes from 66 to 7 MP.\n" in post
    assert "goes back to the middle of round 1, after the turns of: Nightmare." in post
    assert "The results of round" not in post


@pytest.mark.parametrize(("posts", "told"), [(0, "123"), (1, "123"), (2, "23"), (3, "3"), (4, "")])
def test_the_closing_tells_the_rounds_that_were_not_copied(table, copy, posts, told):
    if posts:
        copy(table)
    for number in (1, 2, 3):
        table.resolve()
        if number < posts:
            copy(table)
    table.end()
    closing = copy(table)

    assert re.findall(r"^Round (\d)$", closing, re.M) == list(told)
    assert closing.count("Nightmare waits.") == len(told)
    assert copy(table) == closing


def test_the_closing_finishes_a_round_that_was_copied_half_way(table, copy):
    table.resolve(whole_round=False)
    copy(table)
    table.resolve(whole_round=False)
    table.decide(Narrate("Epilogue"))
    table.end()

    assert re.findall("Éléonore waits|Epilogue", copy(table)) == ["Éléonore waits", "Epilogue"]


def test_each_narration_is_in_the_post_that_is_copied_next_and_in_no_other(table, copy):
    def narrations(**asked):
        return re.findall(r"Prologue|Before \d|After \d|Epilogue|Brann waits", copy(table, **asked))

    table.decide(Narrate("Prologue"))
    assert narrations() == ["Prologue"]
    for number in (1, 2):
        table.decide(Narrate(f"Before {number}"))
        table.resolve()
        table.decide(Narrate(f"After {number}"))
        assert narrations() == [f"Before {number}", "Brann waits", f"After {number}"]
    table.decide(Narrate("Epilogue"))
    table.end()

    assert narrations() == ["Epilogue"]
    assert narrations(kind="result", round=1) == ["Prologue", "Before 1", "Brann waits"]
    assert narrations(kind="result", round=2) == ["After 1", "Before 2", "Brann waits", "After 2", "Epilogue"]


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_the_next_rounds_order_follows_the_last_words_on_this_one(gm, copy, system):
    table = sample_fight(gm, system)
    play(table)
    table.decide(Narrate("The dust settles."))
    post, state = copy(table), table.state
    order = ", ".join(state.fighter(slot.fighter).name for slot in state.queue)

    assert post.index("The dust settles.") < post.index("Start of round 2")
    assert f"Order of round 2: {order}." in post


def test_a_memtis_post_says_where_everyone_stands(gm, copy):
    table = sample_fight(gm, "memtis")
    table.decide(Place(table["Loup A"].id, -3))

    assert "Loup A Unhurt · position −3" in copy(table)


def test_a_reminder_names_who_is_late_and_the_deadline_in_the_forums_zone(table, copy, parts, visit, gm):
    table.declare("Nightmare", "wait")
    Combat.objects.update(deadline=datetime(2026, 3, 10, 22, 59, 59, tzinfo=UTC))
    reminder = copy(table, kind="reminder")

    assert "Round 1 is waiting for: Éléonore, Brann." in reminder
    assert "Deadline: Tuesday, March 10, 11:59 p.m. (CET)." in reminder
    table.declare("Éléonore", "wait")
    table.declare("Brann", "wait")
    assert parts(table, kind="reminder") == []
    assert "nobody to remind" in text_of(visit(gm).get(table.url("post"), {"kind": "reminder"}))


def test_the_opening_has_the_seal_and_the_closing_what_an_export_must_match(table, copy, client):
    assert table.combat.seal in copy(table)
    table.resolve()
    table.undo()
    table.end()
    export, closing = client.get(f"{table.combat.log_url}export.json").json(), copy(table)

    assert f"{export['dice_count']} dice were rolled." in closing
    assert f"Digest of the dice: {export['digest']}" in closing
    assert "Undos: 1. Changes by the GM: 0." in closing
    assert table.combat.secret in closing


def test_a_round_of_twenty_attacks_makes_several_whole_posts(table, forum, parts):
    forum.post_limit, forum.post_format = 2000, "markdown"
    forum.save()
    table.improvise("Rat", count=17, dice="1d2")
    table.resolve()
    posts = parts(table)

    assert len(posts) > 1
    assert max(map(len, posts)) <= 2000
    assert sum(post.count("To hit") for post in posts) == 20


def test_a_combat_with_nobody_in_it_still_has_its_posts(empty_table, copy):
    assert "It is up to the GM now." in copy(empty_table)
    empty_table.end()
    assert "0 dice were rolled." in copy(empty_table)


@pytest.mark.parametrize(
    ("asked", "error"),
    [
        ({"round": "2"}, "That round has not been played."),
        ({"round": "9" * 5000}, "That round has not been played."),
        ({"kind": "closing"}, "no such post now"),
        ({"kind": "correction"}, "no such post now"),
        ({"format": "\0"}, "Select a valid choice."),
    ],
)
def test_a_post_that_does_not_exist_is_refused_in_words(table, visit, gm, asked, error):
    table.resolve()
    response = visit(gm).get(table.url("post"), asked, headers=HTMX)

    assert response.status_code == 422
    assert error in text_of(response)
    assert "<textarea" not in response.text
