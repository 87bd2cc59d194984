"""Reads a page as a visitor would."""

from html.parser import HTMLParser

from rpgcombat.community.models import every_system

SYSTEMS = every_system()
"""Those whose rules we wrote. `test_own_rules.py` reads rulesets' pages."""
RULES = ["/rules/", *(f"/rules/{key}/" for key in SYSTEMS)]
CATALOGUES = ["/catalogue/?q=e", *(f"/catalogue/{key}/" for key in SYSTEMS)]
VOID = {"meta", "link", "input", "br", "img", "hr"}


class Node:
    def __init__(self, tag="", attrs=()):
        self.tag, self.attrs, self.children = tag, dict(attrs), []

    def __iter__(self):
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child

    def all(self, *tags):
        return [node for node in self if node.tag in tags]

    def values(self, attribute):
        return [node.attrs[attribute] for node in self if attribute in node.attrs]

    def __getitem__(self, anchor):
        (node,) = (node for node in self if node.attrs.get("id") == anchor)
        return node

    @property
    def source(self):
        return "".join(child if isinstance(child, str) else child.source for child in self.children)

    @property
    def text(self):
        return " ".join(self.source.split())

    @property
    def rows(self):
        return [[cell.text for cell in row.all("th", "td")] for row in self.all("tr")]

    @property
    def entries(self):
        lists = [node for node in self.all("ul") if node.attrs.get("class") == "entries"]
        return {entry.all("b")[0].text: entry for each in lists for entry in each.all("li")}


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Node()]

    def handle_starttag(self, tag, attrs):
        node = Node(tag, attrs)
        self.open[-1].children.append(node)
        if tag not in VOID:
            self.open.append(node)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def main_of(response):
    assert response.status_code == 200
    reader = _Reader()
    reader.feed(response.text)
    return reader.open[0]["content"]
