import re
from io import BytesIO

import pytest
from django.db import connection
from PIL import Image

from characters.services.sheets import change_portrait
from combats.audiences import fragments
from combats.models import Step
from combats.services import banners
from rpgcombat.community import pictures
from rpgcombat.community.look import files
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import Narrate, Remove, SetGauge, Several
from tests.combats.records.fights import SYSTEMS, play, sample_fight
from tests.combats.table import Table, text_of

PAGES = ["", "image/", "summary/", "dice/", "export.json"]
IMAGES = ["card.png", "card-1.png"]


@pytest.fixture
def get(visit):
    return lambda table, path="", **how: visit().get(table.combat.log_url + path, **how)


@pytest.mark.parametrize("path", PAGES + IMAGES)
def test_whoever_has_the_link_gets_the_same_record(table, visit, gm, other_gm, player, path):
    table.improvise("Ogre", hp=7919, visibility="veiled")
    table.resolve()
    table.end()
    for member in (gm, other_gm, player, None):
        response = visit(member).get(table.combat.log_url + path)
        assert response.status_code == 200
        assert path in IMAGES or not re.search(r"\b7919\b", response.text)
    assert visit().get(f"/log/{'0' * 32}/{path}").status_code == 404
    assert visit(gm).post(table.combat.log_url + path).status_code == 405


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_record_gives_away_a_veil_a_reserve_a_held_round_or_the_secret(gm, get, system):
    table = sample_fight(gm, system)
    table.improvise("Ogre", hp=7919, visibility="veiled")
    health = table.scene().system.gauges(table["Ogre"])[0]
    table.decide(SetGauge(table["Ogre"].id, health.key, 6007))
    play(table)
    before = [get(table, path).content for path in ("export.json", *IMAGES)]
    table.improvise("Assassin", side="Guilde", visibility="reserve")
    table.configure(hold_back=True)
    table.decide(Narrate("Spoiler"))
    table.decide(SetGauge(table["Ogre"].id, health.key, 6006))
    play(table)
    hidden = rf"\b(7919|6007|{table['Ogre'].hp})\b|Assassin|Guilde|/play/"

    assert [get(table, path).content for path in ("export.json", *IMAGES)] == before
    assert get(table, "card-2.png").status_code == 404
    assert "Sealed dice, no undo, 1 change by the GM." in text_of(get(table))
    for path in PAGES:
        assert not re.search(f"{hidden}|Spoiler|{table.combat.secret}", get(table, path).text), path
    table.end()
    assert "Spoiler" in get(table, "export.json").text
    for path in PAGES:
        assert not re.search(hidden, get(table, path).text), path


def test_the_size_of_a_veiled_fighters_initiative_die_waits_for_the_end(gm, get):
    table = sample_fight(gm, "memtis")

    assert {die["sides"] for step in get(table, "export.json").json()["steps"] for die in step["dice"]} == {
        None
    }


def test_a_card_does_not_change_with_a_veiled_fighters_figures(table, get):
    table.decide(SetGauge(table["Loup A"].id, "hp", 40))
    before = get(table, "card.png").content
    table.decide(SetGauge(table["Loup A"].id, "hp", 25))
    assert get(table, "card.png").content == before
    table.decide(SetGauge(table["Brann"].id, "hp", 25))
    assert get(table, "card.png").content != before


def test_a_rounds_card_stays_as_the_combat_goes_on_and_follows_an_undo(table, get):
    table.resolve()
    first = get(table, "card-1.png").content
    table.decide(SetGauge(table["Brann"].id, "hp", 25))
    assert get(table, "card-1.png").content == first
    table.undo(2)
    assert get(table, "card-1.png").status_code == 404
    table.decide(SetGauge(table["Brann"].id, "mp", 1))
    table.resolve()
    assert get(table, "card-1.png").content != first


def test_a_card_is_cached_for_as_long_as_it_is_likely_to_hold(table, get):
    table.resolve()
    live = get(table, "card.png")

    assert Image.open(BytesIO(live.content)).format == "PNG"
    assert (live["Content-Type"], live["Cache-Control"]) == ("image/png", "public, max-age=60")
    assert get(table, "card-1.png")["Cache-Control"] == "public, max-age=3600"
    assert get(table, "card.png", headers={"If-None-Match": live["ETag"]}).status_code == 304
    table.end()
    ended = get(table, "card.png", headers={"If-None-Match": live["ETag"]})
    assert (ended.status_code, ended["Cache-Control"]) == (200, "public, max-age=86400")


def test_a_card_follows_the_look_and_the_portraits_and_outlives_a_lost_file(table, get):
    def picture(colour, size=(8, 8)):
        Image.new("RGB", size, colour).save(file := BytesIO(), "WEBP")
        return file.getvalue()

    def upload(field, content):
        files.replace(forum, field, content)
        forum.save()

    forum, seen = Forum.current(), [get(table, "card.png")]
    for change in (
        lambda: upload("banner", picture("blue", (1920, 1))),
        lambda: upload("logo", picture("white", (1, 128))),
        lambda: banners.change(table.combat, table.by_gm, picture("red")),
        lambda: Forum.objects.update(accent="#33aaff", scheme="light"),
        lambda: change_portrait(table.sheet("Brann"), table.gm, picture("green")),
    ):
        change()
        seen.append(get(table, "card.png", headers={"If-None-Match": seen[-1]["ETag"]}))

    assert {one.status_code for one in seen} == {200}
    assert len({one.content for one in seen}) == len(seen)
    pictures.storage.delete(files.path_of(table.combat.banner))
    table.configure(title="Sans bannière")
    assert get(table, "card.png").status_code == 200


def test_a_card_of_a_crowd_with_long_names_stays_small(empty_table, get):
    assert get(empty_table, "card.png").status_code == 200
    for _batch in range(4):
        empty_table.improvise("W" * 55, count=50)
    content = get(empty_table, "card.png").content
    width, height = Image.open(BytesIO(content)).size

    assert width == 640
    assert height < 1100
    assert len(content) < 150_000


@pytest.mark.parametrize(
    "path", ["card-0.png", "card-2.png", f"card-{'9' * 30}.png", "image/?round=2", "image/?round=%00"]
)
def test_a_round_that_is_not_over_has_no_card(table, get, path):
    table.resolve()

    assert "That round is not over yet." in text_of(get(table, path))


def test_the_image_page_gives_the_snippet(table, get):
    table.resolve()

    assert (
        f"[img]http://testserver{table.combat.log_url}card-1.png[/img]" in get(table, "image/?round=1").text
    )


def test_a_link_preview_is_in_the_forums_language_and_its_image_exists(table, get, client):
    table.configure(title='"><b>Col')
    tags = dict(re.findall(r'<meta property="og:(\w+)" content="([^"]*)">', get(table).text))

    assert tags["title"] == "&quot;&gt;&lt;b&gt;Col"
    assert tags["description"].startswith("Paliers · Tour 1 · Nightmare, Éléonore")
    assert client.get(tags["image"])["Content-Type"] == "image/png"


def test_the_log_counts_undos_and_the_gms_changes(table, get):
    table.decide(Narrate("No change"))
    table.decide(Several((SetGauge(1, "hp", 5), SetGauge(1, "mp", 5))))
    table.decide(Remove(2))
    table.undo()

    assert "Sealed dice, 1 undo, 2 changes by the GM. How to check" in text_of(get(table))
    assert table.combat.seal not in get(table).text
    assert table.combat.seal in get(table, "dice/").text


def test_the_dice_page_lists_every_roll_undone_ones_included(table, get):
    table.resolve()
    dice = table.combat.head.dice
    table.undo()
    assert "once the combat ends" in text_of(get(table, "dice/"))
    table.end()
    page = text_of(get(table, "dice/?page=x"))

    assert "Every die follows from the secret" in page
    assert f"Dice: {len(dice)}, of which undone: {len(dice)}." in page
    assert all(f"{address[:-2]} undone" in page for address, _, _ in dice)


@pytest.mark.parametrize("where", ["dice", "events"])
def test_the_dice_page_catches_a_face_changed_in_the_database(table, get, where):
    table.resolve()
    step = table.combat.head
    table.end()
    if where == "dice":
        step.dice[0][2] = 7
    else:
        next(event for event in step.events if "check" in event)["check"]["roll"]["faces"][0] = 7
    step.save()
    page = text_of(get(table, "dice/"))

    assert "The check failed." in page
    assert ("1/1/4/hit/0/1/1: it is listed as 7" if where == "dice" else "a 7 that was never rolled") in page


def database_work(act):
    """In instructions of SQLite's virtual machine, which unlike time are the same on every run."""
    count = 0

    def tick():
        nonlocal count
        count += 1

    connection.connection.set_progress_handler(tick, 1)
    try:
        act()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return count


def ended_after(gm, rounds):
    table = Table(gm)
    table.improvise("Ours", side="Forêt", hp=9000, dice="1")
    table.improvise("Troll", side="Pont", hp=9000, dice="1")
    for _ in range(rounds):
        table.resolve()
    table.end()
    return table


@pytest.mark.sqlite_only
def test_opening_or_pushing_the_log_costs_the_same_in_a_long_combat(gm, get):
    def costs(table):
        return database_work(lambda: get(table)), database_work(
            lambda: fragments.snapshot(table.scene(gm=False))
        )

    short, long = costs(ended_after(gm, 5)), costs(ended_after(gm, 65))

    assert Step.objects.count() > 70
    assert long[0] < 1.2 * short[0]
    assert long[1] < 1.2 * short[1]
