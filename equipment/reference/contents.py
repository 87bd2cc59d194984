"""The table of contents, read from the rules' own headings so that the two cannot differ."""

import re
from dataclasses import dataclass, field
from html import unescape

from django.utils.html import strip_tags

_HEADING = re.compile(r'<h([23]) id="([\w-]+)">(.+?)</h\1>')


@dataclass
class Heading:
    anchor: str
    title: str
    rules: list["Heading"] = field(default_factory=list)


def contents(prose: str) -> list[Heading]:
    chapters: list[Heading] = []
    for level, anchor, title in _HEADING.findall(prose):
        siblings = chapters if level == "2" else chapters[-1].rules
        siblings.append(Heading(anchor, unescape(strip_tags(title))))
    return chapters
