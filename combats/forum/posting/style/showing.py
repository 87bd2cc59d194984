"""A post's text as a forum would show it. The staff's own markup is in it, so the result is not safe."""

import re
from collections.abc import Mapping
from html import escape

import bbcode
from markdown_it import MarkdownIt

from rpgcombat.community.markup.formats import MARKUPS
from rpgcombat.community.models import Forum

_DEEPEST = 50
"""Of tags within tags. The parser's own limit is too near Python's."""
_PLAIN_TAGS = {
    "table": "<table>%(value)s</table>",
    "tr": "<tr>%(value)s</tr>",
    "td": "<td>%(value)s</td>",
    "font": "%(value)s",
    **{side: f'<div style="text-align: {side}">%(value)s</div>' for side in ("left", "right", "justify")},
}


def as_shown(text: str, format: str) -> str:
    match MARKUPS[format].syntax:
        case "bbcode":
            return str(_bbcode(allows_html=format == Forum.PostFormat.FORUMACTIF).format(text))
        case "markdown":
            return _markdown(text)
    return text


def _markdown(text: str) -> str:
    """With Discord's spoilers and small print."""
    text = re.sub(r"\|\|(.+?)\|\|", r'<span class="veiled" tabindex="0">\1</span>', text)
    text = re.sub(r"(?m)^-# (.*\S)", r"<small>\1</small>", text)
    return str(MarkdownIt("commonmark", {"breaks": True}).enable(["strikethrough", "table"]).render(text))


def _bbcode(*, allows_html: bool) -> bbcode.Parser:
    parser = bbcode.Parser(
        escape_html=not allows_html, replace_links=False, replace_cosmetic=False, max_tag_depth=_DEEPEST
    )
    for tag, html in _PLAIN_TAGS.items():
        parser.add_simple_formatter(tag, html)
    parser.add_simple_formatter(
        "img", '<img src="%(value)s" alt="">', replace_links=False, replace_cosmetic=False
    )
    for tag in ("quote", "spoiler", "size"):
        parser.add_formatter(tag, _with_an_option, strip=True, swallow_trailing_newline=tag == "quote")
    return parser


def _with_an_option(tag: str, inside: str, options: Mapping[str, str], *_context: object) -> str:
    option = escape(options.get(tag, ""))
    if tag == "quote":
        return f"<blockquote><cite>{option}</cite>{inside}</blockquote>"
    if tag == "spoiler":
        return f"<details><summary>{option or 'Spoiler'}</summary>{inside}</details>"
    return f'<span style="font-size: {_font_size(option)}">{inside}</span>'


def _font_size(option: str) -> str:
    """A number is XenForo's step, Forumactif's pixels or phpBB's percentage, going by how large it is."""
    if not re.fullmatch("[0-9]{1,3}", option):
        return option
    number = int(option)
    return f"{6 + 3 * number}px" if number < 8 else f"{number}px" if number < 50 else f"{number}%"
