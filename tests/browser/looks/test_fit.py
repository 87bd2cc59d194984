"""Every page at every width, on a site whose names are as long as they may be."""

import pytest
from playwright.sync_api import expect

from tests.browser.crawling import reachable
from tests.browser.fitting import misfits
from tests.browser.signing_in import sign_in_as_gm

UNFOLD = "document.querySelectorAll('main details').forEach((fold) => (fold.open = true))"
# The rules have their own tests. One part of a ruleset, spreadsheet or list of the admin is like the next.
ELSEWHERE = (
    r"^/rules/|^/rulesets/.+/(?!actions|versions|changes)[a-z_]+/$|^/spreadsheets/(?!paliers-ch)."
    r"|^/admin/(?!equipment/kiukuniconsumable/(\d+/change/)?$)."
)


def faults_in(page):
    page.evaluate(UNFOLD)
    return misfits(page)


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ({"width": "2ch"}, "squeezed: Sign in"),
        ({"letterSpacing": "9em", "whiteSpace": "pre"}, "sticks out: Sign in"),
    ],
)
def test_a_misfit_is_found(browser, style, fault):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content("<h1 style='overflow-wrap: break-word'>Sign in</h1>")
        assert misfits(page, [320]) == []
        page.evaluate("(style) => Object.assign(document.querySelector('h1').style, style)", style)
        assert f"about:blank at 320 px: {fault}" in misfits(page, [320])


def test_long_names_fit_every_page_and_dialog(demo, server, open_page):
    made = server.run("shell", "-c", "from tests.browser.looks.long_names import fill; fill()")
    dashboard, *others = made.stdout.splitlines()[-1].split()
    page, faults = open_page("fr", motion="no-preference"), []  # with the log's Replay button
    sign_in_as_gm(page, demo)
    seen = set()
    for kind in reachable(page, server, ["/", dashboard, *others], ELSEWHERE):
        seen.add(kind)
        faults += faults_in(page)
    assert {"/bestiary/", "/sheets/N/", "/log/N/summary/", "/play/N/", "/encounters/N/", "/members/"} <= seen
    assert {"/settings/look/", "/settings/posts/", "/combats/N/banner/", "/admin/"} <= seen
    assert "/admin/equipment/kiukuniconsumable/N/change/" in seen

    page.goto(dashboard)
    for width in (390, 1366):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("#resolve")).to_be_in_viewport(ratio=1)
    for opener in ("invite", "end", "add", "fighter-1", "edit-1-1", "undo", "reorder", "copy-post"):
        page.locator(f"#{opener}").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        faults += [f"{opener}: {fault}" for fault in faults_in(page)]
        page.keyboard.press("Escape")
    assert not faults, "\n".join(faults)
