"""The player's page and the home page, on phones."""

from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.test_paliers import is_live, submit
from tests.browser.waiting import wait_until

CLEAR_OF_THE_BAR = """() => {
  scrollTo(0, document.body.scrollHeight); // each time, since the page grows once it has measured the bar
  return document.querySelector(".cards").getBoundingClientRect().bottom
    <= document.getElementById("bar").getBoundingClientRect().top;
}"""
# As a finger would, later than the half second for which any press holds its own button.
TAP_THE_NEXT_BUTTON = """() => {
  let answeredAt;
  document.addEventListener("htmx:beforeSwap", () => (answeredAt = performance.now()));
  window.nextButton = new Promise((resolve) => document.addEventListener("htmx:afterSettle", () => {
    performance.now = () => answeredAt + 550;
    document.dispatchEvent(new Event("panel:drawn")); // frees the buttons whose time is up
    const button = document.getElementById("declare");
    let sent = false;
    button.form.addEventListener("submit", () => (sent = true));
    button.click();
    delete performance.now;
    resolve({ dimmed: button.ariaDisabled, sent });
  }, { once: true }));
}"""
A_GM_PAUSES_THE_DUEL = """
from combats.services import authors, referees, timing
duel, gm = Combat.objects.get(kind="duel"), Member.objects.filter(is_gm=True).first()
referees.call(duel, authors.Player(duel.seats.first()))
referees.answer_call(duel, authors.Referee(gm))
timing.pause(duel, authors.GM(gm))
"""


def test_status_declare_and_its_answer_stay_in_view_through_a_round_that_plays_at_once(demo, open_page):
    first, second = open_page("fr", width=390), open_page("fr", width=390, scheme="dark")
    for page, link in zip((first, second), demo["duel"]["players"], strict=True):
        page.goto(link)
    is_live(first, second)
    name, foe = (page.locator("#own-sheet").inner_text() for page in (first, second))
    expect(first.locator("#status")).to_contain_text("C’est à vous · tour 1")
    expect(first.locator("#declare")).to_have_text(f"Déclarer : Attaque → {foe}")

    first.get_by_role("radio", name="Attendre").check()
    first.reload()
    expect(first.locator("#declare")).to_have_text("Déclarer : Attendre")
    wait_until(first, lambda: first.evaluate(CLEAR_OF_THE_BAR))
    expect(first.locator("#declare")).to_be_in_viewport(ratio=1)
    first.locator("#declare").click()
    expect(first.get_by_text(f"On attend {foe}.")).to_be_in_viewport()
    expect(first.get_by_text("C’est noté pour le tour 1 : Attendre.")).to_be_in_viewport()

    second.evaluate(TAP_THE_NEXT_BUTTON)
    second.locator("#declare").dblclick()
    expect(second.locator("#bar")).to_contain_text(f"Attaque → {name}. Le tour 1 a été joué.")
    assert second.evaluate("nextButton") == {"dimmed": "true", "sent": False}
    for page, words in ((first, foe), (second, name)):
        expect(page.locator("#status")).to_contain_text("C’est à vous · tour 2")
        expect(page.locator("#recap li", has_text=words).first).to_be_in_viewport()
    expect(first.locator(".confirmation")).to_have_count(0)
    expect(second.locator("#declare")).to_be_enabled()
    assert_accessible(second)

    time = first.locator("#status time")
    deadline = datetime.fromisoformat(time.get_attribute("datetime"))
    for hours, words in ((-5.5, "Encore 5 heures"), (1, "Date limite dépassée")):
        first.clock.set_fixed_time(deadline + timedelta(hours=hours))
        first.evaluate("dispatchEvent(new Event('visibilitychange'))")
        expect(time).to_have_text(words)

    second.get_by_role("link", name="Mes combats (1)").click()
    expect(second.locator(".listed")).to_contain_text("C’est à vous")
    assert_accessible(second)
    second.get_by_role("button", name="Oublier").click()
    expect(second.get_by_role("link", name="Mes combats")).to_have_count(0)


def test_a_refusal_shows_what_is_missing_and_long_titles_fit_the_home_page(sample, server):
    gm, phone = sample
    phone.locator("#declare").click()
    expect(phone.get_by_role("alert")).to_be_in_viewport()
    expect(phone.get_by_role("group", name="Cible")).to_be_in_viewport(ratio=1)

    phone.locator("#status").get_by_role("link", name="Me prévenir").click()
    expect(phone.locator("#notices-answer")).to_contain_text("otification")
    expect(phone.locator("#status")).to_be_in_viewport(ratio=1)

    server.run("shell", "--command", "Combat.objects.update(title='Interminable' * 5 + ' suite' * 10)")
    gm.goto("/")
    for width in (390, 410, 430):
        gm.set_viewport_size({"width": width, "height": 800})
        assert gm.locator("h1").bounding_box()["height"] < 40
        assert gm.evaluate("document.documentElement.scrollWidth") == width


def test_an_open_page_offers_the_sequel_once_it_is_made(sample):
    gm, phone = sample
    gm.get_by_role("button", name="Inviter").click()
    phone.goto(gm.get_by_role("dialog").get_by_label("Nightmare", exact=True).input_value())
    phone.get_by_role("link", name="Les loups du col").click()
    gm.reload()
    is_live(gm, phone)
    gm.get_by_role("button", name="Terminer…").click()
    submit(gm, "Terminer le combat")
    expect(phone.locator("#status")).to_have_attribute("data-status", "over")

    gm.get_by_role("button", name="Poursuivre dans un nouveau combat").click()
    phone.locator("#sequel").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("(suite)")


def test_an_open_page_offers_another_call_once_the_gm_is_overdue(demo, server, open_page):
    phone = open_page(width=390)
    phone.goto(demo["duel"]["players"][0])
    server.run("shell", "--command", A_GM_PAUSES_THE_DUEL)
    expect(phone.locator("#status")).to_have_attribute("data-status", "paused")
    call = phone.get_by_role("link", name="Call a GM")
    due = datetime.fromisoformat(phone.locator("[data-hidden-until]").get_attribute("data-hidden-until"))
    for minutes in (-1, 1):
        phone.clock.set_fixed_time(due + timedelta(minutes=minutes))
        phone.evaluate("dispatchEvent(new Event('visibilitychange'))")
        expect(call).to_be_visible(visible=minutes > 0)
