"""Notices, from the buttons to a stand-in for each service."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.servers import Server
from tests.stand_ins import StandIn, answer

ID = "123456789012345678"
AN_IPHONE = """
delete window.PushManager;
Object.defineProperties(navigator, { userAgent: { value: "iPhone" }, maxTouchPoints: { value: 5 } });
"""
# Headless Chromium shows no notification and opens no window for a worker, so this notes what it is asked.
RECEIVE_AND_TAP = """async (data) => {
  const seen = {};
  ExtendableEvent.prototype.waitUntil = (work) => (seen.work = work);
  registration.showNotification = async (title, options) => Object.assign(seen, { title, ...options });
  clients.matchAll = async () => [];
  clients.openWindow = async (url) => (seen.opened = url);
  dispatchEvent(new PushEvent("push", { data }));
  const notification = { data: seen.data, close() {} };
  dispatchEvent(Object.assign(new ExtendableEvent("notificationclick"), { notification }));
  await seen.work;
  return [seen.title, seen.body, seen.opened];
}"""

TIME_LEFT = """(minutes) => {
  const time = document.querySelector("time[data-left]");
  time.dateTime = new Date(Date.now() + minutes * 60_000).toISOString();
  dispatchEvent(new Event("pageshow"));
  return time.textContent === time.dataset.passed ? "passed" : time.textContent.replace(/\\s/g, " ");
}"""


@pytest.fixture
def service():
    with StandIn() as running:
        yield running


@pytest.fixture
def server(browser, tmp_path, service):
    with Server(tmp_path / "site", service.env, demo=True) as running:
        yield running
    assert "Traceback" not in running.output, running.output


def test_a_player_is_told_on_their_phone_and_on_discord(server, service, demo, open_page):
    combat, channel, device = demo["combats"][0], service.channel(), service.phone()
    gm, phone = open_page("fr"), open_page("fr", width=390)
    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    gm.goto(combat["gm"])
    gm.locator("#settings").click()
    gm.get_by_role("link", name="Discord").click()
    gm.get_by_label("Adresse du webhook").fill(f" {channel.address} ")
    gm.get_by_role("button", name="Enregistrer").click()
    channel.faults.append(answer(500))
    for result in ("(HTTP 500)", "Dernier message envoyé"):
        gm.get_by_role("button", name="Envoyer un test").click()
        expect(gm.locator("#webhook")).to_contain_text(result)
    assert "Zz-" not in gm.content()
    assert faults_of(gm) == []

    device.stand_in_for(phone)
    phone.goto(combat["player"])
    left = [phone.evaluate(TIME_LEFT, minutes) for minutes in (3000, 90, 1.9, -1)]
    assert left == ["Encore 2 jours", "Encore 1 heure", "Encore 1 minute", "passed"]
    says, notify = phone.locator("[data-says]:visible"), phone.get_by_role("button", name="Me prévenir")
    phone.evaluate("localStorage.permission = 'denied'")
    notify.click()
    expect(says).to_contain_text("Votre navigateur bloque")
    phone.evaluate("localStorage.permission = 'granted'")
    phone.route("**/subscribe/", lambda route: route.abort(), times=1)
    notify.click()
    expect(says).to_contain_text("serveur")
    assert not phone.evaluate("localStorage.subscribed")  # the server may have saved it, with no way to stop
    notify.dblclick()
    expect(says).to_contain_text("Cet appareil recevra")
    phone.get_by_role("link", name="Me mentionner sur Discord").click()
    phone.get_by_label("Votre identifiant Discord").fill(ID)
    phone.get_by_role("button", name="Enregistrer").click()
    expect(phone.locator("#notices")).to_contain_text("enregistré")
    expect(says).to_contain_text("Cet appareil recevra")
    assert faults_of(phone) == []

    gm.goto(combat["gm"])
    gm.locator("#resolve").click()
    assert channel.wait_for("à vous de jouer")["allowed_mentions"]["users"] == [ID]
    push, (worker,) = device.wait_for("à vous de jouer"), phone.context.service_workers
    shown = [push["title"], push["body"], server.url + combat["player"]]
    assert worker.evaluate(RECEIVE_AND_TAP, json.dumps(push)) == shown
    assert worker.evaluate(RECEIVE_AND_TAP, "?") == [f"127.0.0.1:{server.port}", None, f"{server.url}/"]

    phone.evaluate("localStorage.subscribed = '[1]'")  # as after a change of the site's key
    phone.reload()
    notify.click()
    phone.get_by_role("button", name="Ne plus me prévenir").click()
    expect(says).to_contain_text("ne recevra plus")
    phone.context.add_init_script(AN_IPHONE)
    phone.reload()
    notify.click()
    expect(says).to_contain_text("écran d’accueil")
    phone.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    notify.click()
    expect(says).to_contain_text("https")
