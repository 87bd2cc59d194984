from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import Character
from combats.audiences.scene import Scene
from combats.models import Combat
from combats.services import creating, roster, timing
from combats.services.authors import GM
from combats.views.finding import A_PAGE
from rpgcombat.rules import commands
from tests.combats.fights import miss_the_deadline
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on


@pytest.fixture
def owned(table, player):
    Character.objects.filter(name="Brann").update(owner=player)
    return table


def waits(client):
    return [one.waits for one in client.get("/").context["waiting"]]


def test_home_tells_a_player_to_declare_until_they_have(owned, visit, player):
    assert waits(visit(player)) == ["Your turn"]
    owned.declare("Brann", "wait")
    assert waits(visit(player)) == []
    assert owned.link("Brann") in visit(player).get("/").text
    owned.resolve()
    assert waits(visit(player)) == ["Your turn"]


def test_home_shows_a_player_only_the_faces_that_are_public(owned, visit, gm, player):
    hidden, shown = "a" * 32, "b" * 32
    Character.objects.filter(name="Brann").update(portrait=shown)
    Character.objects.filter(name="Ysée").update(portrait=hidden)
    owned.add("Ysée", "Ombres", visibility=roster.RESERVE)
    assert hidden not in visit(gm).get("/").text
    owned.configure(hold_back=True)
    owned.resolve()
    owned.post(visit(gm), "bring_in", owned.combat.seats.get(reserve=True).pk)
    assert hidden in visit(gm).get("/").text
    home = visit(player).get("/").text
    assert shown in home
    assert hidden not in home


def test_home_tells_a_gm_what_each_combat_needs(table, visit, gm):
    browser, seen = visit(gm), []
    for change in (
        lambda: None,
        lambda: Combat.objects.update(deadline=timezone.now() - timedelta(hours=1)),
        lambda: [table.declare(name, "free", text="Crie") for name in ("Nightmare", "Éléonore", "Brann")],
        table.resolve,
        table.undo,
        lambda: table.decide(commands.Several(tuple(commands.SetGauge(wolf, "hp", 0) for wolf in (4, 5, 6)))),
        table.end,
    ):
        change()
        seen.append("".join(waits(browser)))
    assert seen == [
        "",
        "The deadline has passed",
        "Everyone has declared",
        "A ruling to give",
        "A round to play again",
        "Ready to end",
        "",
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", ["Les loups du col", "Éboulis"]),
        ("q=EBOU", ["Éboulis"]),
        ("q=eleonore", ["Les loups du col"]),
        ("state=running", ["Les loups du col"]),
        ("q=%00zz&page=x", []),
    ],
)
def test_combats_are_found_whatever_the_case_and_accents(table, visit, gm, other_gm, query, found):
    Table(gm, title="Éboulis").end()
    Table(other_gm, title="Éboulis d’autrui")
    assert [one.title for one in visit(gm).get(f"/combats/?{query}").context["page"]] == found


def test_lists_make_no_more_queries_for_60_combats_than_for_3(owned, visit, gm, player):
    recruits = [roster.recruit(owned.sheet("Brann"), "Nous"), roster.recruit(owned.sheet("Loup"), "Eux")]
    pages = [
        (visit(member), path)
        for member in (gm, player)
        for path in ("/", "/combats/", owned.sheet("Brann").get_absolute_url())
    ]

    def queries_with(total):
        for _ in range(total - Combat.objects.count()):
            roster.add(creating.create(gm, "Duel", "paliers"), GM(gm), recruits)
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            assert {browser.get(path).status_code for browser, path in pages} == {200}
        return len(queries)

    queries_with(3)  # the first visit makes the sheet's private link
    assert queries_with(3) >= queries_with(60)


def test_a_players_combats_come_a_page_at_a_time_and_a_reserve_takes_no_place(owned, visit, gm, player):
    brann = owned.sheet("Brann")
    for number in range(A_PAGE + 3):
        combat = creating.create(gm, f"Fight {number}", "paliers")
        roster.add(
            combat, GM(gm), [roster.recruit(brann, "Nous", visibility="open" if number else "reserve")]
        )
        Combat.objects.filter(pk=combat.pk).update(ended_at=timezone.now())

    def titles(page):
        found = visit(player).get("/combats/", {"state": "ended", "page": page}).context["page"]
        return [one.title for one in found]

    assert titles("x") == titles(0) == [f"Fight {number}" for number in range(A_PAGE + 2, 2, -1)]
    assert titles(2) == titles("9" * 30) == ["Fight 2", "Fight 1"]


@pytest.mark.parametrize("characters", [False, True])
def test_an_encounter_is_duplicated_whole_with_its_reserve(table, visit, gm, characters):
    table.improvise("Ogre", hp=80, visibility="reserve")
    table.decide(commands.SetGauge(table["Loup A"].id, "hp", 0))
    table.configure(flashback=True)
    table.post(visit(gm), "duplicate", title="Revanche", characters=characters)
    scene = Scene(Combat.objects.get(title="Revanche", flashback=True), gm=True)
    assert [(one.name, one.hp, one.veiled) for one in scene.state.fighters[-3:]] == [
        (f"Loup {x}", 45, True) for x in "ABC"
    ]
    assert len(scene.state.fighters) == 3 + 3 * characters
    assert [seat.name for seat in scene.history.reserves(scene.state)] == ["Ogre"]


def test_a_character_in_another_combat_is_flagged_when_joining_unless_that_is_a_flashback(table, visit, gm):
    page = Table(gm, title="Ailleurs").url("add", "characters")
    assert "Brann (⚠ also fighting in: Les loups du col)" in text_of(visit(gm).get(page))
    table.configure(flashback=True)
    assert "also fighting" not in text_of(visit(gm).get(page))


def test_a_gm_hands_a_combat_over_and_a_co_gm_cannot_take_it(table, visit, gm, other_gm):
    fields = {"title": "Les loups", "days_a_round": 7}
    table.post(visit(gm), "settings", gm=other_gm.pk, **fields)
    assert (table.combat.gm, list(table.combat.co_gms.all())) == (other_gm, [gm])
    fields = values_on(visit(gm).get(table.url("settings"))) | {"gm": gm.pk, "co_gms": []}
    assert table.post(visit(gm), "settings", **fields)["HX-Redirect"] == "/"
    assert (table.combat.gm, list(table.combat.co_gms.all())) == (other_gm, [])


def test_staff_find_a_combat_in_the_admin_whatever_the_accents(table, visit, staff):
    page = visit(staff).get("/admin/combats/combat/?q=MAELLE")
    assert [one.title for one in page.context["cl"].result_list] == ["Les loups du col"]
    assert "Paliers" in page.text


def test_staff_choose_the_options_that_new_combats_start_with(visit, staff, gm):
    assert visit(gm).get("/settings/rules/").status_code == 403
    forms = visit(staff).get("/settings/rules/").context["forms"].values()
    fields = {field.html_name: field.value() for form in forms for field in form}
    assert (
        visit(staff).post("/settings/rules/", fields | {"paliers-concentration_percent": "x"}).status_code
        == 422
    )
    visit(staff).post("/settings/rules/", fields | {"paliers-concentration_percent": 50})
    visit(gm).post("/combats/new/", {"title": "Duel", "system": "paliers"})
    assert Combat.objects.get().head.state["options"]["concentration_percent"] == 50


def test_home_shows_a_gm_who_is_missing_and_until_when(table, visit, gm):
    table.declare("Brann", "wait")
    Combat.objects.update(deadline=timezone.now() + timedelta(days=7, hours=1))
    page = text_of(visit(gm).get("/"))
    assert "1/3 has declared · Waiting for: Nightmare, Éléonore Paliers · Round 1, until" in page
    assert "7 days left" in page
    table.configure(hold_back=True)
    table.resolve()
    page = text_of(visit(gm).get("/"))
    assert ("Results to publish" in page, "Waiting for:" in page, "left" in page) == (True, False, False)


@pytest.mark.parametrize(("pace", "is_due"), [("gm", False), ("declared", True)])
def test_home_tells_a_gm_when_the_site_will_open_the_first_round(visit, gm, pace, is_due):
    table = Table(gm, "memtis")
    table.improvise("Aude", "Héros", for_player=True)
    table.improvise("Ogre")
    table.configure(pace=pace)
    [row] = visit(gm).get("/").context["waiting"]
    assert (row.waits, row.deadline) == ("A round to open", table.combat.deadline if is_due else None)


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_home_asks_a_gm_for_nothing_that_the_combat_will_do_by_itself(table, visit, gm, pace):
    def row():
        [one] = (page := visit(gm).get("/")).context["waiting"] + page.context["running"]
        return one.waits, one.pause, one.deadline is not None

    table.configure(pace=pace)
    Combat.objects.update(deadline=timezone.now() - timedelta(seconds=5))
    assert row() == ("", "", True)
    for _ in range(2):
        miss_the_deadline(table)
    assert row() == ("", "Paused: nobody declares", False)
    timing.pause(table.combat, table.by_gm)
    assert row() == ("To resume", "Paused", False)
    for name in ("Nightmare", "Éléonore", "Brann"):
        table.declare(name, "wait")
    assert row() == ("Everyone has declared", "Paused", False)
    timing.resume(table.combat, table.by_gm)
    assert row() == ("", "", True)
