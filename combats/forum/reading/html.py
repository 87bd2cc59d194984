"""The HTML clipboard as text, without what was quoted, struck out or hidden.

`html.parser` takes quadratic time on unclosed tags in some Pythons that we support, and tree builders do on
deep nesting. Here every pattern consumes what it scans, and each element is pushed and popped once.
"""

import re
from collections import Counter
from html import unescape
from typing import NamedTuple

from .markup import QUOTE_CUT, SIGNATURE, SPOILER, without_controls

_PIECE = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(?P<raw>script|style|textarea|title)\b.*?(?:</(?P=raw)\s*+>|\Z)
    | <(?P<end>/?)(?P<tag>[a-z!?][^\s<>/]*+)(?P<attributes>(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^<>])*+)>?
    | (?P<text>[^<]++|<)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_LONG_NUMBER = re.compile(r"&#\d{10,}")  # `int` refuses thousands of digits
_EMPTY = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|[!?].*")
_BLOCK = re.compile(
    "article|aside|blockquote|br|center|cite|d[dlt]|details|div|fieldset|footer|form|h[1-6r]|header"
    "|legend|li|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_QUOTE_CLASS = re.compile(
    r"(?:^| )(?:quote(?:box|content|main)?|citation|bbcodequote|repliedmessage\S*)(?: |$)"
)
_SIGNATURE_CLASS = re.compile(r"(?:^| )(?:(?:message-|post-)?signature(?:_div)?|sig-content)(?: |$)")
_KEEPS_LINES = re.compile(r"white-space(?:-collapse)?:(?:pre|break-spaces)")
_SMILEY = re.compile(r":\w+:|\W{1,3}")


class _Element(NamedTuple):
    tag: str
    dropped: bool = False
    keeps_lines: bool = False
    after: str = ""


def text_of(html: str) -> str:
    page = _Page()
    for piece in _PIECE.finditer(without_controls(html)):
        if text := piece["text"]:
            page.write(text)
        elif piece["tag"] and piece["end"]:
            page.close(piece["tag"].lower())
        elif piece["tag"]:
            page.open(piece["tag"].lower(), piece["attributes"])
    return "".join(page.pieces)


class _Page:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._stack = [_Element("")]
        self._open: Counter[str] = Counter()

    def write(self, text: str) -> None:
        if not (within := self._stack[-1]).dropped:
            text = without_controls(unescape(_LONG_NUMBER.sub("", text)))
            self.pieces.append(text if within.keeps_lines else text.replace("\n", " "))

    def open(self, tag: str, source: str) -> None:
        within = self._stack[-1]
        given = {name: "".join(values) for name, *values in _ATTRIBUTE.findall(source.lower())}
        element, before = (_Element(tag, dropped=True), "") if within.dropped else _meet(tag, given, within)
        self.pieces.append(before)
        if not _EMPTY.fullmatch(tag):
            self._stack.append(element)
            self._open[tag] += 1
        elif tag == "img":
            self.write(_picture(given.get("alt", "")))

    def close(self, tag: str) -> None:
        while self._open[tag]:
            element = self._stack.pop()
            self._open[element.tag] -= 1
            self.pieces.append(element.after)
            if element.tag == tag:
                return


def _meet(tag: str, given: dict[str, str], within: _Element) -> tuple[_Element, str]:
    """The element, and what stands for its start."""
    classes, style = given.get("class", ""), given.get("style", "").replace(" ", "")
    if tag == "blockquote" or _QUOTE_CLASS.search(classes):
        return _Element(tag, dropped=True), f"\n{QUOTE_CUT}\n"
    hidden = ("display:none" in style or "hidden" in given) and "spoiler" not in classes
    if hidden or tag in ("s", "strike", "del", "select", "template") or "line-through" in style:
        return _Element(tag, dropped=True), " "
    edge = "\n" if _BLOCK.fullmatch(tag) else ""
    keeps_lines = tag == "pre" or "messagecontent" in classes or bool(_KEEPS_LINES.search(style))
    element = _Element(tag, keeps_lines=keeps_lines or within.keeps_lines, after=edge)
    if _SIGNATURE_CLASS.search(classes):
        return element, f"\n{SIGNATURE}\n"
    if edge and ("spoiler" in classes or tag == "details"):
        return element, f"\n{SPOILER}\n"
    return element, edge


def _picture(alt: str) -> str:
    """Forums draw arrows and emoji as images."""
    if alt in ("arrow", "flèche"):
        return " → "
    return f" {alt} " if _SMILEY.fullmatch(alt) else " "
