"""Who is told what, once, and what nobody is told."""

import dataclasses
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from characters.models import Character
from combats import devices
from combats.models import Combat, Step
from combats.models.challenges import StakesDecision
from combats.models.notices import Contact, Destination, Notice
from combats.notices import news, outbox
from combats.services import challenges, declaring, duels, ending, playing, referees, roster, timing, training
from combats.services.authors import GM, Player, Referee
from combats.services.entrants import Visitor
from combats.services.links import link_of
from rpgcombat.community.models import Forum
from rpgcombat.rules import commands
from tests.combats.fights import SYSTEMS, duel, miss_the_deadline, play_sensibly, table_of
from tests.combats.notices.post import FORUM, connect, deliver, give_id, subscribe, told
from tests.combats.table import Table, text_of

PARTY = ("Nightmare", "Éléonore", "Brann")
BRANN, MAELLE = "1" * 18, "2" * 18


def all_wait(table):
    for name in PARTY:
        table.declare(name, "wait")


def test_results_and_turns_come_as_one_message_that_mentions_only_who_must_play(table, channel, visit, gm):
    give_id(visit(), BRANN, table.seat("Brann").token)
    give_id(visit(gm), MAELLE)
    table.resolve()
    assert channel.calls == 0
    deliver()
    (message,) = channel.messages
    title, results, turn, link = message["content"].splitlines()
    assert (title, results) == ("**Les loups du col**", "The results of round 1 are out.")
    assert turn.startswith(
        f"**Nightmare**, **Éléonore**, **Brann** <@{BRANN}> — It is your turn, in round 2. You"
    )
    assert link == f"<http://testserver{table.combat.log_url}>"
    assert message["allowed_mentions"]["users"] == [BRANN]


def test_each_reader_has_their_language_and_their_own_page(table, channel, service, visit):
    french = subscribe(visit(language="fr"), service, table.seat("Brann").token)
    english = subscribe(visit(), service, table.seat("Éléonore").token)
    Forum.objects.update(language="fr")
    table.resolve()
    assert "à vous de jouer" in told(channel)
    assert [(one["title"], one["page"]) for one in french.messages] == [
        ("Les loups du col", table.link("Brann"))
    ]
    assert told(french).startswith("Brann — Tour 2\xa0: à vous de jouer.")
    assert told(english).startswith("Éléonore — It is your turn, in round 2.")
    assert len(french.senders | english.senders) == 1


def test_a_declaration_that_is_withdrawn_and_redone_pings_once(table, channel, service, visit, gm):
    phone = subscribe(visit(gm), service)
    table.resolve()
    deliver()
    channel.messages.clear()
    all_wait(table)
    table.declare("Brann", None)
    assert told(channel) == ""  # it is no longer true
    table.declare("Brann", "wait")
    assert "Everyone has declared. A GM can resolve round 2." in told(channel)
    assert [one["page"] for one in phone.messages] == [table.url("dashboard")]
    for action in (None, "wait", None, "wait"):
        table.declare("Brann", action)
        deliver()
    assert (channel.calls, phone.calls) == (2, 1)


@pytest.mark.parametrize("held", [False, True])
def test_a_player_is_told_again_when_a_gm_withdraws_their_declaration(table, service, visit, held):
    phones = [subscribe(visit(), service, table.seat(name).token) for name in ("Brann", "Nightmare")]
    table.resolve()
    assert all("It is your turn" in told(one) for one in phones)
    table.declare("Brann", "wait")
    if held:
        table.configure(hold_back=True)
        table.decide(commands.Narrate("Il pleut."))
    table.declare("Brann", None, as_gm=True)
    if held:
        assert told(phones[0]) == ""
        playing.publish(table.combat, table.by_gm)
    why = "A GM has withdrawn your declaration."
    assert told(phones[0]).startswith(f"Brann — {why} It is your turn, in round 2")
    assert [why in text_of(visit().get(table.link(name))) for name in PARTY] == [False, False, True]
    table.declare("Loup A", target="Brann")
    table.declare("Éléonore", "wait", as_gm=True)
    assert [told(one) for one in phones] == ["", ""]


def test_a_gm_is_not_told_what_they_have_just_done(table, channel):
    for name in PARTY:
        table.declare(name, "wait", as_gm=True)
    table.declare("Brann", target="Loup A")
    assert told(channel) == ""


def test_notices_are_written_in_the_transaction_that_publishes(table, channel):
    with transaction.atomic():
        table.resolve()
        assert Notice.objects.exists()
        transaction.set_rollback(True)
    assert told(channel) == ""


def test_a_site_with_no_destination_pays_one_query(table, django_assert_num_queries):
    combat, author = table.combat, table.by_gm
    before = outbox.Before.of(combat)
    with django_assert_num_queries(1):
        outbox.after_write(combat, author, dataclasses.replace(before, revision=-1))


def test_what_a_gm_does_in_secret_makes_no_sound(table, channel):
    table.improvise("Dragon", visibility="reserve")
    table.declare("Loup A", target="Brann")
    assert (told(channel), channel.calls) == ("", 0)


def test_held_results_are_told_only_once_published(table, channel, service, visit, gm):
    phone, own = subscribe(visit(), service, table.seat("Brann").token), subscribe(visit(gm), service)
    table.configure(hold_back=True, pace="declared")
    table.decide(commands.Narrate("Il pleut."))
    playing.publish(table.combat, table.by_gm)
    deliver()
    for inbox in (channel, phone):
        inbox.messages.clear()
    all_wait(table)
    assert table.state.round == 2
    assert told(own) == "Results are waiting to be published."
    assert told(channel).splitlines()[1:-1] == ["Results are waiting to be published."]
    table.improvise("Dragon", side="Aventuriers", for_player=True)
    assert told(channel) + told(phone) == ""
    playing.publish(table.combat, table.by_gm)
    assert "**Dragon**" in told(channel)
    assert "The results of round 1 are out." in told(phone)


def test_a_round_is_told_with_nothing_of_its_veiled_its_reserve_or_its_declarations(
    table, channel, service, visit
):
    phone = subscribe(visit(), service, table.seat("Brann").token)
    table.improvise("Spectre", hp=7654, visibility="veiled")
    table.improvise("Dragon", side="Aventuriers", for_player=True, visibility="reserve")
    table.declare("Nightmare", target="Spectre")
    table.resolve()
    deliver()
    secrets = ["Spectre", "Dragon", *table.combat.seats.values_list("token", flat=True)]
    for inbox, expected in ((channel, []), (phone, [table.seat("Brann").token])):
        (message,) = inbox.messages
        assert [one for one in secrets if one in str(message)] == expected


def test_the_gm_is_told_when_the_site_has_played_the_deciding_round(gm, service, visit):
    table, phone = Table(gm), subscribe(visit(gm), service)
    table.improvise("Aude", side="Héros", hp=9000, for_player=True)
    table.improvise("Loup", hp=1)
    table.configure(pace="declared")
    while table["Loup"].stands:
        assert told(phone) == ""
        table.declare("Aude", target="Loup")
    assert told(phone) == "The fight is decided. A GM can end the combat."


def test_results_that_were_undone_are_not_told_and_their_replay_is(table, channel):
    table.resolve()
    table.undo()
    assert told(channel) == ""
    table.resolve()
    assert "The results of round 1 are out." in told(channel)


def test_a_ruling_is_asked_once_and_without_its_text(table, channel):
    table.configure(pace="declared")
    table.declare("Nightmare", "free", text="Un plan secret")
    table.declare("Éléonore", "wait")
    table.declare("Brann", "wait")
    assert told(channel).splitlines()[1:-1] == ["A GM's ruling is needed."]
    timing.set_absence(table.combat, table.by_gm, table["Brann"].id, "repeat")
    assert told(channel) == ""


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_defence_is_asked_of_its_player_alone_once_they_may_answer(gm, service, visit, is_paused):
    table = Table(gm, "memtis")
    for name, side in (("Aude", "Héros"), ("Basile", "Meute")):
        table.improvise(name, side=side, for_player=True)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    table.decide(commands.Open())
    table.declare("Loup", target="Aude")
    declaring.set_stance(table.combat, table.by_gm, table["Aude"].id, "ask")
    aude, basile = (subscribe(visit(), service, table.seat(name).token) for name in ("Aude", "Basile"))
    if is_paused:
        table.configure(pace="declared")
        timing.pause(table.combat, table.by_gm)
    table.resolve()
    if is_paused:
        assert told(aude) == ""
        timing.resume(table.combat, table.by_gm)
    assert told(aude).startswith("Aude — A defence is asked of you.")
    assert told(basile) == ""


def wait(table, hours_left, hours_waited):
    now = timezone.now()
    since = now - timedelta(hours=hours_waited)
    Combat.objects.filter(pk=table.pk).update(deadline=now + timedelta(hours=hours_left), waiting_since=since)
    Step.objects.update(created_at=since)
    outbox.remind(set())


@pytest.mark.parametrize("pace", ["gm", "declared"])
def test_only_the_late_are_reminded_and_not_too_soon_nor_twice(table, channel, pace):
    table.configure(pace=pace)
    table.declare("Nightmare", "wait")
    deliver()
    channel.messages.clear()
    for hours_left, hours_waited in ((40, 100), (23, 1), (-1, 100)):
        wait(table, hours_left, hours_waited)
        assert told(channel) == ""
    wait(table, 26, 100)
    assert told(channel).splitlines()[1].startswith("**Éléonore**, **Brann** — One day is left to play.")
    outbox.remind(set())
    assert told(channel) == ""


def test_the_reminder_comes_on_the_eve_and_is_still_true_if_it_is_sent_late(table, channel, monkeypatch):
    table.configure(pace="declared")
    told(channel)
    evening = table.combat.deadline - timedelta(hours=30)

    def reminders_at(moment):
        monkeypatch.setattr(timezone, "now", lambda: moment)
        outbox.remind(set())
        return Notice.objects.filter(done=False).update(raised_at=moment)

    assert [reminders_at(evening - timedelta(minutes=1)), reminders_at(evening)] == [0, len(PARTY)]
    monkeypatch.setattr(timezone, "now", lambda: evening + timedelta(hours=20))
    assert "It is the last day to play." in told(channel)


def test_a_pause_for_silence_is_told_and_asks_nobody_to_hurry(table, channel):
    table.configure(pace="declared")
    miss_the_deadline(table)
    miss_the_deadline(table)
    assert [line[:23] for line in told(channel).splitlines()[1:-1]] == [
        "The results of round 2 ",
        "Nobody has declared for",
    ]
    wait(table, 24, 100)
    assert told(channel) == ""


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_duel_goes_on_if_its_players_only_play_when_told(db, service, visit, system, pace):
    table = duel(system, pace=pace)
    seats = {one.id: table.scene().history.seat(one) for one in table.state.fighters}
    phones = {key: subscribe(visit(), service, seat.token) for key, seat in seats.items()}
    asked = set(table.scene(gm=False).awaited.holding_up)
    while table.state.round < 3 and not table.state.ended:
        scene = table.scene(gm=False)
        assert set(scene.awaited.holding_up) <= asked
        asked.remove(player := scene.awaited.holding_up[0])
        if scene.state.question:
            choice = scene.system.choices(scene.state)[0].key
            playing.choose(scene.combat, Player(seats[player]), player, scene.step.number, choice)
        else:
            play_sensibly(table, player)
        asked |= {key for key, phone in phones.items() if " — " in told(phone)}


def test_a_call_the_end_and_the_stakes_of_a_duel(table, channel, service, visit, gm, other_gm):
    fight = duel(flashback=False)
    Character.objects.filter(name="Nightmare").update(owner=gm)
    involved, neutral = subscribe(visit(gm), service), subscribe(visit(other_gm), service)
    author = fight.by_player("Éléonore")
    for _ in range(2):
        referees.call(fight.combat, author)
        deliver()
        referees.cancel_call(fight.combat, author)
    assert told(neutral) == "A GM is called to this duel."
    duels.forfeit(fight.combat, author, fight["Éléonore"].id)
    assert "approval" in told(neutral)
    assert "GM" not in (text := told(involved))
    assert text.endswith("The duel is over. Victory goes to Nightmare.")


def test_a_challenge_reaches_a_private_link_and_its_answer_the_challenger(
    table, channel, service, visit, player
):
    own, other = table.sheet("Brann"), table.sheet("Nightmare")
    Character.objects.filter(pk=own.pk).update(owner=player)
    author = Visitor(player, Character.objects.filter(pk=own.pk))
    opponent = Visitor(None, Character.objects.filter(pk=other.pk))
    link = link_of(other)
    challenger, challenged = subscribe(visit(player), service), subscribe(visit(), service, link.token)

    challenges.withdraw(challenges.send(author, [own], [other], challenges.Terms()), author)
    assert told(channel) + told(challenged) == ""
    challenge = challenges.send(author, [own], [other], challenges.Terms())
    assert f"by Brann.\n<http://testserver{challenge.get_absolute_url()}>" in told(channel)
    assert challenged.messages[0]["page"] == challenge.get_absolute_url()
    assert (told(challenged), told(challenger)) == ("Nightmare — You are challenged to a duel by Brann.", "")

    challenges.accept(challenge, opponent)
    assert "Your challenge is accepted." in told(challenger)
    assert "It is your turn" in told(challenged)
    tokens = [link.token, *challenge.combat.seats.values_list("token", flat=True)]
    assert "accepted" in (text := told(channel))
    assert not any(token in text for token in tokens)


def test_a_training_sends_nothing(table, channel, visit, player):
    sheet, wolf = table.sheet("Brann"), table.sheet("Loup")
    Character.objects.filter(pk=wolf.pk).update(open_for_training=True)
    request = visit().get(link_of(sheet).get_absolute_url()).wsgi_request
    seat = training.start(Visitor(None, devices.characters_played(request)), sheet, {wolf.pk: 1})
    duels.forfeit(seat.combat, Player(seat), 1)
    assert not Notice.objects.exists()


def test_old_notices_are_cleared_away_unless_their_round_is_still_on(table, channel):
    for _ in range(2):
        table.resolve()
        deliver()
    month = timedelta(days=30)
    Notice.objects.update(raised_at=F("raised_at") - month)
    Combat.objects.update(round_began_at=F("round_began_at") - month)
    assert Notice.objects.count() == 8
    outbox.clear_away()
    assert Notice.objects.count() == 4
    table.end()
    assert told(channel).endswith(f"The combat is over.\n<http://testserver{table.combat.log_url}>")
    outbox.clear_away()
    assert Notice.objects.count() == 1


def challenger(sheet, member):
    Character.objects.filter(pk=sheet.pk).update(owner=member)
    return Visitor(member, Character.objects.filter(pk=sheet.pk))


def test_a_withdrawal_is_told_where_its_challenge_was_and_cannot_ping_without_end(
    table, channel, service, visit, player
):
    own, other = table.sheet("Brann"), table.sheet("Nightmare")
    author = challenger(own, player)
    phone, sender = subscribe(visit(), service, link_of(other).token), subscribe(visit(player), service)
    heard = []
    for _ in range(news.MOST_CHALLENGES + 1):
        challenge = challenges.send(author, [own], [other], challenges.Terms())
        deliver()
        Notice.objects.update(raised_at=timezone.now() - timedelta(days=9))
        challenges.withdraw(challenge, author)
        outbox.clear_away()
        heard.append(told(phone))
    both = "Nightmare — You are challenged to a duel by Brann.\nNightmare — This challenge was withdrawn."
    assert heard == [both, both, both, ""]
    assert (channel.calls, sender.calls) == (6, 0)

    player.challenges.update(created_at=F("created_at") - timedelta(days=1))
    challenges.send(author, [own], [other], challenges.Terms())
    assert "You are challenged" in told(phone)


def test_a_refusal_is_told_to_the_others_who_were_asked(table, service, visit, player):
    own, mate, other = map(table.sheet, PARTY)
    invited, challenged = (subscribe(visit(), service, link_of(one).token) for one in (mate, other))
    challenge = challenges.send(challenger(own, player), [own, mate], [other], challenges.Terms())
    assert told(challenged).endswith("by Nightmare and Éléonore.")
    challenges.decline(challenge, Visitor(None, Character.objects.filter(pk=other.pk)))
    assert (told(invited).splitlines()[-1], told(challenged)) == (
        "Éléonore — This challenge was declined.",
        "",
    )


@pytest.mark.parametrize("decision", ["approved", "refused"])
def test_a_player_who_forfeited_hears_the_result_and_days_later_the_stakes(
    table, service, visit, gm, decision
):
    first, mate, other = map(table.sheet, PARTY)
    fight = table_of(
        duels.start("Duel", duels.sides_of([first, mate], [other]), 0, pace="declared", flashback=False)
    )
    phone = subscribe(visit(), service, fight.seat("Éléonore").token)
    for name in ("Éléonore", "Brann"):
        duels.forfeit(fight.combat, fight.by_player(name), fight[name].id)
    assert told(phone).startswith("The duel is over. Victory goes to Nightmare")

    Combat.objects.filter(pk=fight.pk).update(ended_at=timezone.now() - timedelta(days=9))
    outbox.clear_away()
    if decision == "approved":
        seen = ending.fingerprint(referees.preview_stakes(fight.combat, Referee(gm)))
        referees.approve_stakes(fight.combat, Referee(gm), seen)
    else:
        referees.refuse_stakes(fight.combat, Referee(gm))
    outbox.clear_away()
    assert told(phone).startswith(f"A GM has {decision} the stakes")
    StakesDecision.objects.update(made_at=timezone.now() - timedelta(days=9))
    outbox.clear_away()
    assert not Contact.objects.exists()


def test_an_answer_to_a_call_is_told_once_and_stakes_that_its_gm_brings_about_too(
    db, service, visit, gm, other_gm
):
    fight = duel(flashback=False)
    phone, neutral = (
        subscribe(visit(), service, fight.seat("Éléonore").token),
        subscribe(visit(other_gm), service),
    )
    referees.call(fight.combat, fight.by_player("Éléonore"))
    referees.answer_call(fight.combat, Referee(gm))
    assert "A GM has answered the call." in told(phone)
    Notice.objects.all().delete()  # as happens some rounds later
    timing.pause(fight.combat, GM(gm))
    timing.resume(fight.combat, GM(gm))
    assert "answered" not in told(phone)

    fight.gm = gm
    fight.decide(commands.SetGauge(fight["Nightmare"].id, "hp", 0))
    assert fight.combat.awaits_approval
    assert told(neutral) == "The duel's stakes wait for a GM's approval."


def test_a_new_deadline_from_the_gm_is_told_to_those_who_are_awaited(table, channel):
    table.configure(pace="declared")
    table.declare("Nightmare", "wait")
    told(channel)
    timing.pause(table.combat, table.by_gm)
    assert told(channel) == ""
    again = "**Éléonore**, **Brann** — It is your turn, in round 1. You have until the end of"
    timing.resume(table.combat, table.by_gm)
    assert told(channel).splitlines()[1].startswith(again)
    table.configure(days_a_round=2)
    assert told(channel).splitlines()[1].startswith(again)
    table.configure(title="Le col")
    assert told(channel) == ""


@pytest.mark.parametrize(
    ("failure", "failures", "is_shown"),
    [
        ("gone", 1, True),
        ("rejected", 1, True),
        ("rejected", 0, False),
        ("timeout", 2, False),
        ("timeout", 8, True),
    ],
)
def test_a_broken_webhook_shows_on_the_home_page_of_those_who_can_replace_it(
    table, channel, service, visit, staff, gm, other_gm, failure, failures, is_shown
):
    connect(visit(gm), service, page := table.url("combat_discord"))
    Destination.objects.update(failure=failure, failures=failures)

    def links(member):
        home = visit(member).get("/").text
        return [one for one in (FORUM, page) if f'<a href="{one}">Check the webhook' in home]

    assert [links(one) for one in (staff, gm, other_gm)] == (
        [[FORUM], [page], []] if is_shown else [[], [], []]
    )
    connect(visit(gm), service, page)
    assert links(gm) == []
