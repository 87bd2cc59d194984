"""The HTML clipboard as lines of text, each knowing where it stands in the page."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter

from lxml import etree

from .posts import RE, PastedLine, Zone, visible

# Many times what a real page holds. The parser's time grows with the product of the two.
_MAX_ELEMENTS, _MAX_DEPTH = 30_000, 150
_LANDMARKS = ("a", "article", "aside", "dd", "dt", "footer", "header", "section", "time")


class _TooComplexError(Exception):
    pass


@dataclass(slots=True, eq=False)
class Element:
    tag: str = ""
    kind: str = ""
    """Its tag and its classes."""
    path: tuple[str, ...] = ()
    """A name for each element from the top: none for those that players' own markup also makes."""
    parent: "Element | None" = None
    children: list["Element"] = field(default_factory=list)
    start: int = 0
    stop: int = 0
    """With `start`, the numbers of the lines in it."""
    zone: Zone = Zone.MESSAGE
    link: str | None = None
    style: frozenset[str] = frozenset()

    def lineage(self) -> Iterator["Element"]:
        yield self
        yield from self.parent.lineage() if self.parent else ()


@dataclass(slots=True, eq=False)
class HtmlLine(PastedLine):
    pieces: list[tuple[str, Element]] = field(default_factory=list)
    """Its runs of text, each with its element."""


def lines_in(html: str) -> tuple[list[HtmlLine], bool]:
    """Without what is struck out or hidden. Also whether the start was left out, for its size."""
    builder, source = _Builder(), f"<body>{html}".replace("\0", "").encode(errors="replace")
    parser = etree.HTMLParser(target=builder, huge_tree=True, encoding="utf-8")  # type: ignore[arg-type]
    try:
        # In small parts, since the parser finishes a part even after the builder has refused it.
        for start in range(0, len(source), 8192):
            parser.feed(source[start : start + 8192])
        parser.close()
    except _TooComplexError:
        return lines_in(html[len(html) * 3 // 4 :])[0], True
    return builder.lines, False


class _Builder:
    """A target for lxml's parser."""

    def __init__(self) -> None:
        self.lines: list[HtmlLine] = []
        self._at, self._runs, self._count = Element(), list[tuple[str, Element]](), 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._count += 1
        self._check()
        self._at = _element(tag, attributes, self._at)
        self._break()
        self._at.start = len(self.lines)
        if tag == "img":
            self.data(f" {_pictured(attributes.get('alt', ''))} ")

    def end(self, _tag: str) -> None:
        self._break()
        self._at.stop, self._at = len(self.lines), self._at.parent or self._at

    def data(self, text: str) -> None:
        for index, piece in enumerate(text.split("\n", 2000) if "keeps_lines" in self._at.style else [text]):
            if index:
                self._check()
                self.close()
            self._runs += [] if "hidden" in self._at.style else [(piece, self._at)]

    def _check(self) -> None:
        if self._count + len(self.lines) > _MAX_ELEMENTS or len(self._at.path) > _MAX_DEPTH:
            raise _TooComplexError

    def _break(self) -> None:
        at = self._at
        breaks = at.tag == "br" or RE["block"].match(at.kind) or (at.parent or at).zone != at.zone
        if breaks and "hidden" not in at.style:
            self.close()

    def close(self) -> None:
        """Ends the line."""
        runs = [("".join(text for text, _at in run), at) for at, run in groupby(self._runs, itemgetter(1))]
        pieces, self._runs = [(shown, at) for text, at in runs if (shown := visible(text))], []
        if not pieces:
            return
        text = "".join(text for text, _at in runs).replace("\n", " ").strip()
        around = list(islice(pieces[0][1].lineage(), 6))
        bold = [text for text, at in pieces if "bold" in at.style]
        if any(one.zone == Zone.SPOILER and RE["heading"].search(one.kind) for one in around):
            text = text.rstrip(": ") + ":"
        links = [at.link for _text, at in pieces if at.link]
        self.lines.append(HtmlLine(text, around[0].zone, bold, links, pieces))
        # "NAME wrote:" makes a quote of the list or the table that it opens, whatever its class.
        box = next((one for one in around if one.tag in ("dl", "table") and len(one.children) == 1), None)
        if box and RE["quote_opener"].fullmatch(visible(text)):
            for one in around[: around.index(box) + 1]:
                one.zone = Zone.BOX if one.zone == Zone.MESSAGE else one.zone


def _pictured(alt: str) -> str:
    """Forums draw arrows and emoji as images."""
    if alt.lower() in ("arrow", "flèche"):
        return "→"
    return alt if len(alt) < 4 or alt.startswith(":") else ""


def _element(tag: str, attributes: Mapping[str, str], parent: Element) -> Element:
    kind = f"{tag} {attributes.get('class', '')[:200].lower()}"
    style = attributes.get("style", "").replace(" ", "")
    # Digits in a class alternate, or count.
    words = [f"td{min(len(parent.children), 5)}"] if tag == "td" else re.sub(r"\d", "", kind).split()[:2]
    name = ".".join(words) if len(words) > 1 or tag in ("td", *_LANDMARKS) else ""
    zone, is_block = parent.zone, RE["block"].match(kind)
    if is_block and RE["signature"].search(kind):
        zone = Zone.MARGIN
    elif zone == Zone.MESSAGE and RE["spoiler"].search(kind):
        zone = Zone.SPOILER
    elif zone == Zone.MESSAGE and is_block and RE["quote"].search(kind):
        zone = Zone.BOX
    unseen = ("hidden" in attributes or "display:none" in style) and zone != Zone.SPOILER
    styles = {
        "hidden": unseen or "line-through" in style or RE["hidden"].search(kind),
        "bold": tag in ("b", "strong"),
        "keeps_lines": RE["keeps_lines"].search(f"{kind} {style}"),
    }
    element = Element(tag, kind, (*parent.path, name), parent, zone=zone)
    element.link = attributes.get("href", "") if tag == "a" else parent.link
    element.style = parent.style.union(one for one, holds in styles.items() if holds)
    parent.children.append(element)
    return element
