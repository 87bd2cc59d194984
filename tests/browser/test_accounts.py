import pytest
from playwright.sync_api import expect

from tests.browser.waiting import copy_with

PASSWORD = "un secret tout neuf"


def press(button, times):
    """As in a double click, the browser shows only the answer to the last press."""
    for _ in range(times - 1):
        button.evaluate(
            """({ form }) => fetch(form.action, {
              method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual",
            }).then(() => null)"""
        )
    button.click()


def join(page, pseudonym, presses=1):
    page.get_by_label("Pseudonym").fill(pseudonym)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page.get_by_role("button", name="Create the account"), presses)


def test_the_first_account_invites_a_gm_who_joins_on_a_phone(server, open_page):
    staff, phone = open_page(), open_page(width=360)
    staff.goto(server.first_account_url)
    staff.get_by_label("Name of the forum").fill("Terres d’Ébène")
    join(staff, "Zoé la Rouge")
    staff.get_by_text("Manage", exact=True).click()
    staff.get_by_role("link", name="Members").click()
    staff.get_by_label("Role").select_option("Game master")
    staff.get_by_role("button", name="Make an invitation link").click()

    phone.goto(copy_with(staff.get_by_role("button", name="Copy")))
    expect(phone.get_by_role("heading", level=1)).to_have_text("Join Terres d’Ébène")
    join(phone, "Éloïse")
    phone.get_by_role("button", name="Menu").click()
    phone.get_by_role("button", name="Sign out").click()
    expect(phone.get_by_role("button", name="Sign out", include_hidden=True)).to_have_count(0)
    phone.goto("/account/")
    phone.get_by_label("Pseudonym").fill("eloise")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.get_by_role("main")).to_contain_text("Éloïse Game master")


def test_a_double_click_makes_the_first_account_and_saves_the_settings_once(server, open_page):
    page = open_page()
    page.goto(server.first_account_url)
    join(page, "Zoé", presses=2)
    page.get_by_text("Manage", exact=True).click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Memtis").uncheck()
    press(page.get_by_role("button", name="Save"), 2)
    expect(page.locator("#notices p")).to_have_text(["The settings have been saved."])
    expect(page.get_by_label("Memtis")).not_to_be_checked()


def test_open_forms_are_saved_after_signing_out_and_in_again_in_another_tab(server, open_page):
    page = open_page()
    page.goto(server.first_account_url)
    join(page, "Zoé")
    page.get_by_text("Manage", exact=True).click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Longest post").fill("2000")
    admin, other = page.context.new_page(), page.context.new_page()
    admin.goto("/admin/equipment/memtisfamily/add/")
    admin.get_by_label("Name").fill("Fouets")
    early = page.context.new_page()
    early.goto("/account/")
    early.locator("#id_forum_name").fill("Zoé la Rouge")

    other.goto("/")
    other.get_by_role("button", name="Sign out").click()
    other.get_by_role("link", name="Sign in").first.click()
    early.locator("#id_forum_name").press("Enter")
    expect(early.get_by_role("main")).to_contain_text("You are signed out")
    other.get_by_label("Pseudonym").fill("Zoé")
    other.get_by_label("Password").fill(PASSWORD)
    other.get_by_role("main").get_by_role("button", name="Sign in").click()
    expect(other.get_by_role("button", name="Sign out")).to_be_visible()

    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notices")).to_contain_text("saved")
    expect(page.get_by_label("Longest post")).to_have_value("2000")
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.locator(".messagelist .success")).to_contain_text("Fouets")
    early.wait_for_load_state()
    early.get_by_role("button", name="Try again").click()
    expect(early.locator("#id_forum_name")).to_have_value("Zoé la Rouge")
    expect(early.locator("#notices")).to_contain_text("saved")


def test_settings_reached_by_going_back_show_what_another_tab_saved_and_a_conflict_is_in_view(
    server, open_page
):
    page = open_page(width=360)
    page.goto(server.first_account_url)
    join(page, "Zoé")
    page.wait_for_url("/")
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/settings/")
    page.goto("/account/")
    other.get_by_label("Memtis").uncheck()
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#notices")).to_contain_text("saved")
    page.go_back()
    expect(page.get_by_label("Memtis")).not_to_be_checked()

    page.set_viewport_size({"width": 360, "height": 400})
    for tab, limit in ((other, "1000"), (page, "2000")):
        tab.get_by_label("Longest post").fill(limit)
        with tab.expect_navigation():
            tab.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This was changed to “1000”")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("setTimeout(() => nothing())", "nothing is not defined"),
        ("document.body.innerHTML = '<p style=top:0>'", "CSP"),
    ],
)
def test_these_tests_notice_script_errors_and_csp_violations(open_page, faults, script, fault):
    page = open_page()
    page.goto("/sign-in/")
    with page.context.expect_event("weberror"):
        page.evaluate(script)
    assert fault in faults.pop()


def test_a_dashboard_follows_its_browsers_session(open_page, demo):
    page, password = open_page(), "un très bon secret"
    page.goto(demo["sign_in"])
    page.get_by_role("main").get_by_role("button").click()
    dashboard = page.context.new_page()
    dashboard.goto(demo["combats"][0]["gm"])
    connection = dashboard.locator("#connection")
    expect(connection).to_have_attribute("data-state", "live")

    page.goto("/account/")
    for field in page.locator("[type=password]").all():
        field.fill(password)
    with dashboard.expect_websocket():  # the old session's socket is closed, and the new one opens another
        page.get_by_role("button", name="Change the password").click()
    expect(connection).to_have_attribute("data-state", "live")

    page.get_by_role("button", name="Sign out").click()
    expect(connection).to_have_attribute("data-state", "withdrawn")

    page.goto("/sign-in/")
    page.locator("[name=username]").fill("MJ de démonstration")
    page.locator("[name=password]").fill(password)
    page.get_by_role("main").get_by_role("button").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    dashboard.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(connection).to_have_attribute("data-state", "live")
