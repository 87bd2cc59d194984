"""Narrated text as HTML. Every span is escaped: names and prose stay text."""

import json
from html import escape

from django import template
from django.utils.safestring import SafeString

from rpgcombat.community.styled.html import on_a_page

from ..narration.amounts import set_apart
from ..narration.lines import Change, Kind, Span, Text
from ..narration.writing import as_percent

register = template.Library()
register.filter(as_percent)
register.filter(set_apart)

_HTML: dict[Kind, str] = {
    "text": "{}",
    "name": "<b>{}</b>",
    "die": '<span class="die">{}</span>',
    "harm": '<b class="bad">{}</b>',
    "heal": '<b class="good">{}</b>',
    "magic": '<b class="mana">{}</b>',
    "notable": '<b class="warn">{}</b>',
    "prose": '<span class="prose">{}</span>',
}


def _span_html(span: Span) -> str:
    if span.styled:
        return on_a_page(span.styled)
    html = _HTML[span.kind].format(escape(span.text))
    return f'<a class="effect" href="{escape(span.explained_at)}">{html}</a>' if span.explained_at else html


@register.filter
def dressed(text: Text) -> SafeString:
    return SafeString("".join(map(_span_html, text)))


@register.filter
def as_json(changes: list[Change]) -> SafeString:
    """For an attribute in single quotes, which spares escaping the double ones."""
    told = [{key: value for key, value in one._asdict().items() if value} for one in changes]
    return SafeString(escape(json.dumps(told, separators=(",", ":")), quote=False).replace("'", "&#x27;"))


@register.filter
def worked(working: list[Text]) -> SafeString:
    """Each group has its own element, so that it is not broken across two rows."""
    return SafeString(" ".join(f"<span>{dressed(group)}</span>" for group in working))
