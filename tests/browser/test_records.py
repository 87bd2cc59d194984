from playwright.sync_api import expect


def test_a_reader_sees_the_summary_arrive_then_checks_the_dice(server, demo, open_page, tmp_path):
    combat = next(one for one in demo["combats"] if one["system"] == "paliers")
    gm, reader = open_page(), open_page(width=360, scheme="dark")
    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    gm.goto(combat["gm"])
    reader.goto(combat["log"])
    gm.get_by_role("button", name="Resolve the round").click()
    expect(gm.locator("#agenda h2")).to_have_text("Round 2")
    gm.locator("#end").click()
    gm.get_by_role("button", name="End the combat", exact=True).click()

    expect(reader.get_by_role("img", name="A curve for each fighter")).to_be_visible()
    assert reader.evaluate("document.documentElement.scrollWidth") == 360
    reader.emulate_media(media="print")
    expect(reader.get_by_role("link", name="Check the dice")).to_be_hidden()
    expect(reader.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    reader.emulate_media(media="screen")

    reader.get_by_role("link", name="Image for the forum").click()
    reader.get_by_label("Moment").select_option("End of round 1")
    reader.get_by_role("button", name="Show this image").click()
    reader.wait_for_url("**/?round=1")
    expect(reader.locator(".status-card")).to_have_js_property("naturalWidth", 640)

    reader.goto(combat["log"])
    reader.get_by_role("link", name="Check the dice").click()
    expect(reader.locator(".notice.success")).to_contain_text("Every die follows from the secret")
    with reader.expect_download() as download:
        reader.get_by_role("link", name="Export (JSON)").click()
    download.value.save_as(tmp_path / "export.json")
    digest = reader.locator(".proof code").last.inner_text()
    assert digest in server.run("verify", str(tmp_path / "export.json")).stdout
