from playwright.sync_api import expect

MISPLACED = """() => [...document.querySelectorAll(".log > li")].flatMap((line) => {
  const box = (element) => element.getBoundingClientRect();
  const working = line.querySelector(".working"), amounts = line.querySelector(".amounts");
  const isBroken = (group) => box(group).height > 1.5 * parseFloat(getComputedStyle(group).lineHeight);
  const groups = [...working?.children ?? []];
  const broken = groups.filter((one) => isBroken(one) && box(one).width < box(working).width - 1);
  const astray = amounts && Math.abs(box(amounts).right - box(line).right) > 1;
  return broken.length || astray || line.scrollWidth > line.clientWidth ? [line.innerText] : [];
})"""


def test_groups_stay_whole_and_amounts_keep_to_the_right_at_any_width(sample):
    gm, _phone = sample
    gm.locator("#resolve").click()
    expect(gm.locator("#log .amounts").first).to_be_visible()
    assert gm.locator("#log .working > span").count() > 10
    for width in (1366, 800, 390, 320):
        gm.set_viewport_size({"width": width, "height": 800})
        assert gm.evaluate(MISPLACED) == [], width
