"""The public log plays a round out, and is right whatever interrupts it."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.signing_in import sign_in_as_gm
from tests.browser.waiting import caught_up

HIDE_THE_TAB = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def following(page, address):
    page.goto(address)
    expect(page.locator("#connection")).to_have_attribute("data-state", "live")
    return page


def writer(gm, demo):
    """Sends the dashboard's own forms, without the cost of its page."""
    sign_in_as_gm(gm, demo)

    def write(name, **fields):
        dashboard = demo["boss"]["gm"]
        fields["revision"] = gm.request.get(f"{dashboard}now/").json()["revision"]
        token = next(one["value"] for one in gm.context.cookies() if one["name"] == "csrftoken")
        headers = {"X-CSRFToken": token, "HX-Request": "true"}
        assert gm.request.post(f"{dashboard}{name}/", form=fields, headers=headers).ok

    return write


def at_rest(reader, *rounds):
    expect(reader.locator("#log h3")).to_have_text([f"Round {number}" for number in rounds])
    expect(reader.locator(".stand-in, .unplayed")).to_have_count(0)
    expect(reader.locator("#skip")).to_be_hidden()


def test_a_round_plays_out_and_older_rounds_keep_their_addresses(demo, open_page):
    write, address = writer(open_page(), demo), demo["boss"]["log"]
    reader, still = open_page(motion="no-preference"), following(open_page(width=390), address)
    reader.clock.install(time=0)
    following(reader, address).clock.pause_at(20)
    unplayed, boss = reader.locator("#log .unplayed"), reader.locator(".stand-in .boss .name")

    write("resolve")
    expect(boss).to_have_text("Liche")
    expect(reader.locator("#roster .boss .name")).to_have_text("Liche éveillée")
    assert "Le phylactère se fend." in reader.locator("#log").aria_snapshot()
    expect(still.locator("#roster")).to_contain_text("Squelette C")
    at_rest(still, 1)
    expect(still.locator("#replay")).to_be_hidden()
    lines = unplayed.count()
    reader.clock.run_for(500)
    expect(unplayed).to_have_count(lines - 1)
    expect(reader.locator(".stand-in .acting")).to_have_count(1)

    write("fighters/1", hp_change=-5)  # in round 2, which the cards' totals do not count yet
    expect(unplayed.last).to_contain_text("Nightmare")
    lines += 1
    write("tools/narrate", text="Il pleut.")
    expect(unplayed.last).to_contain_text("Il pleut.")
    expect(unplayed).to_have_count(lines)
    reader.evaluate("dispatchEvent(new Event('offline'))")
    write("tools/narrate", text="Il neige.")
    reader.evaluate("dispatchEvent(new Event('online'))")
    expect(unplayed).to_have_count(lines + 1)
    while unplayed.count():
        reader.clock.run_for(1000)
        assert not reader.locator(".stand-in .stage-card:has(.totals .bad)", has_text="Unhurt").count()
    expect(reader.locator("#subtitle")).to_contain_text("Il neige.")  # its line is below the screen
    shown = reader.locator(".stand-in :is(.name, .totals b, .gauge, .health)").all_inner_texts()
    assert shown == reader.locator("#roster :is(.name, .totals b, .gauge, .health)").all_inner_texts()
    reader.locator("#skip").press("Enter")
    at_rest(reader, 1, 2)

    expect(reader.locator("#replay")).to_be_focused()
    reader.locator("#replay").dblclick()
    expect(boss).to_have_text("Liche")
    write("resolve")
    expect(reader.locator("#log h3")).to_have_text(["Round 2"])
    expect(boss).to_have_text("Liche éveillée")
    write("undo", count=1)
    at_rest(reader, 1, 2)

    reader.locator("#replay").click()
    expect(boss).to_have_text("Liche")
    reader.evaluate(HIDE_THE_TAB, True)
    at_rest(reader, 1, 2)
    write("resolve")
    at_rest(reader, 2)

    following(still, f"{address}#round-1").wait_for_url("**/?round=1#round-1")
    expect(still.locator("#connection")).to_have_attribute("data-state", "live")
    stage = still.locator("#scene").inner_text()
    write("resolve")
    expect(still.locator("#news")).to_have_text("Round 3 has just arrived. See it")
    caught_up(still)
    at_rest(still, 1)
    assert still.locator("#scene").inner_text() == stage
    still.get_by_text("Go to round…").click()
    expect(still.locator("#go-to li")).to_have_text(["1", "2", "3"])
    assert_accessible(still)
    still.locator("#go-to").get_by_role("link", name="The whole story").click()
    expect(still).to_have_url(re.compile("round=1-50"))
    at_rest(still, 1, 2, 3)
