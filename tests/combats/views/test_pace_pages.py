from datetime import datetime

import pytest
from django.urls import reverse

from characters.models import Character
from combats.live.readings import Audience, read
from combats.models import Combat, Pause
from combats.services import creating, timing
from combats.services.authors import Staff
from rpgcombat.community.markup.formats import MARKUPS
from rpgcombat.community.models import Forum
from rpgcombat.rules import commands
from tests.combats.fights import duel, miss_the_deadline, play_sensibly
from tests.combats.parties import PLAYERS, attack, blow_to_come, party
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on

pytestmark = pytest.mark.django_db
IN_MONTREAL = "Deadline: Sunday, January 12, 11:59 p.m. (EST)."
UNTIL = "Until Sunday, January 12, 11:59 p.m. (EST)"


@pytest.fixture
def browser(visit, gm):
    return visit(gm)


@pytest.fixture
def log_of(visit):
    return lambda table: text_of(visit().get(table.combat.log_url))


def due_in_montreal():
    forum = Forum.current()
    forum.time_zone, forum.language = "America/Montreal", "en"
    forum.save()
    Combat.objects.update(deadline=datetime.fromisoformat("2031-01-12T23:59:59-05:00"))


def test_a_new_combat_takes_a_pace_and_by_default_waits_for_its_gm(browser):
    url = reverse("combats:new")
    fields = values_on(browser.get(url)) | {"title": "Le gué"}
    browser.post(url, fields)
    browser.post(url, fields | {"pace": "turns", "absence": "repeat", "days_a_round": 2})
    browser.post(url, {"title": "D'un vieil onglet", "system": "paliers"})
    assert list(Combat.objects.order_by("pk").values_list("pace", "absence", "days_a_round")) == [
        ("gm", "wait", 7),
        ("turns", "repeat", 2),
        ("gm", "wait", 7),
    ]
    for wrong in ({"pace": "fast"}, {"absence": "\0"}, {"days_a_round": 0}, {"days_a_round": 10**30}):
        assert browser.post(url, fields | wrong).status_code == 422


def test_settings_change_the_pace_without_undoing_a_newer_change(gm, browser):
    table = party(gm, pace="gm")
    fields = values_on(browser.get(table.url("settings")))
    table.configure(absence="tactics")
    assert browser.post(table.url("settings"), fields | {"pace": "turns"}).status_code == 302
    assert (table.combat.pace, table.combat.absence, table.combat.on_the_clock) == ("turns", "tactics", True)


def test_a_duels_gm_sets_its_pace_but_not_its_stakes(gm, staff, browser):
    table = duel()
    creating.configure(table.combat, Staff(staff), gm=gm)
    fields = values_on(page := browser.get(table.url("settings")))
    assert "flashback" not in page.text
    assert browser.post(table.url("settings"), fields | {"pace": "gm"}).status_code == 302
    assert (table.combat.pace, table.combat.flashback) == ("gm", True)


def test_pause_works_from_a_stale_page_and_everyone_sees_why(gm, browser, log_of):
    table = party(gm)
    assert 'id="pause"' in browser.get(table.url("dashboard")).text
    assert table.post(browser, "pause", revision=0).status_code == 204
    assert "Paused by the GM." in log_of(table)
    assert "Deadline" not in log_of(table)
    assert "Resume" not in log_of(table)
    dashboard = browser.get(table.url("dashboard")).text
    assert ('id="pause"' in dashboard, 'id="resume"' in dashboard) == (False, True)
    assert table.post(browser, "resume").status_code == 204
    assert "not paused" in table.post(browser, "resume").text
    miss_the_deadline(table)
    miss_the_deadline(table)
    assert table.combat.pause == Pause.SILENCE
    assert "Paused, since nobody declared for two rounds." in log_of(table)


def test_only_the_combats_gms_reach_its_controls(gm, other_gm, visit):
    table = party(gm)
    for name, *args in (("pause",), ("resume",), ("absence", 1)):
        assert table.post(visit(other_gm), name, *args, absence="repeat").status_code == 403


def test_the_deadline_is_in_the_forums_zone_on_pages_in_pushes_and_in_reminders(gm, browser, log_of):
    table = party(gm)
    attack(table, "Aude")
    due_in_montreal()
    assert f"{UNTIL} After that, play goes on without waiting for Basile." in log_of(table)
    assert IN_MONTREAL in text_of(browser.get(table.url("dashboard")))
    pushed = read(table.pk, {Audience(False, "en"): None}, []).snapshots[Audience(False, "en")]
    assert UNTIL in pushed.parts["agenda"]
    reminder = {"kind": "reminder", "format": next(iter(MARKUPS))}
    assert IN_MONTREAL in text_of(browser.get(table.url("post"), reminder))
    timing.pause(table.combat, table.by_gm)
    paused = text_of(browser.get(table.url("post"), reminder))
    assert ("Deadline" in paused, "Paused by the GM." in paused) == (False, True)


def test_where_the_gm_sets_the_pace_the_deadline_promises_nothing(gm, browser, log_of):
    table = party(gm, pace="gm")
    due_in_montreal()
    assert f"{UNTIL} Aude" in log_of(table)
    assert "Pace: The GM resolves each round" in log_of(table)
    assert (log_of(table).count("Has not played yet"), "Otherwise" in log_of(table)) == (2, False)
    assert text_of(browser.get(table.url("dashboard"))).count("Has not played yet Otherwise: waits") == 2


def test_one_fighters_absence_is_set_in_its_dialog_and_shown_to_all(gm, browser, log_of):
    table = party(gm, absence="repeat")
    assert 'id="absence"' not in browser.get(table.url("fighter", 3)).text
    assert table.post(browser, "absence", 2, absence="tactics").status_code == 204
    assert 'value="tactics" aria-pressed="true"' in browser.get(table.url("fighter", 2)).text
    public = log_of(table)
    assert "Absent players: Repeat the last action · Basile: Follow the proposed tactics" in public
    assert "Basile Has not played yet Otherwise: the proposed tactics" in public
    assert "Will wait" not in public
    dashboard = browser.get(table.url("dashboard"))
    assert "Basile Has not played yet Otherwise: Attack" in text_of(dashboard)
    assert "so the site will choose for them" in dashboard.text
    assert table.post(browser, "absence", 2, absence="flee").status_code == 409
    assert table.post(browser, "absence", 2, absence="").status_code == 204
    dashboard = browser.get(table.url("dashboard"))  # there is nothing to repeat yet
    assert "so they will all wait" in dashboard.text
    assert text_of(dashboard).count("Otherwise: waits") == 2


def test_the_gms_dialog_stays_open_until_that_is_all(gm, browser, log_of):
    table = party(gm, "memtis")
    attack(table, "Aude")
    first = table.post(browser, "declare", 2, round=1, queued=0, action="attack", **{"target:attack": 3})
    assert "That is all for this round" in first.text
    assert "Not finished: more actions may follow" in log_of(table)
    assert table.post(browser, "declare", 2, round=1, queued=1, finish="on").status_code == 204
    assert table.state.round == 2


def test_the_gms_dialog_closes_when_its_declaration_plays_the_round(gm, browser):
    table = party(gm)
    attack(table, "Aude")
    assert table.post(browser, "declare", 2, round=1, queued=0, action="wait").status_code == 204


def test_a_defence_says_what_the_deadline_will_do(gm, log_of):
    table = blow_to_come(gm)
    for name in PLAYERS:
        table.declare(name, "wait")
    assert "With no answer by then, the best defence is used." in log_of(table)


def test_it_is_up_to_the_gm_only_when_it_is(gm, log_of):
    table = party(gm)
    table.improvise("Garde", "Héros", hp=900)
    for player in (1, 2):
        table.decide(commands.SetGauge(player, "hp", 0))
    assert "The round is played then." in log_of(table)
    assert "up to the GM" not in log_of(table)
    table.decide(commands.SetGauge(3, "hp", 0))
    assert "It is up to the GM now." in log_of(table)
    assert "Deadline" not in log_of(table)


def test_held_back_results_show_neither_a_deadline_nor_the_pause_that_they_caused(gm, log_of):
    table = party(gm)
    miss_the_deadline(table)
    table.configure(hold_back=True)
    miss_the_deadline(table)
    assert table.combat.pause == Pause.SILENCE
    assert not any(word in log_of(table) for word in ("Paused", "Deadline"))


def test_a_duel_tells_who_has_declared_and_not_what(log_of):
    table = duel()
    play_sensibly(table, 1)
    public = log_of(table)
    assert (public.count("Declared, in secret"), public.count("Has not played yet")) == (1, 1)


def test_the_admin_lists_finds_renames_and_hands_over_a_combat_with_no_gm(visit, staff, gm, other_gm):
    table, admin = duel(), visit(staff)
    Character.objects.filter(seats__combat=table.pk).update(owner=other_gm)
    found = admin.get(reverse("admin:combats_combat_changelist"), {"q": "premier"})
    assert "Au premier sang" in found.text
    url = reverse("admin:combats_combat_change", args=[table.pk])
    fields = values_on(admin.get(url)) | {"co_gms": []}
    assert admin.post(url, fields | {"title": "À l'aube"}).status_code == 302
    assert "Select a valid choice" in admin.post(url, fields | {"gm": other_gm.pk}).text
    assert "before any co-GM" in admin.post(url, fields | {"co_gms": [gm.pk]}).text
    assert admin.post(url, fields | {"gm": gm.pk}).status_code == 302
    assert (table.combat.title, table.combat.gm) == ("À l'aube", gm)


def test_a_fight_that_is_lost_in_silence_is_decided_and_not_paused(gm, log_of, visit):
    table = party(gm)
    miss_the_deadline(table)
    table.decide(commands.SetGauge(1, "hp", 0))
    table.decide(commands.SetGauge(2, "hp", 1))
    miss_the_deadline(table)
    assert table.state.standing_sides() == {"Meute"}
    assert "It is up to the GM now." in log_of(table)
    assert "Paused" not in log_of(table) + text_of(visit().get(table.link("Basile")))


def test_a_silent_pause_says_who_can_end_it_in_posts_too(gm, browser, log_of):
    table = party(gm)
    table.improvise("Garde", "Héros", hp=900)
    miss_the_deadline(table)
    miss_the_deadline(table)
    reminder = {"kind": "reminder", "format": next(iter(MARKUPS))}
    due_in_montreal()
    assert "The next declaration resumes it." in text_of(browser.get(table.url("post"), reminder))
    for player in (1, 2):
        table.decide(commands.SetGauge(player, "hp", 0))
    assert "Paused, since nobody declared for two rounds. The GM can resume it." in log_of(table)
