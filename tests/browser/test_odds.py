"""The odds of an action and the simulator, against the real server."""

import json
import signal
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests import rigged
from tests.browser.waiting import answered


@pytest.fixture
def gm(open_page, demo):
    page = open_page()
    page.goto(demo["sign_in"])
    page.locator("main button").click()
    return page


def test_the_odds_follow_the_form_without_declaring_or_moving_the_focus(gm, open_page, demo):
    combat = demo["combats"][0]
    gm.goto(combat["gm"])
    gm.get_by_role("button", name="Change Nightmare").click()
    gm.get_by_role("radio", name="Loup A").check()
    gm.get_by_role("button", name="Estimate the damage").click()
    expect(gm.locator("#odds tbody")).to_contain_text("Loup A")
    answered(gm)
    gm.get_by_role("radio", name="Louve").check()
    expect(gm.locator("#odds tbody")).to_contain_text("Louve")
    expect(gm.get_by_role("radio", name="Louve")).to_be_focused()

    phone = open_page(width=360)
    phone.goto(combat["player"])
    phone.get_by_role("radio", name="Loup A").check()
    phone.get_by_role("button", name="Estimate the damage").click()
    expect(phone.locator("#odds")).to_contain_text("92%")
    expect(phone.locator("#odds")).to_contain_text("This target is veiled")
    phone.locator("#declare").click()
    expect(phone.locator("#declaration .success")).to_contain_text("Loup A")


def test_a_gm_simulates_then_downloads_a_file_that_the_commands_read(gm, server, demo, tmp_path):
    expect(gm.get_by_role("link", name="New combat").first).to_be_visible()
    server.stop()
    server.start(rig=rigged.short_simulations)
    gm.goto(demo["combats"][0]["gm"])
    gm.get_by_role("link", name="Simulate").click()
    expect(gm.locator("#run")).to_contain_text("Done: 30 fights played.")
    expect(gm.locator(".verdict")).not_to_be_empty()
    expect(gm.locator(".risks")).to_contain_text("Nightmare")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Download the scenario").click()
    download.value.save_as(file := tmp_path / "fight.toml")
    assert json.loads(server.run("simulate", str(file), "--fights", "5", "--json").stdout)["fights"] == 5
    assert "Loup A" in json.loads(server.run("play", str(file), "--json").stdout)["fighters"]


STALEMATE = """
from combats.models import Combat
from combats.services import creating, roster
from combats.services.authors import GM
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.system import SYSTEM
gm = Combat.objects.exclude(gm=None).first().gm
combat = creating.create(gm, "Statues", "paliers")
harmless = SYSTEM.improvise(SYSTEM.state_type(), 1, 10, Dice.fixed(0))
roster.add(combat, GM(gm), [roster.Recruit(side, side, harmless, count=40) for side in "AB"])
print(combat.get_absolute_url())
"""


def has_ended(process):
    """An orphan may never be reaped, in a container."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_cancelling_leaving_or_stopping_the_server_leaves_no_worker(gm, server):
    address = server.run("shell", "--no-imports", "-c", STALEMATE).stdout.strip() + "simulation/"

    def ends_the_worker(act):
        expect(gm.locator(".verdict")).to_contain_text("drags on")
        (worker,) = (one for one in psutil.Process(server.process.pid).children() if not has_ended(one))
        act()
        deadline = time.monotonic() + 30  # well before the worker's own time limit
        while not has_ended(worker):
            assert time.monotonic() < deadline
            time.sleep(0.05)

    gm.goto(address)
    ends_the_worker(gm.get_by_role("button", name="Stop").click)
    expect(gm.locator("#run")).to_contain_text("Simulation stopped.")
    expect(gm.locator(".verdict")).to_be_visible()
    gm.get_by_role("button", name="Simulate again").click()
    ends_the_worker(lambda: gm.goto("/"))
    for how in (signal.SIGTERM, signal.SIGKILL):
        gm.goto(address)
        ends_the_worker(lambda: server.stop(how))  # noqa: B023
        expect(gm.locator("#run")).to_contain_text("interrupted")
        assert "Traceback" not in server.output
        server.start()
