from axe_playwright_python.sync_playwright import Axe

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# `Axe.run` would load axe again for each check, and fetch its whole report.
VIOLATIONS = "async (runOnly) => (await axe.run({ runOnly, resultTypes: ['violations'] })).violations"


def faults_of(page):
    """What axe finds, and whether the page is wider than its window."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    faults = [
        f"{page.url}: {violation['id']}: {node['html'][:150]}"
        for violation in page.evaluate(VIOLATIONS, STANDARDS)
        for node in violation["nodes"][:2]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append(f"{page.url}: scrolls sideways")
    return faults


def assert_accessible(page):
    assert faults_of(page) == []
