import hmac
import re

from playwright.sync_api import expect

from rpgcombat.rules.rollers import seal_of, sealed_face
from tests.browser.signing_in import sign_in_as_gm

AS_ON_PLAIN_HTTP = "delete Crypto.prototype.subtle"
COMPUTE = """async (cases) => {
  const { sealOf, sealedFace } = await import("/static/js/sealed-dice.js");
  return cases.map(([secret, at, sides]) => [sealOf(secret), String(sealedFace(secret, at, BigInt(sides)))]);
}"""


def test_a_reader_sees_the_summary_arrive_then_checks_the_dice(server, demo, open_page, tmp_path):
    combat = next(one for one in demo["combats"] if one["system"] == "paliers")
    gm, reader = open_page(), open_page(width=360, scheme="dark")
    sign_in_as_gm(gm, demo)
    gm.goto(combat["gm"])
    reader.goto(combat["log"])
    gm.get_by_role("button", name="Resolve the round").click()
    expect(gm.locator("#agenda h2")).to_have_text("Round 2")
    gm.locator("#end").click()
    gm.get_by_role("button", name="End the combat", exact=True).click()

    expect(reader.get_by_role("img", name="A curve for each fighter")).to_be_visible()
    assert reader.evaluate("document.documentElement.scrollWidth") == 360
    reader.emulate_media(media="print")
    expect(reader.get_by_role("link", name="How to check")).to_be_hidden()
    expect(reader.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    reader.emulate_media(media="screen")

    reader.get_by_role("link", name="Image for the forum").click()
    reader.get_by_label("Moment").select_option("End of round 1")
    reader.get_by_role("button", name="Show this image").click()
    reader.wait_for_url("**/?round=1")
    expect(reader.locator(".status-card")).to_have_js_property("naturalWidth", 640)

    reader.goto(combat["log"])
    reader.add_init_script(AS_ON_PLAIN_HTTP)
    reader.get_by_role("link", name="How to check").click()
    expect(reader.locator("#browser-check.success")).to_contain_text("They all match")
    expect(reader.locator("#site-verdict")).to_contain_text("Every die follows from the secret")
    with reader.expect_download() as download:
        reader.get_by_role("link", name="Export (JSON)").click()
    download.value.save_as(tmp_path / "export.json")
    digest = reader.locator(".proof code").last.inner_text()
    assert digest in server.run("verify", str(tmp_path / "export.json")).stdout

    for address, honest, forged, fault in [
        ("**/export.json", r'("sides": \d+,\s+"face": )', r"\g<1>77", "the site shows 77"),
        ("**/export.json", r'("die": "\S+",\s+"face": )', r"\g<1>88", "the site shows 88"),
        ("**/export.json", r'"die": "\S+"', '"die": null', "not in the list of dice"),
        ("**/dice/", r'class="die">', 'class="die">99', "the site shows 99"),
        ("**/dice/", r'id="seal">', 'id="seal">0', "does not match the seal"),
        ("**/dice/", r'id="digest">', 'id="digest">0', "do not give the digest"),
        ("**/export.json", r"{", "<", "could not download"),
    ]:
        reload_with_a_lie(reader, address, honest, forged)
        expect(reader.locator("#browser-check:not(.success)")).to_contain_text(fault)
        expect(reader.locator("#site-verdict")).to_have_count(int(fault == "could not download"))
        expect(reader.locator(".rolls .bad")).to_have_count(int("99" in fault))


def reload_with_a_lie(page, address, honest, forged):
    def forge(route):
        response = route.fetch()
        route.fulfill(response=response, body=re.sub(honest, forged, response.text(), count=1))

    page.unroute_all()
    page.route(address, forge)
    page.reload()


def test_the_browser_computes_the_same_faces_and_seals_as_the_server(open_page):
    # The lengths cross each boundary of SHA-256's padding and of HMAC's key. The huge die is hashed again
    # half of the time, which no real one ever is.
    huge = 2**255 + 1
    cases = [
        (("0123456789abcdef" * 9)[:length], f"1/1/2/{'x' * length}/0/1/1", sides)
        for length in range(140)
        for sides in (1, 2, 6, 100, 2**31, huge)
    ]
    page = open_page()
    page.goto("/sign-in/")
    computed = page.evaluate(COMPUTE, [(secret, at, str(sides)) for secret, at, sides in cases])

    assert any(
        int.from_bytes(hmac.digest(key.encode(), at.encode(), "sha256")) >= huge for key, at, _ in cases
    )
    assert computed == [[seal_of(case[0]), str(sealed_face(*case))] for case in cases]
