import logging
from datetime import datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from combats import clock, deadlines
from combats.models import Combat
from combats.services import declaring, pacing, playing, timing
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Forum
from rpgcombat.rules import commands
from tests.combats.fights import SYSTEMS, miss_the_deadline
from tests.combats.parties import attack, party

pytestmark = pytest.mark.django_db
at = datetime.fromisoformat


def live_in(zone):
    forum = Forum.current()
    forum.time_zone = zone
    forum.save()


@pytest.mark.parametrize(
    ("zone", "start", "days", "deadline"),
    [
        ("Europe/Paris", "2026-01-10T22:30Z", 1, "2026-01-11T23:59:59+01:00"),
        ("Europe/Paris", "2026-01-10T23:30Z", 1, "2026-01-12T23:59:59+01:00"),
        ("Pacific/Auckland", "2026-01-10T12:00Z", 7, "2026-01-18T23:59:59+13:00"),
        ("America/Montreal", "2026-01-10T03:00Z", 7, "2026-01-16T23:59:59-05:00"),
        # The clocks change on the way.
        ("Europe/Paris", "2026-03-27T22:30Z", 2, "2026-03-29T23:59:59+02:00"),
        ("Europe/Paris", "2026-10-23T22:30Z", 1, "2026-10-25T23:59:59+01:00"),
        # The day's last hour comes twice, or never.
        ("America/Santiago", "2026-04-03T15:00Z", 1, "2026-04-04T23:59:59-04:00"),
        ("America/Nuuk", "2026-03-27T15:00Z", 1, "2026-03-28T22:59:59-02:00"),
        # Played by the clock, a weekly round keeps its day of the week.
        ("Europe/Paris", "2026-01-12T00:00:04+01:00", 7, "2026-01-18T23:59:59+01:00"),
    ],
)
def test_a_deadline_is_the_end_of_a_day_in_the_forums_zone(zone, start, days, deadline):
    live_in(zone)
    assert deadlines.after(at(start), days) == at(deadline)


def test_an_old_combats_deadline_moves_to_the_end_of_its_day(table):
    live_in("America/Montreal")
    Combat.objects.update(round_began_at=at("2026-03-05T02:00Z"), days_a_round=5)
    import_module("combats.migrations.0008_deadlines").store_deadlines(apps, None)
    combat = table.combat
    assert (combat.deadline, combat.waiting_since) == (at("2026-03-09T23:59:59-04:00"), combat.round_began_at)
    assert not combat.on_the_clock


@pytest.mark.parametrize("system", SYSTEMS)
def test_after_a_weeks_downtime_one_round_is_played(gm, system):
    table = party(gm, system, days_a_round=1)
    miss_the_deadline(table, by=timedelta(days=7))
    clock.play_overdue()
    assert table.state.round == 2
    assert table.combat.deadline > timezone.now() + timedelta(hours=22)


def test_a_worker_that_saw_the_same_deadline_pass_plays_nothing(gm):
    table = party(gm)
    Combat.objects.update(deadline=timezone.now())
    seen_by_both = table.combat, table.combat
    timing.pass_deadline(seen_by_both[0])
    with pytest.raises(DeclinedError, match="has not passed"):
        timing.pass_deadline(seen_by_both[1])
    assert (table.state.round, table.combat.revision) == (2, seen_by_both[0].revision)


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_no_player_can_push_the_deadline_back(gm, pace):
    table = party(gm, "memtis", pace)
    last = table.state.fighter(table.scene().awaited.undeclared[-1])
    Combat.objects.update(deadline=(tonight := timezone.now() + timedelta(hours=1)))
    for _ in range(2):
        attack(table, last.name, unfinished=True)
        attack(table, last.name)
        table.declare(last.name, None)
        declaring.set_stance(table.combat, table.by_player(last.name), last.id, "never")
    assert table.combat.deadline == tonight


def test_fewer_days_never_play_a_round_before_tonight(gm, monkeypatch):
    table, now = party(gm), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)  # or midnight could pass
    Combat.objects.update(waiting_since=now - timedelta(days=5))
    table.configure(days_a_round=1)
    assert table.state.round == 1
    assert timedelta() < table.combat.deadline + timedelta(seconds=1) - now <= timedelta(hours=25)


def test_a_late_combat_that_is_given_a_pace_gets_a_new_deadline(gm):
    table = party(gm, pace="gm")
    Combat.objects.update(deadline=timezone.now() - timedelta(days=30))
    table.configure(pace="declared")
    clock.play_overdue()
    assert table.state.round == 1


def test_a_combat_that_fails_stops_no_other_and_is_logged_once(gm, monkeypatch, caplog):
    broken, sound = party(gm), party(gm)
    play = pacing.play_overdue
    monkeypatch.setattr(
        pacing, "play_overdue", lambda write: (play(write), 1 / (write.combat.pk - broken.pk))
    )
    monkeypatch.setattr(clock, "_failing", set())
    Combat.objects.update(deadline=timezone.now())
    with caplog.at_level(logging.ERROR):
        clock.play_overdue()
        clock.play_overdue()
    assert (broken.state.round, sound.state.round) == (1, 2)
    assert caplog.text.count("could not be played") == 1
    monkeypatch.setattr(pacing, "play_overdue", play)
    clock.play_overdue()
    assert not clock._failing, "its next fault would not be logged"


@pytest.mark.parametrize("change", ["leaves", "falls", "is put last", "pace"])
def test_a_player_who_was_not_waited_for_gets_a_whole_deadline(gm, change):
    table = party(gm, "memtis", "turns")
    first, second = table.scene().awaited.undeclared
    Combat.objects.update(deadline=(tonight := timezone.now() + timedelta(hours=1)))
    match change:
        case "leaves":
            table.decide(commands.Remove(first))
        case "falls":
            table.decide(commands.SetGauge(first, "hp", 0))
        case "is put last":
            playing.reorder(table.combat, table.by_gm, [*range(1, len(table.state.queue)), 0])
        case "pace":
            table.configure(pace="declared")
    assert second in table.scene().awaited.holding_up
    assert table.combat.deadline > tonight


def test_a_fighter_who_is_raised_gets_a_whole_deadline_but_another_figure_moves_nothing(gm):
    table = party(gm)
    table.decide(commands.SetGauge(table["Aude"].id, "hp", 0))
    Combat.objects.update(deadline=(tonight := timezone.now() + timedelta(hours=1)))
    table.decide(commands.SetGauge(table["Basile"].id, "hp", 5))
    assert table.combat.deadline == tonight
    table.decide(commands.SetGauge(table["Aude"].id, "hp", 5))
    assert table.combat.deadline > tonight
