"""What a test waits for before it reads a page once, or presses a button again."""

import re
import time

from playwright.sync_api import expect

from tests.services import PATIENCE

NOTE_THE_COPY = """() => {
  const { dataset } = document.documentElement;
  const labels = () => [...document.querySelectorAll("[data-copy]")].map((button) => button.textContent);
  dataset.said = "";
  addEventListener("copied", () => queueMicrotask(() => (dataset.said = labels())), { once: true });
}"""


def wait_until(page, condition):
    """For what a listener or a route notes: Playwright calls those only while it is waited for."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


def answered(page):
    """htmx has drawn its answers, and has been through what they brought."""
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def caught_up(gm):
    """The dashboard shows the latest write. A button pressed before that is refused as out of date."""
    live = gm.locator("#live")
    now = gm.request.get(live.get_attribute("data-url") + "now/", timeout=PATIENCE * 1000).json()
    expect(live).to_have_attribute("data-revision", str(now["revision"]))


def press_resolve(gm):
    """It also waits for the answer, which may follow the push. Until then, another press is a repeat."""
    caught_up(gm)
    with gm.expect_response("**/resolve/"):
        gm.locator("#resolve").click()


def copy_with(button):
    """Returns the clipboard. The button says "Copied" for two seconds only, so the page notes that."""
    page = button.page
    page.wait_for_load_state()
    page.evaluate(NOTE_THE_COPY)
    button.click()
    expect(page.locator("html")).to_have_attribute("data-said", re.compile("✓ Copi(ed|é)"))
    return page.evaluate("(window.keptClipboard ?? navigator.clipboard).readText()")
