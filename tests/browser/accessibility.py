from axe_playwright_python.sync_playwright import Axe

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def faults_of(page):
    """What axe finds, and whether the page is wider than its window."""
    results = Axe().run(page, options={"runOnly": STANDARDS, "resultTypes": ["violations"]})
    faults = [
        f"{page.url}: {violation['id']}: {node['html'][:150]}"
        for violation in results.response["violations"]
        for node in violation["nodes"][:2]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append(f"{page.url}: scrolls sideways")
    return faults


def assert_accessible(page):
    assert faults_of(page) == []
