import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import rigged
from tests.browser.signing_in import sign_in_as_gm
from tests.servers import PATIENCE, Server
from tests.services import drop_database

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FRUGAL = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",  # Playwright asks for the second
    # A test's page is closed before optimised code, or a smaller heap, would pay for itself.
    "--js-flags=--max-opt=1 --single-threaded --initial-old-space-size=256 --no-flush-bytecode",
]
REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`));
});
"""

# Most tests resolve rounds that nobody has declared for.
PLAY_ANYWAY = """
const ask = confirm;
window.confirm = (text) => (!window.asksAll && /Play it anyway|Le jouer quand même/.test(text)) || ask(text);
"""

expect.set_options(timeout=PATIENCE * 1000)


def chromium_path(playwright):
    # The shell is Chromium without its address bar, which takes seconds to load for each new window.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return installed or playwright.chromium.executable_path


# One browser for this folder, not for the session: while Playwright is up, its event loop counts as
# running, so neither the ORM nor pytest-asyncio would work in the tests that come after.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        path = chromium_path(playwright)
        if not Path(path).exists():
            pytest.skip(
                "THE BROWSER TESTS WERE SKIPPED: install Chromium, or run `playwright install chromium`"
            )
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET + FRUGAL)
        yield chromium
        chromium.close()


@pytest.fixture
def server(browser, tmp_path, request):
    running = Server(tmp_path / "site", demo="demo" in request.fixturenames)
    yield running.start(rig=rigged.for_a_browser)
    running.stop()
    if database := running.env.get("DATABASE_URL"):
        drop_database(database)
    assert "Traceback" not in running.output, running.output


@pytest.fixture
def demo(server):
    """The addresses of the samples, which `server` holds only if this is asked for."""
    return server.demo


@pytest.fixture
def faults():
    """What went wrong in any page. A test that provokes a fault checks this list, then clears it."""
    found = []
    yield found
    assert not found


@pytest.fixture
def open_page(browser, server, faults):
    """`open_page()` is a new person's browser; `page.goto("/path")` opens a page of `server`."""
    contexts = []

    def note_server_error(response):
        if response.status >= 500:
            faults.append(f"{response.status} from {response.url}")

    def new_page(language="en", width=1280, scheme="light", motion="reduce"):
        context = browser.new_context(
            base_url=server.url,
            locale=language,
            viewport={"width": width, "height": 800},
            color_scheme=scheme,
            reduced_motion=motion,  # or the log would play each round out
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(REPORT_VIOLATIONS + PLAY_ANYWAY)
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.on("response", note_server_error)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()


@pytest.fixture
def sample(demo, open_page):
    """The GM and Nightmare's player, in the Paliers sample."""
    gm, phone = open_page("fr"), open_page("fr", width=360)
    sign_in_as_gm(gm, demo)
    gm.goto(demo["combats"][0]["gm"])
    phone.goto(demo["combats"][0]["player"])
    for page in (gm, phone):
        expect(page.locator("#connection")).to_have_attribute("data-state", "live")
    return gm, phone
