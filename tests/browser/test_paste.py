import re

import pytest
from playwright.sync_api import expect

from rpgcombat.rules.registry import KEYS
from tests.browser.signing_in import sign_in_as_gm
from tests.browser.waiting import answered, copy_with, press_resolve, wait_until

POST = '<p>Message par <b>{}</b> » 03 mars 2026, 21:04</p><div style="color: red; margin: 0">{}</div>'
PAGE = "".join(
    POST.format(*post)
    for post in [
        ("Éléonore", "Brasier → Loup A"),
        (
            "Nightmare",
            "<blockquote>Brasier → Loup B</blockquote>J'attaque le Loup B<br>"
            '<span style="color: red; text-decoration: line-through">Attaque → Loup A</span>',
        ),
        ("Brann", "Attaque → Loup"),
    ]
)
COPY = """(kinds) => {
    const fill = (event) => {
        for (const [type, text] of Object.entries(kinds)) event.clipboardData.setData(type, text);
        event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
}"""


@pytest.fixture
def dashboard(demo, open_page):
    def opened(system="paliers"):
        page = open_page()
        sign_in_as_gm(page, demo)
        page.goto(sample(demo, system)["gm"])
        expect(page.locator("#connection")).to_have_attribute("data-state", "live")
        return page

    return opened


def sample(demo, system):
    return next(combat for combat in demo["combats"] if combat["system"] == system)


def paste(page, text, html=None):
    page.evaluate(COPY, {"text/plain": text} | ({"text/html": html} if html else {}))
    page.locator("#paste-text").press("Control+V")
    answered(page)


def accept(page):
    page.locator("#paste-accept").click()
    answered(page)


def test_a_pasted_page_is_checked_and_accepted(dashboard):
    page = dashboard()
    findings, agenda = page.locator("#paste-findings"), page.locator("#agenda")
    paste(page, "not this", PAGE)
    expect(findings.get_by_role("checkbox", name="Nightmare Attack → Loup B")).to_be_checked()
    page.locator("#paste-accept").click()
    expect(agenda.get_by_role("listitem").filter(has_text="read in their post").first).to_be_visible()
    expect(findings.get_by_role("listitem")).to_have_count(1)
    findings.get_by_role("radio", name="Attack → Loup B").check()
    page.locator("#paste-accept").click()
    expect(findings).to_have_text("1 declaration accepted.")
    expect(agenda.locator("li", has=page.locator("#edit-3-1"))).to_contain_text("Attack → Loup B")

    paste(page, "not this", PAGE.replace("le Loup B", "la Louve"))
    expect(findings).to_contain_text("Changed since the last paste, which had: Attack → Loup B")

    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator("#resolve").click()
    assert asked == ["What these players posted has not been accepted: Nightmare. Go on without it?"]
    expect(page.locator("#live")).to_have_attribute("data-round", "1")
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#resolve").click()
    expect(findings).to_have_text(re.compile(r"^The round has changed.* not accepted here: Nightmare.$"))


def test_the_second_click_on_accept_falls_on_nothing(dashboard):
    page = dashboard()
    paste(page, "Nightmare attaque → Loup B")
    # The clock is stopped, so that the second click comes at once however slow the machine.
    page.evaluate("{ const now = performance.now(); performance.now = () => now; }")
    page.locator("#paste-accept").click()
    expect(page.locator("#paste-findings")).to_have_text("1 declaration accepted.")
    expect(page.locator("#resolve")).to_be_disabled()
    requests = page.evaluate("""() => {
        let count = 0;
        document.addEventListener("htmx:confirm", () => count++);
        for (const id of ["resolve", "other-names"])
            document.getElementById(id).dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
        return count;
    }""")
    assert requests == 0


@pytest.mark.parametrize("system", ["paliers", "memtis"])
def test_what_was_accepted_is_not_called_unaccepted_if_the_answer_is_lost(dashboard, system):
    page = dashboard(system)
    if system == "memtis":  # whose socket is silent too
        page.route_web_socket(re.compile("socket"), lambda _socket: None)
        page.reload()
    findings, asked = page.locator("#paste-findings"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.route("**/accept/", lambda route: (route.fetch(), route.abort()))
    if system == "paliers":
        paste(page, "", PAGE)
        findings.get_by_role("radio", name="Attack → Loup B").check()
    else:
        paste(page, "", POST.format("Mage elfe", "Je passe mon tour<br>Défense : jamais"))
        expect(findings.get_by_role("checkbox", name="Defence")).to_be_checked()
    page.locator("#paste-accept").click()
    expect(findings).to_contain_text("Already declared")
    expect(findings.locator("li:not(.settled)")).to_have_count(0)
    press_resolve(page)
    expect(page.locator("#live")).to_have_attribute("data-round", "2")
    assert asked == []


def test_a_page_that_is_cut_off_says_that_it_cannot_tell_what_was_accepted(dashboard):
    page, asked = dashboard(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    paste(page, "Nightmare attaque → Loup B")
    for address in ("**/accept/", "**/now/*"):
        page.route(address, lambda route: route.abort())
    page.route_web_socket(re.compile("socket"), lambda _socket: None)
    page.locator("#paste-accept").click()
    expect(page.locator("#notices")).to_contain_text("No answer came")
    page.locator("#resolve").click()
    assert asked == [
        "This page cannot tell whether what these players posted was accepted: Nightmare. Go on anyway?"
    ]


def test_a_reading_is_refreshed_once_and_keeps_its_marks_the_focus_and_what_is_typed(dashboard):
    page, sent = dashboard(), []
    other, findings = page.context.new_page(), page.locator("#paste-findings")
    other.goto(page.url)
    paste(page, "", PAGE.replace("le Loup B", "la Louve"))
    expect(findings).to_contain_text("Louve")
    paste(page, "", PAGE)
    expect(findings).to_contain_text("Changed since the last paste")
    page.locator("#paste-text").fill("Brann att")
    findings.get_by_role("radio", name="Attack → Loup B").focus()

    paste(other, "Éléonore lance Brasier → Loup A")
    accept(other)
    expect(findings).to_contain_text("Already declared")
    expect(findings).to_contain_text("Changed since the last paste")
    expect(findings).to_be_focused()
    expect(page.locator("#paste-text")).to_have_value("Brann att")

    page.route("**/paste/", lambda route: (sent.append(route.request.url), route.abort()))
    with page.expect_response("**/now/*"):  # after the failure
        paste(other, "Nightmare attaque → Loup B")
        accept(other)
    other.locator("#edit-3-1").click()
    other.get_by_role("dialog").locator('[name="action"][value="wait"]').check()
    other.locator("#declare").click()
    expect(page.locator("#agenda")).to_contain_text("declared by the GM")
    assert len(sent) == 1


def test_text_that_is_sent_during_a_refresh_is_read(dashboard):
    page, held = dashboard(), []
    other = page.context.new_page()
    other.goto(page.url)
    paste(page, "", PAGE)
    expect(page.locator("#paste-accept")).to_be_visible()
    page.route("**/paste/", lambda route: held.append(route), times=1)
    paste(other, "Éléonore lance Brasier → Loup A")
    accept(other)
    wait_until(page, lambda: held)
    page.locator("#paste-text").fill("Brann boit sa potion")
    page.locator("#paste-read").click()
    expect(page.locator("#paste-findings blockquote")).to_have_text(["Brann boit sa potion"])
    held[0].abort()


def test_a_refresh_calls_nothing_new_and_does_not_bring_back_what_was_dismissed(dashboard):
    page, held = dashboard(), []
    other, findings = page.context.new_page(), page.locator("#paste-findings")
    other.goto(page.url)
    paste(page, "", PAGE)
    expect(page.locator("#paste-accept")).to_be_visible()
    paste(other, "Éléonore lance Brasier → Loup A")
    accept(other)
    expect(findings).to_contain_text("Already declared")
    expect(findings).not_to_contain_text("since the last paste")

    page.route("**/paste/", lambda route: held.append(route), times=1)
    paste(other, "Nightmare attaque → Loup B")
    accept(other)
    wait_until(page, lambda: held)
    with page.expect_event("requestfailed"):
        findings.locator('[data-paste="dismiss"]').click()
    expect(findings).to_be_empty()
    held[0].abort()


def test_an_offer_to_read_again_does_not_outlast_its_round(dashboard):
    page = dashboard()
    findings = page.locator("#paste-findings")
    page.on("dialog", lambda dialog: dialog.accept())
    paste(page, "Nightmare attaque → Loup B")
    page.locator("#edit-1-1").click()
    page.get_by_role("dialog").locator('[name="action"][value="wait"]').check()
    page.get_by_role("dialog").get_by_role("button", name="Declare", exact=True).click()
    page.locator("#paste-accept").click()
    expect(findings.get_by_role("button", name="Read the paste again")).to_be_visible()
    press_resolve(page)
    expect(findings).to_have_text(re.compile("^The round has changed"))


def test_an_old_tab_says_that_it_accepts_nothing_and_reads_for_the_present_round(dashboard):
    fresh = dashboard()
    old, older = fresh.context.new_page(), fresh.context.new_page()
    for page in (old, older):
        page.route_web_socket(re.compile("socket"), lambda _socket: None)
        page.goto(fresh.url)
    paste(old, "Nightmare attaque → Loup B")
    fresh.locator("#resolve").click()
    expect(fresh.locator("#live")).to_have_attribute("data-round", "2")

    old.locator("#paste-accept").click()
    paste(older, "Nightmare attaque → Louve")
    for page in (old, older):
        expect(page.locator("#live")).to_have_attribute("data-round", "2")
    expect(old.locator("#paste-findings")).to_contain_text("we are now in round 2")
    expect(older.locator("#paste-findings li")).to_contain_text("Nightmare")


def test_a_new_name_has_the_paste_read_again_and_too_much_is_refused(dashboard):
    page = dashboard()
    findings = page.locator("#paste-findings")
    page.locator("#paste-text").fill("Kevin — Aujourd’hui à 21:04\nJ'attaque le Loup B")
    page.locator("#paste-read").click()
    expect(findings).to_contain_text("Whose action is this?")
    page.locator("#other-names").click()
    page.get_by_role("dialog").get_by_label("Nightmare").fill("Kevin")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(findings.get_by_role("checkbox", name="Nightmare Attack → Loup B")).to_be_checked()

    paste(page, "é" * (1024 * 1024 + 1))
    expect(findings.get_by_role("alert")).to_contain_text("the limit is 2 MB")


@pytest.mark.parametrize("system", KEYS)
def test_the_line_copied_on_a_players_page_is_read_on_the_dashboard(demo, dashboard, open_page, system):
    player = open_page("fr", width=360)
    player.goto(sample(demo, system)["player"])
    player.locator('[name="action"][value="free"]').check()
    player.locator("#declare-text").fill("grimpe sur le [b]rocher")
    expect(player.locator("#own-line-text")).to_contain_text("rocher »")
    line = copy_with(player.locator("#own-line button"))

    page = dashboard(system)
    paste(page, line)
    page.locator("#paste-accept").click()
    expect(player.locator("#declaration .notice")).to_contain_text("grimpe sur le [b]rocher")
    expect(player.locator("#own-line-text")).to_be_visible()


def test_a_question_goes_away_once_it_is_declared_by_hand(dashboard):
    page = dashboard()
    findings = page.locator("#paste-findings")
    paste(page, "not this", PAGE.replace("Brann", "Nightmare"))
    expect(findings.locator(".asks")).to_have_count(1)
    findings.get_by_role("button", name="Declare…").click()
    expect(page.get_by_role("dialog").locator("blockquote")).to_contain_text("Attaque → Loup")
    page.get_by_role("dialog").locator('[name="action"][value="wait"]').check()
    page.get_by_role("dialog").get_by_role("button", name="Declare", exact=True).click()
    expect(findings.locator(".asks")).to_have_count(0)
    expect(findings.get_by_role("checkbox", name="Éléonore Brasier → Loup A")).to_be_checked()
    paste(page, "not this", PAGE.replace("Brann", "Nightmare"))
    expect(findings).to_contain_text("Already answered")


def test_only_what_another_gm_has_not_accepted_is_named_before_resolving(dashboard):
    page, asked = dashboard(), []
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        paste(tab, "", PAGE)
    accept(other)
    expect(page.locator("#paste-findings .settled")).to_have_count(2)
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator("#resolve").click()
    assert asked == ["What these players posted has not been accepted: Brann. Go on without it?"]


def test_choices_outlast_a_new_reading_and_a_round_played_elsewhere_names_those_left_out(dashboard):
    page = dashboard()
    findings = page.locator("#paste-findings")
    paste(page, "", PAGE)
    findings.get_by_role("checkbox", name="Éléonore").uncheck()
    findings.get_by_role("radio", name="Attack → Loup B").check()
    paste(page, "", PAGE.replace("le Loup B", "la Louve"))
    expect(findings).to_contain_text("Changed since the last paste")
    expect(findings.get_by_role("checkbox", name="Éléonore")).not_to_be_checked()
    expect(findings.get_by_role("radio", name="Attack → Loup B")).to_be_checked()

    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#resolve").click()
    expect(findings).to_contain_text("was not accepted here: Nightmare, Brann")


def test_lost_answers_in_a_combat_that_moves_by_itself(dashboard):
    page = dashboard()
    page.locator("#settings").click()
    page.locator("[name=pace][value=declared]").check()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    for address in ("**/pause/", "**/resume/", "**/accept/"):
        page.route(address, lambda route: (route.fetch(), route.abort()), times=1)
    for button in ("#pause", "#resume"):
        with page.expect_event("requestfailed", lambda request: request.method == "POST"):
            page.locator(button).click()
    # These are new presses, and no retries.
    page.locator("#pause").click()
    page.locator("#resume").click()
    expect(page.locator("#pace-deadline")).to_be_visible()

    paste(page, "Nightmare attaque → Loup B")
    page.locator("#paste-accept").click()
    expect(page.locator("#paste-findings")).to_have_text(
        "The round has changed. Check in the log that what these players posted was accepted: Nightmare."
    )
