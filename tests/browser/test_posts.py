import re

import pytest
from playwright.sync_api import expect

from tests.browser.signing_in import sign_in_as_gm
from tests.browser.test_paste import POST, paste
from tests.browser.waiting import answered, copy_with, press_resolve

# What a page has on plain HTTP. The test keeps the API aside, to read what was copied.
PLAIN_HTTP = """
window.keptClipboard = navigator.clipboard;
delete Navigator.prototype.clipboard;
delete window.ClipboardItem;
"""
# Safari's rule: a copy must start while the click is being dispatched.
ONLY_IN_THE_CLICK = """
let clicking = false;
addEventListener("click", () => (clicking = true), true);
addEventListener("click", () => (clicking = false));
const { write } = Clipboard.prototype, { execCommand } = Document.prototype;
Clipboard.prototype.write = function (all) { return clicking ? write.call(this, all) : Promise.reject(); };
Clipboard.prototype.writeText = () => Promise.reject();
Document.prototype.execCommand = function (name) { return clicking && execCommand.call(this, name); };
"""


@pytest.fixture
def dashboard(demo, open_page):
    def open_it(script="", **how):
        page = open_page(**how)
        page.add_init_script(script)
        sign_in_as_gm(page, demo)
        page.goto(next(one["gm"] for one in demo["combats"] if one["system"] == "paliers"))
        resolve(page, 1)
        return page

    return open_it


def resolve(page, number):
    press_resolve(page)
    expect(page.locator("#agenda h2")).to_have_text(f"Round {number + 1}")


def clipboard(page):
    return page.evaluate("(window.keptClipboard ?? navigator.clipboard).readText()")


@pytest.mark.parametrize("script", ["", PLAIN_HTTP], ids=["secure", "plain HTTP"])
def test_one_click_copies_the_last_round_under_safaris_rule(dashboard, script):
    page = dashboard(script + ONLY_IN_THE_CLICK)
    page.get_by_role("button", name="Copy for the forum").click()

    expect(page.locator("#post-status")).to_contain_text("The post is on the clipboard.")
    expect(page.locator(".post-preview")).to_contain_text("Nightmare attend.")
    assert "[b]Nightmare[/b] attend." in clipboard(page)
    assert clipboard(page).endswith("⚔ rpgcombat · fin du tour 1 ⚔")


def test_a_browser_that_refuses_to_copy_is_not_said_to_have_copied(dashboard):
    page = dashboard("Clipboard.prototype.write = () => Promise.reject();")
    page.get_by_role("button", name="Copy a reminder").click()
    expect(page.locator("#post-status")).to_contain_text("would not copy")

    assert copy_with(page.get_by_role("button", name="Copy", exact=True)).endswith("⚔ rpgcombat · rappel ⚔")


def test_on_a_phone_the_gm_picks_another_format_and_copies_each_part(server, dashboard):
    page = dashboard(width=360)
    server.run("shell", "-c", "forum = Forum.current(); forum.post_limit = 900; forum.save()")
    page.get_by_role("button", name="Copy for the forum").click()
    expect(page.locator("#post-status")).to_contain_text("Part 1 of")
    assert "(1/" in clipboard(page)

    answered(page)
    page.get_by_label("Format").select_option("Markdown")
    expect(page.locator(".post-preview.markdown").first).to_be_visible()
    expect(page.get_by_label("Format")).to_be_focused()
    second = copy_with(page.get_by_role("button", name="Copy part 2"))
    assert second.startswith("⚔ **Les loups du col · Tour 1** (2/")
    assert page.evaluate("dialog.scrollWidth <= dialog.clientWidth")


def test_from_a_pasted_page_of_five_posts_to_bbcode_in_four_clicks(dashboard):
    page = dashboard()
    posts = [
        ("Maëlle", "⚔ Les loups du col · Tour 1<br>Brann attaque Loup A<br>⚔ rpgcombat · fin du tour 1 ⚔"),
        *((name, "Attaque → Louve alpha") for name in ("Nightmare", "Éléonore", "Brann", "Ysée")),
    ]
    page.locator("#paste-text").click()
    paste(page, "", "".join(POST.format(*post) for post in posts))
    page.locator("#paste-accept").click()
    expect(page.locator("#agenda")).to_contain_text("4 players of 4 have declared")
    resolve(page, 2)
    page.get_by_role("button", name="Copy for the forum").click()

    expect(page.locator("#post-status")).to_contain_text("on the clipboard")
    assert re.search(r"\[b]Nightmare\[/b] .* \[b]Louve alpha\[/b]", clipboard(page))
    assert clipboard(page).endswith("⚔ rpgcombat · fin du tour 2 ⚔")


def recording(page):
    """Waits, on leaving, until the server has recorded a copy."""
    return page.expect_response(lambda response: response.url.endswith("/copied/") and response.status == 204)


def copy_and_close(page):
    with recording(page):
        page.locator("#copy-post").click()
    page.keyboard.press("Escape")
    return clipboard(page)


@pytest.mark.parametrize("script", ["", PLAIN_HTTP], ids=["secure", "plain HTTP"])
def test_each_copy_gives_what_the_forum_has_not_been_told(dashboard, script):
    page = dashboard(script)
    copy_and_close(page)
    resolve(page, 2)
    resolve(page, 3)
    both = copy_and_close(page)
    assert both.startswith("⚔ [b]Les loups du col · Tours 2 à 3[/b]")

    page.evaluate("(window.keptClipboard ?? navigator.clipboard).writeText('lost')")
    page.locator("#copy-post").click()
    expect(page.locator("#post-again")).to_contain_text("already copied this post")
    expect(page.locator("#post-status")).to_have_text("The post is on the clipboard.")
    assert clipboard(page) == both
    page.keyboard.press("Escape")

    page.locator("#undo").click()
    page.locator("dialog button.primary").click()
    expect(page.locator("#agenda h2")).to_have_text("Round 3")
    with recording(page):
        page.locator("#copy-post").click()
    assert "Les résultats du tour 3 ne comptent plus." in clipboard(page)

    answered(page)
    page.get_by_label("The post before this one never reached the forum").check()
    answered(page)
    expect(page.locator(".post-preview")).to_contain_text("fin du tour 2")
    with recording(page):
        page.get_by_role("button", name="Copy", exact=True).click()
    assert clipboard(page).startswith("⚔ [b]Les loups du col · Tour 2[/b]")


@pytest.mark.parametrize("where", ["text", "preview"])
def test_a_refused_copy_does_not_count_and_a_whole_one_by_hand_does(dashboard, where):
    page = dashboard("Clipboard.prototype.write = () => Promise.reject();")
    receipts = []
    page.on("request", lambda request: request.url.endswith("/copied/") and receipts.append(request))
    page.locator("#copy-post").click()
    expect(page.locator("#post-status")).to_contain_text("would not copy")
    page.locator(".post-preview p").nth(1).select_text()
    page.keyboard.press("Control+c")
    page.get_by_text("The text to paste").click()
    assert clipboard(page)
    assert not receipts

    page.locator("#post-text-1" if where == "text" else ".post-preview").select_text()
    with recording(page):
        page.keyboard.press("Control+c")
    expect(page.locator("#post-status")).to_contain_text("The post is on the clipboard.")
    assert clipboard(page).strip().endswith("⚔ rpgcombat · fin du tour 1 ⚔")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_copy_that_the_network_loses_is_recorded_later(dashboard, reloads):
    page = dashboard()
    page.route("**/copied/", lambda route: route.abort())
    page.locator("#copy-post").click()
    expect(page.locator("#post-status .error")).to_contain_text("has not recorded this copy yet")
    with recording(page):
        page.unroute("**/copied/")
        if reloads:
            page.reload()
    if not reloads:
        expect(page.locator("#post-status")).to_have_text(
            "The post is on the clipboard. Paste it on the forum."
        )
        page.keyboard.press("Escape")

    resolve(page, 2)
    assert copy_and_close(page).startswith("⚔ [b]Les loups du col · Tour 2[/b]")


def test_the_button_goes_on_to_the_next_part_after_a_reload(server, dashboard):
    page = dashboard()
    server.run("shell", "-c", "forum = Forum.current(); forum.post_limit = 900; forum.save()")
    assert "(1/" in copy_and_close(page)
    page.reload()
    page.locator("#copy-post").click()

    expect(page.locator("#post-status")).to_contain_text("Part 2 of")
    expect(page.locator(".part-copied:visible")).to_have_count(2)
    assert "(2/" in clipboard(page)


def test_the_preview_as_a_page_of_its_own_records_a_copy(dashboard):
    page = dashboard()
    page.goto(page.url + "post/")
    with recording(page):
        page.get_by_role("button", name="Copy", exact=True).click()
    page.reload()

    expect(page.locator("#post-again")).to_be_visible()
