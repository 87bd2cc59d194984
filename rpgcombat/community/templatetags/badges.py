"""Avatars and gauges, the same on sheets and in combats. Pages have dozens: a template would slow them."""

import zlib

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()
HUES = 10
_PORTRAIT = '<img class="avatar" src="{}" alt="" loading="lazy">\n'
_TILE = '<span class="avatar hue-{1}" aria-hidden="true">{0}</span>\n'
_GAUGE = (
    '<div class="gauge {}"><svg aria-hidden="true"><rect width="{}%" height="100%"/></svg>'
    "<span>{}/{} {}</span></div>\n"
)


def initials_and_hue(name: str) -> tuple[str, int]:
    """The first letter; "Loup B" also gets its B, and the colour of the other wolves."""
    first, *rest = name.split() or ["?"]
    mark = rest[-1] if rest and len(rest[-1]) <= 2 and not rest[-1].islower() else ""
    return first[0].upper() + mark, zlib.crc32(first.encode()) % HUES


def tone_and_percent(value: int, maximum: int, health: bool) -> tuple[str, int]:
    percent = min(max(-(-100 * value // maximum), 0), 100) if maximum else 0
    return ("good" if percent > 50 else "warn" if percent > 25 else "bad") if health else "mana", percent


@register.simple_tag
def avatar(name: str, portrait: str = "") -> SafeString:
    return format_html(_PORTRAIT, portrait) if portrait else format_html(_TILE, *initials_and_hue(name))


@register.simple_tag
def gauge(value: int, maximum: int, unit: str, health: bool = False) -> SafeString:
    return format_html(_GAUGE, *tone_and_percent(value, maximum, health), value, maximum, unit)
