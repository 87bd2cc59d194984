"""What becomes of a notice when the other host misbehaves, and which hosts are called at all."""

import asyncio
import errno
import logging
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db.models import F
from django.utils import timezone
from markdown_it import MarkdownIt

from combats.models.notices import Destination, Notice
from combats.notices import calling, delivery, hosts, news, webhooks
from rpgcombat.logs import Discreet
from tests.combats.fights import duel
from tests.combats.notices.post import FORUM, connect, deliver, end_the_wait, give_id, subscribe, told
from tests.combats.table import text_of
from tests.stand_ins import StandIn, answer, drip, flood, hang, hang_up


def seconds_to_wait():
    """At least, from the failure."""
    row = Destination.objects.get()
    return (row.free_at - row.failed_at).total_seconds()


@pytest.mark.parametrize(
    ("fault", "wait", "shown"),
    [
        (answer(500), 5, "with an error. (HTTP 500)"),
        (answer(403), 5, "with an error. (HTTP 403)"),
        (answer(429, b'{"retry_after": 90.5}'), 90.5, "slow down"),
        (answer(429, Retry_After=70), 70, "slow down"),
        (answer(429, b'{"retry_after": 1e999}', Retry_After="soon"), 5, "slow down"),
        (answer(429, b'{"retry_after": 1e30}'), 24 * 3600, "slow down"),
        (flood, 5, "slow down"),
        (hang_up, 5, "could not be reached"),
        (hang, 5, "did not answer in time"),
        (drip, 5, "did not answer in time"),
    ],
)
def test_a_failure_is_shown_waited_out_and_never_names_the_address(
    table, channel, visit, staff, monkeypatch, caplog, fault, wait, shown
):
    caplog.set_level(logging.DEBUG)
    channel.faults.append(fault)
    table.resolve()
    with monkeypatch.context() as patch:
        if fault in (hang, drip):
            patch.setattr(calling, "TIMEOUT_SECONDS", 0.5)
            patch.setattr("asyncio.BaseEventLoop.time", channel.clock())
        deliver()
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: Destination.objects.get().failed_at)
        assert (seconds_to_wait(), delivery.due(1)) == (wait, [])
    page = visit(staff).get(FORUM)
    assert shown in text_of(page)
    end_the_wait()
    assert "It is your turn" in told(channel)
    assert "failed" in caplog.text
    assert channel.address.rpartition("/")[2] not in caplog.text + page.text


def test_the_wait_doubles_up_to_an_hour_and_a_closed_port_is_only_a_failure(table, visit, staff, settings):
    with StandIn() as closed:
        settings.NOTICE_HOSTS = [closed.origin]
        connect(visit(staff), closed)
    table.resolve()
    waits = []
    for _ in range(3):
        end_the_wait()
        deliver()
        waits.append(seconds_to_wait())
    Destination.objects.update(failures=99)
    end_the_wait()
    deliver()
    assert [*waits, seconds_to_wait()] == [5, 10, 20, 3600]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(table, channel, service, status):
    elsewhere = service.channel()
    channel.faults.append(answer(status, Location=elsewhere.address + "?wait=true"))
    table.resolve()
    deliver()
    assert (elsewhere.calls, Destination.objects.get().failure) == (0, "redirect")


@pytest.mark.parametrize("status", [404, 410])
def test_what_is_gone_is_never_called_again(table, channel, service, visit, staff, status):
    phone = subscribe(visit(), service, table.seat("Brann").token)
    for inbox in (channel, phone):
        inbox.faults.append(answer(status))
    for _ in range(2):
        table.resolve()
        end_the_wait()
        deliver()
    assert "no webhook to test" in text_of(visit(staff).post(FORUM, {"do": "test"}, follow=True))
    deliver()
    assert (channel.calls, phone.calls, Destination.objects.count()) == (1, 1, 1)
    renewed = connect(visit(staff), service)
    table.resolve()
    assert "round 4" in told(renewed)


def test_401_ends_a_webhook_but_not_a_browser(table, channel, service, visit):
    phone = subscribe(visit(), service, table.seat("Brann").token)
    for inbox in (channel, phone):
        inbox.faults.append(answer(401))
    table.resolve()
    deliver()
    end_the_wait()
    assert "It is your turn" in told(phone)
    assert channel.calls == 1


def test_a_combat_that_cannot_be_read_does_not_silence_the_others(table, channel, monkeypatch, caplog):
    table.resolve()
    other, of_combat = duel(), news.of_combat
    monkeypatch.setattr(news, "of_combat", lambda one: of_combat(None if one.pk == table.pk else one))
    assert told(channel).endswith(f"{other.combat.log_url}>")
    assert f"combat {table.pk} could not be written" in caplog.text


@pytest.mark.parametrize("status", [400, 413])
def test_a_message_that_is_refused_does_not_block_the_next(table, channel, status):
    channel.faults.append(answer(status))
    table.resolve()
    deliver()
    end_the_wait()
    assert told(channel) == ""
    table.resolve()
    assert "round 3" in told(channel)


def test_one_worker_holds_a_destination_until_its_lease_ends(table, channel):
    table.resolve()
    (pk,) = delivery.due(9)
    slow = delivery.prepare(pk)
    assert delivery.prepare(pk) is None
    end_the_wait()
    assert "It is your turn" in told(channel)
    delivery.record(slow, calling.Outcome(calling.Failure.GONE, 404))
    assert not Destination.objects.get().is_gone


def test_news_that_comes_true_again_while_it_is_being_dropped_is_kept(table, channel, monkeypatch):
    for name in ("Brann", "Nightmare", "Éléonore"):
        table.declare(name, "wait")
    table.declare("Brann", None)
    drop = delivery._drop

    def declare_first(*details):
        table.declare("Brann", "wait")
        drop(*details)

    with monkeypatch.context() as patch:
        patch.setattr(delivery, "_drop", declare_first)
        assert told(channel) == ""
    assert "Everyone has declared" in told(channel)


def test_an_old_backups_notices_are_not_sent(table, channel):
    table.resolve()
    Notice.objects.update(raised_at=F("raised_at") - timedelta(days=4))
    assert (told(channel), Notice.objects.count()) == ("", 0)


def test_a_crowd_is_told_in_as_many_messages_as_each_service_needs(table, channel, service, visit):
    table.improvise("🐉_" * 28, side="Aventuriers", for_player=True, count=30)
    browser, phone = visit(), service.phone()
    for seat in table.combat.seats.filter(name__contains="🐉"):
        browser.get(seat.get_absolute_url())
    browser.post("/notices/subscribe/", phone.fields)
    table.resolve()
    while delivery.due(9):
        deliver()
    assert min(channel.calls, phone.calls) > 1
    assert told(channel).count("🐉") == told(phone).count("🐉") == 28 * 30


def test_names_stay_text_on_discord(table, channel, visit):
    name = "@everyone <@1> [a](https://x.example) *b* `c` ||d|| :e: \\"
    table.configure(title="# __T__ www.x.example > q")
    table.improvise(name, side="Aventuriers", for_player=True)
    give_id(visit(), "1" * 18, table.seat(name).token)
    text = told(channel)
    assert not any(live in text for live in ("@everyone", "<@1>", "https://", ":e:", "x.example", "||"))
    page = MarkdownIt().renderInline(text).replace("\u200b", "")
    assert "<strong># __T__ www.x.example &gt; q</strong>" in page
    assert f"<strong>{name.replace('<', '&lt;').replace('>', '&gt;')}</strong>" in page


def test_links_use_the_public_address_once_there_is_one(table, channel, settings):
    table.resolve()
    settings.PUBLIC_URL = "https://combats.example"
    assert f"<https://combats.example{table.combat.log_url}>" in told(channel)


def test_a_host_that_is_no_longer_allowed_is_not_called(table, channel, service, visit, settings):
    phone = subscribe(visit(), service, table.seat("Brann").token)
    table.resolve()
    settings.NOTICE_HOSTS = []
    deliver()
    assert (channel.calls, phone.calls) == (0, 0)
    assert set(Destination.objects.values_list("failure", flat=True)) == {"not_allowed"}


@pytest.mark.parametrize(
    "pasted",
    [
        "https://discord.com/api/webhooks/12/a-B_c",
        " https://discordapp.com/api/webhooks/12/a-B_c/ \n",
        "<https://ptb.discord.com/api/v10/webhooks/12/a-B_c?wait=false>",
        "https://canary.Discord.com/api/webhooks/12/a-B _c/github",
        "discord.com/api/webhooks/12/a-B_c",
    ],
)
def test_an_address_is_read_as_people_paste_it(pasted):
    assert webhooks.read_address(pasted) == "https://discord.com/api/webhooks/12/a-B_c"


@pytest.mark.parametrize(
    "origin",
    [
        "https://other.example",
        "http://127.0.0.1:1",
        "https://{}.other.example",
        "https://not{}",
        "https://{}@other.example",
        "https://{}\\@other.example",
        "https://other.example/{}",
        "https://other.example#.{}",
        "https://{}:8443",
        "ftp://{}",
    ],
)
def test_other_hosts_are_refused(origin):
    """These checks read text: nothing is opened."""
    assert webhooks.read_address(origin.format("discord.com") + "/api/webhooks/1/a") == ""
    assert not hosts.is_push_service(origin.format("fcm.googleapis.com") + "/a")


def test_another_path_on_discord_is_refused():
    assert webhooks.read_address("https://discord.com/../api/webhooks/1/a") == ""


def test_the_browsers_push_services_are_allowed_over_https_only():
    for host in ("fcm.googleapis.com", "updates.push.services.mozilla.com", "web.push.apple.com"):
        assert hosts.is_push_service(f"https://{host}/a:b_c-d")
        assert not hosts.is_push_service(f"http://{host}/a")
        assert not hosts.is_discord(f"https://{host}/a")
    assert hosts.is_push_service("https://wns2-par02p.notify.windows.com/w/?token=a%2bb%3d")


@pytest.mark.parametrize("label", ["xn--", "xn--a", "a" * 64])
def test_a_host_name_that_no_request_could_carry_is_refused(label):
    assert not hosts.is_push_service(f"https://{label}.push.apple.com/a")


def test_the_log_hides_an_address_even_in_a_traceback():
    error = ValueError("POST https://discord.com/api/webhooks/12/Zz-secret_Zz failed")
    record = logging.makeLogRecord({"name": "any", "exc_info": (ValueError, error, None)})
    assert Discreet().format(record).endswith("/api/webhooks/[private] failed")


def test_a_message_that_a_full_disk_cannot_mark_as_sent_is_not_sent_again(
    table, channel, monkeypatch, caplog
):
    def full_disk(message, outcome):
        raise OSError(errno.ENOSPC, "No space left on device")

    @async_to_sync
    async def tick():
        await courier.send_due()
        await asyncio.gather(*courier.sending)

    courier = delivery.Courier()
    courier._query = lambda work: sync_to_async(work)()  # in this thread, which has the test's rows
    table.resolve()
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "record", full_disk)
        tick()
        end_the_wait()
        with pytest.raises(OSError, match="No space left"):
            tick()
    tick()
    assert (len(channel.messages), Notice.objects.filter(done=False).count(), caplog.text) == (1, 0, "")
