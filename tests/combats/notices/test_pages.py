"""Setting notices up, and when they stop."""

import re

import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from PIL import Image

from characters.models import Character
from combats.models.notices import Contact, Destination
from combats.notices import browsers, outbox, vapid
from combats.services import links, sequels
from rpgcombat.community.models import Member
from rpgcombat.community.signals import account_closed
from tests.combats.notices.post import FORUM, connect, deliver, give_id, subscribe, told
from tests.combats.table import text_of
from tests.stand_ins import answer

ID, OTHER_ID = "123456789012345678", "2" * 18


@pytest.fixture
def brann(table, player):
    Character.objects.filter(name="Brann").update(owner=player)
    return table.sheet("Brann")


def test_only_staff_set_the_forums_webhook_and_only_its_gms_a_combats(
    table, service, visit, gm, other_gm, staff
):
    fields = {"address": service.channel().address}
    for member, page in (
        (gm, FORUM),
        (other_gm, table.url("combat_discord")),
        (staff, table.url("combat_discord")),
    ):
        assert visit(member).get(page).status_code == visit(member).post(page, fields).status_code == 403
    assert visit().post(FORUM, fields).url.startswith("/sign-in/")
    assert not Destination.objects.exists()
    assert FORUM in visit(staff).get("/settings/").text
    assert table.url("combat_discord") in visit(gm).get(table.url("settings")).text


@pytest.mark.parametrize("address", ["", "\0", "a" * 3000, "https://other.example/api/webhooks/1/Zz-secret"])
def test_a_bad_address_is_refused_and_not_shown_again(visit, staff, address):
    response = visit(staff).post(FORUM, {"address": address})
    assert (response.status_code, Destination.objects.count()) == (422, 0)
    assert "Zz-secret" not in response.text


def test_a_test_is_sent_outside_the_request_and_its_result_is_shown(channel, visit, staff):
    browser = visit(staff)
    browser.post(FORUM, {"address": f"{channel.address}?thread_id=42"})
    channel.faults.append(answer(503))
    assert "waiting to be sent" in text_of(browser.post(FORUM, {"do": "test"}, follow=True))
    assert channel.calls == 0
    deliver()
    page = text_of(browser.get(FORUM))
    assert ("HTTP 503" in page, "waiting to be sent" in page) == (True, False)
    browser.post(FORUM, {"do": "test"})
    deliver()
    assert [one["query"] for one in channel.messages] == ["thread_id=42&wait=true"]
    assert "Last message delivered" in text_of(browser.get(FORUM))


def test_a_combats_webhook_replaces_the_forums_even_when_gone_and_in_a_sequel(
    table, channel, service, visit, gm, staff
):
    own = connect(visit(gm), service, table.url("combat_discord"))
    own.faults.append(answer(404))
    table.resolve()
    deliver()
    assert "Les loups du col Last error" in text_of(visit(staff).get(FORUM))
    table.resolve()
    own = connect(visit(gm), service, table.url("combat_discord"))
    table.end()
    sequel = sequels.carry_on(table.combat, table.by_gm)
    assert "The combat is over." in (text := told(own))
    assert (sequel.log_url in text, channel.calls) == (True, 0)
    visit(gm).post(table.url("combat_discord"), {"do": "remove", "number": own.address.split("/")[5]})
    assert Destination.objects.count() == 2


def test_what_waited_for_the_forums_channel_goes_to_a_combats_new_one(table, channel, service, visit, gm):
    table.resolve()
    own = connect(visit(gm), service, table.url("combat_discord"))
    assert "It is your turn" in told(own)
    assert channel.calls == 0


def test_an_old_tab_does_not_remove_a_webhook_that_it_never_showed(channel, service, visit, staff):
    def remove(page):
        number = re.search(r'name="number" value="(\d+)"', page.text)[1]
        return text_of(visit(staff).post(FORUM, {"do": "remove", "number": number}, follow=True))

    old = visit(staff).get(FORUM)
    newer = connect(visit(staff), service)
    assert "nothing was removed" in remove(old)
    assert Destination.objects.get().address == newer.address
    assert "is removed" in remove(visit(staff).get(FORUM))
    assert not Destination.objects.exists()


def test_the_page_stops_waiting_for_a_test_that_can_never_be_sent(channel, visit, staff):
    assert "every 1s" in visit(staff).post(FORUM, {"do": "test"}, follow=True).text
    Destination.objects.update(failure="gone")
    assert "every 1s" not in visit(staff).get(FORUM).text


@pytest.mark.parametrize("typed", ["maelle#1234", "123", "9" * 19, "١" * 18, "\0", "1" * 500])
def test_a_bad_discord_id_is_refused(table, visit, typed):
    assert give_id(visit(), typed, table.seat("Brann").token).status_code == 422
    assert not Contact.objects.exists()


def test_a_discord_id_counts_until_it_is_removed_or_its_link_is_replaced(table, brann, channel, visit):
    def is_mentioned():
        table.resolve()
        return f"<@{ID}>" in told(channel)

    token = links.link_of(brann).token
    give_id(visit(), f" <@!{ID}> ", token)
    assert is_mentioned()
    give_id(visit(), "", token)
    assert not is_mentioned()
    give_id(visit(), ID, token)
    links.renew(brann)
    assert not is_mentioned()


@pytest.mark.parametrize("way", ["account", "link"])
def test_a_discord_id_given_in_one_combat_can_be_removed_from_the_home_page(
    table, brann, channel, visit, player, way
):
    browser = visit(player if way == "account" else None)
    browser.get(links.link_of(brann).get_absolute_url())
    give_id(browser, ID, table.seat("Brann").token)
    give_id(visit(), OTHER_ID, table.seat("Nightmare").token)
    give_id(browser, "")
    table.resolve()
    deliver()
    assert channel.messages[0]["allowed_mentions"]["users"] == [OTHER_ID]


def test_a_gm_who_has_opened_a_players_link_gives_an_id_only_for_themselves(table, brann, visit, gm):
    browser = visit(gm)
    browser.get(links.link_of(brann).get_absolute_url())
    give_id(browser, ID)
    browser.post(reverse("community:sign_out"))
    browser.get(links.link_of(brann).get_absolute_url())
    stale = browser.post(reverse("combats:notices"), {"for": gm.username, "discord_id": ID})
    assert "out of date" in text_of(stale)
    assert [one.member for one in Contact.objects.all()] == [gm]


def new_password(browser, sheet):
    sheet.owner.set_password("un autre secret")
    sheet.owner.save()


def close_and_reopen(browser, sheet):
    account_closed.send(Member, member=sheet.owner)


def new_links(browser, sheet):
    links.renew(sheet)


def sign_out(browser, sheet):
    browser.post(reverse("community:sign_out"))


def turn_off(browser, sheet):
    browser.post(reverse("combats:unsubscribe"))


def forget(browser, sheet):
    browser.post(reverse("combats:forget"), {"token": links.link_of(sheet).token})


def give_away(browser, sheet):
    Character.objects.filter(pk=sheet.pk).update(owner=None)


@pytest.mark.parametrize(
    ("way", "stop"),
    [
        *(("account", stop) for stop in (new_password, close_and_reopen, sign_out, give_away)),
        *(("link", stop) for stop in (new_links, close_and_reopen, forget)),
        *(("seat", stop) for stop in (new_links, turn_off)),
    ],
)
def test_push_stops_even_for_a_notice_that_is_waiting(table, brann, service, visit, player, way, stop):
    browser = visit(player if way == "account" else None)
    token = {"account": None, "link": links.link_of(brann).token, "seat": table.seat("Brann").token}[way]
    phone = subscribe(browser, service, token)
    assert 'data-on="yes"' in browser.get(table.link("Brann")).text
    assert 'data-on=""' in browser.get(table.link("Nightmare")).text
    table.resolve()
    assert "It is your turn" in told(phone)
    table.resolve()
    stop(browser, brann)
    assert told(phone) == ""


@pytest.mark.parametrize("way", ["link", "seat"])
def test_forgetting_a_link_stops_its_pushes_on_that_device_and_no_others(table, brann, service, visit, way):
    browser, token = visit(), table.seat("Brann").token
    opened = links.link_of(brann) if way == "link" else table.seat("Brann")
    for path in (opened.get_absolute_url(), table.link("Nightmare")):
        browser.get(path)
    subscribe(browser, service, token)
    shared, own = subscribe(browser, service), subscribe(visit(), service, token)
    browser.post(reverse("combats:forget"), {"token": opened.token})
    table.resolve()
    assert [line.split()[0] for line in told(shared).splitlines()] == ["Nightmare", "The"]
    assert told(own).startswith("Brann")


def test_a_device_with_the_characters_link_follows_its_next_combats_from_a_seats_page(
    table, brann, service, visit
):
    browser = visit()
    browser.get(links.link_of(brann).get_absolute_url())
    phone = subscribe(browser, service, table.seat("Brann").token)
    table.end()
    sequel = sequels.carry_on(table.combat, table.by_gm)
    deliver()
    (message,) = phone.messages
    assert message["page"] == sequel.seats.get(character=brann).get_absolute_url()
    assert message["body"].endswith("Les loups du col — The combat is over.")


def test_a_browser_with_a_new_address_keeps_what_it_followed(table, service, visit):
    browser = visit()
    old = subscribe(browser, service, table.seat("Brann").token)
    new = subscribe(browser, service, table.seat("Nightmare").token)
    table.resolve()
    assert [line.split()[0] for line in told(new).splitlines()] == ["Nightmare", "Brann", "The"]
    assert old.calls == 0


def test_a_notice_that_was_waiting_follows_a_browser_to_its_new_address(table, service, visit):
    browser, token = visit(), table.seat("Brann").token
    subscribe(browser, service, token)
    table.resolve()
    assert "It is your turn" in told(subscribe(browser, service, token))


def test_a_link_keeps_only_its_newest_browsers_and_none_once_replaced(table, brann, service, visit):
    token = table.seat("Brann").token
    phones = [subscribe(visit(), service, token) for _ in range(browsers.MOST_BROWSERS + 2)]
    assert {one.address for one in Destination.objects.all()} == {one.address for one in phones[2:]}
    links.renew(brann)
    outbox.clear_away()
    assert not Destination.objects.exists()


@pytest.mark.parametrize(
    "fields",
    [
        {"endpoint": "https://other.example/a"},
        {"endpoint": "\0"},
        {"p256dh": "A" * 87},
        {"auth": "é"},
        {"auth": ""},
    ],
)
def test_a_bad_subscription_is_refused_in_words(service, visit, player, fields):
    response = visit(player).post(reverse("combats:subscribe"), service.phone().fields | fields)
    assert (response.status_code, Destination.objects.count()) == (403, 0)
    assert "browser" in text_of(response)


def test_a_subscription_needs_an_account_or_a_players_link(table, service, visit):
    fields = service.phone().fields
    assert visit().post(reverse("combats:subscribe"), fields).status_code == 403
    for token in (table.seat("Loup A").token, table.combat.slug):
        assert visit().post(reverse("combats:subscribe", args=[token]), fields).status_code == 404


def test_notices_are_not_offered_to_a_device_whose_only_combat_is_over(table, visit):
    browser = visit()
    browser.get(table.link("Brann"))
    assert "Notify me" in browser.get("/").text
    table.end()
    home = browser.get("/").text
    assert ("Les loups du col" in home, "Notify me" in home) == (True, False)


def test_a_tap_opens_the_members_own_page_before_one_whose_link_they_have_tried(
    table, brann, service, visit, player
):
    browser = visit(player)
    browser.get(table.link("Nightmare"))
    phone = subscribe(browser, service)
    table.end()
    deliver()
    assert [one["page"] for one in phone.messages] == [table.link("Brann")]


def test_an_installed_site_starts_on_the_players_link(table, brann, visit, player):
    def start(browser, page):
        return browser.get(browser.get(page).text.split('rel="manifest" href="')[1].split('"')[0]).json()

    browser, own = visit(), links.link_of(brann).get_absolute_url()
    assert start(browser, table.combat.log_url)["start_url"] == "/"
    assert start(browser, table.link("Brann"))["start_url"] == table.link("Brann")
    assert start(visit(player), table.link("Brann"))["start_url"] == "/"
    browser.get(own)
    assert browser.get(reverse("combats:manifest")).json()["start_url"] == own
    manifest = browser.get(reverse("combats:manifest", args=[table.seat("Brann").token])).json()
    assert (manifest["start_url"], manifest["display"]) == (own, "standalone")
    for icon in manifest["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as image:
            assert (image.format, f"{image.width}x{image.height}") == ("PNG", icon["sizes"])


def test_the_sites_push_key_depends_on_its_secret_key_alone(settings):
    first, secret = vapid.public_key(), settings.SECRET_KEY
    settings.SECRET_KEY = "another"
    assert vapid.public_key() != first
    settings.SECRET_KEY = secret
    assert vapid.public_key() == first
