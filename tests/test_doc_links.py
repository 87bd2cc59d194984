"""The README, the docs and the code's comments point at pages and sections that exist."""

import re

from tests.servers import ROOT

SOURCES = ("rpgcombat", "combats", "characters", "equipment", "static/js")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def headings(page):
    return re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)


def anchors(page):
    slugs = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings(page)]
    return [*slugs, *re.findall(r'<a id="(.+?)">', prose(page))]


def test_every_link_finds_its_page_and_its_section():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "docs/rules/README.md"]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", prose(page)):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_every_section_that_a_comment_cites_exists():
    cited = [
        found
        for folder in SOURCES
        for path in (ROOT / folder).rglob("*")
        if path.suffix in {".py", ".js"}
        for found in re.findall(r'"([^"\n]+)" in (docs/[\w/-]+\.md)', path.read_text(encoding="utf-8"))
    ]
    assert cited
    assert [(title, page) for title, page in cited if title not in headings(ROOT / page)] == []
