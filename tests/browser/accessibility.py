from weakref import WeakSet

from axe_playwright_python.sync_playwright import Axe

from tests.browser.waiting import answered

OPTIONS = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
    "resultTypes": ["violations"],
    "selectors": False,  # a fault is reported by its HTML
}
# As a page's own script, axe is sent and compiled once for a tab, not for each page that the tab opens.
AXE = f"window.loadAxe = function () {{\n{Axe().axe_script}\n}};"
# `Axe.run` would load axe again for each check, and fetch its whole report.
VIOLATIONS = """async (options) => {
  if (!window.axe) loadAxe();
  return (await axe.run(options)).violations;
}"""

_with_axe = WeakSet()


def faults_of(page, **options):
    """What axe finds, and whether the page is wider than its window."""
    page.wait_for_load_state()  # buttons are dimmed until their scripts are there
    answered(page)
    if page not in _with_axe:
        _with_axe.add(page)
        page.add_init_script(AXE)
        page.evaluate(f"() => {{ {AXE} }}")
    faults = [
        f"{page.url}: {violation['id']}: {node['html'][:150]}"
        for violation in page.evaluate(VIOLATIONS, OPTIONS | options)
        for node in violation["nodes"][:2]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append(f"{page.url}: scrolls sideways")
    return faults


def assert_accessible(page):
    faults = faults_of(page)
    assert not faults, faults
