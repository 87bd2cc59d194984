from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.signing_in import sign_in_as_gm


def test_a_gm_styles_a_narration_and_staff_see_their_header_before_saving_it(server, demo, open_page):
    server.run("shell", "--command", "Member.objects.update(is_staff=True)")
    page = open_page(width=390, scheme="dark")
    sign_in_as_gm(page, demo)
    page.goto(demo["combats"][0]["gm"])
    page.get_by_role("button", name="Narrate").click()
    box = page.get_by_label("What happens")
    box.fill("Fuyez")
    box.select_text()
    for button in ("Italics", "Italics", "Bold", "Colour", "Red", "Link"):
        page.get_by_role("button", name=button, exact=True).click()
    page.keyboard.insert_text("https://a.fr")

    expect(box).to_have_value("[b][color=#d9434a][url=https://a.fr]Fuyez[/url][/color][/b]")
    expect(page.locator(".styled-preview a .tint-red b")).to_have_text("Fuyez")
    assert_accessible(page)
    page.get_by_role("button", name="Add to the log").click()
    expect(page.locator(".log .tint-red")).to_have_css("color", "rgb(255, 143, 138)")
    bold = page.locator(".log .tint-red b")
    page.evaluate("document.fonts.ready")
    drawn = bold.screenshot()
    bold.evaluate("word => word.style.fontWeight = 'normal'")
    assert bold.screenshot() != drawn  # our typeface has one weight

    page.goto("/settings/posts/")
    page.get_by_label("Header", exact=True).fill("[color=#010203]{title}[/color]")
    header = page.frame_locator("iframe:visible").get_by_text("Les loups du col", exact=True)
    expect(header).to_have_css("color", "rgb(1, 2, 3)")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notices")).to_contain_text("The style of posts has been saved.")
    expect(header).to_be_visible()

    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Footer", exact=True).fill("Fin")
    expect(page.locator("#no-preview")).to_be_visible()
    expect(header).to_be_visible()
