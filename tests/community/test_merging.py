"""Each test opens a form, lets someone else save, and then sends the older form."""

from rpgcombat.community.models import Forum, Member, Role
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import submit, values_on


def test_older_settings_leave_the_systems_and_the_time_zone_that_were_chosen_since(visit, staff):
    browser = visit(staff)
    older = values_on(browser.get("/settings/"))
    submit(browser, "/settings/", systems=["memtis"], time_zone="UTC")
    assert browser.post("/settings/", older | {"name": "Ébène"}).status_code == 302
    forum = Forum.current()
    assert (forum.name, forum.systems, forum.time_zone) == ("Ébène", ["memtis"], "UTC")


def test_a_conflict_shows_both_values_and_saves_when_it_is_sent_again(visit, staff):
    browser = visit(staff)
    older = values_on(browser.get("/settings/"))
    submit(browser, "/settings/", systems=["memtis", "kiukuni"], post_limit=2000)
    page = browser.post("/settings/", older | {"systems": ["paliers"], "name": "Ébène"})
    assert "This was changed to “Memtis, Kiùkuni” since" in text_of(page)
    assert Forum.current().name == "rpgcombat"
    browser.post("/settings/", values_on(page))
    forum = Forum.current()
    assert (forum.name, forum.systems, forum.post_limit) == ("Ébène", ["paliers"], 2000)


def test_the_same_change_on_both_sides_is_no_conflict(visit, staff):
    browser = visit(staff)
    older = values_on(browser.get("/settings/"))
    submit(browser, "/settings/", post_limit=2000)
    assert browser.post("/settings/", older | {"post_limit": 2000}).status_code == 302


def test_older_rule_options_leave_the_one_that_was_ticked_since(visit, staff):
    browser, shown = visit(staff), {"shown": ["paliers", "memtis", "kiukuni"]}
    older = values_on(browser.get("/settings/rules/")) | shown
    submit(browser, "/settings/rules/", **shown, **{"kiukuni-lethal_criticals": []})
    newer = Forum.current().rule_options
    assert older["kiukuni-lethal_criticals"]
    assert newer["kiukuni"]["lethal_criticals"] is False
    assert browser.post("/settings/rules/", older).status_code == 302
    assert Forum.current().rule_options == newer


def test_renaming_a_member_neither_reopens_the_account_nor_gives_the_role_back(visit, staff):
    member = Member.objects.create_user("Zoé", role=Role.STAFF)
    browser, url = visit(staff), f"/members/{member.pk}/"
    older = values_on(browser.get(url))
    submit(browser, url, role="player", is_active=[])
    browser.post(url, older | {"username": "Zoé la Rouge"})
    member.refresh_from_db()
    assert (member.username, member.role, member.is_active) == ("Zoé la Rouge", Role.PLAYER, False)


def test_renaming_a_combat_in_the_admin_does_not_undo_its_handover(visit, staff, gm, other_gm):
    browser, table = visit(staff), Table(gm)
    url = f"/admin/combats/combat/{table.pk}/change/"
    older = values_on(browser.get(url)) | {"co_gms": []}
    table.configure(gm=other_gm, co_gms=[gm])
    browser.post(url, older | {"title": "Le col"})
    combat = table.combat
    assert (combat.title, combat.gm, list(combat.co_gms.all())) == ("Le col", other_gm, [gm])


def test_a_first_co_gm_who_was_ticked_outlasts_a_refusal(visit, gm, other_gm):
    browser, table = visit(gm), Table(gm)
    older = values_on(browser.get(table.url("settings")))
    table.configure(days_a_round=9)
    page = browser.post(table.url("settings"), older | {"co_gms": [other_gm.pk], "title": ""})
    assert page.status_code == 422
    browser.post(table.url("settings"), values_on(page) | {"title": "Le col"})
    assert (table.combat.days_a_round, list(table.combat.co_gms.all())) == (9, [other_gm])


def test_a_conflict_in_a_combat_s_settings_saves_when_it_is_sent_again(visit, gm):
    browser, table = visit(gm), Table(gm)
    older = values_on(browser.get(table.url("settings")))
    table.configure(days_a_round=9)
    page = browser.post(table.url("settings"), older | {"days_a_round": 3})
    assert "This was changed to “9”" in text_of(page)
    browser.post(table.url("settings"), values_on(page))
    assert table.combat.days_a_round == 3


def test_going_back_fetches_these_forms_again(visit, staff):
    for url in ("/settings/", "/settings/rules/", f"/members/{staff.pk}/", Table(staff).url("settings")):
        assert "no-store" in visit(staff).get(url)["Cache-Control"], url
