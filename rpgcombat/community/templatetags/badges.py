"""Avatars and gauges, the same on sheets and in combats."""

import zlib

from django import template

register = template.Library()
HUES = 10


@register.inclusion_tag("site/avatar.html")
def avatar(name: str, portrait: str = "") -> dict[str, object]:
    """The portrait, or the first letter; "Loup B" also gets its B, and the colour of the other wolves."""
    first, *rest = name.split() or ["?"]
    mark = rest[-1] if rest and len(rest[-1]) <= 2 and not rest[-1].islower() else ""
    hue = zlib.crc32(first.encode()) % HUES
    return {"portrait": portrait, "initials": first[0].upper() + mark, "hue": hue}


@register.inclusion_tag("site/gauge.html")
def gauge(value: int, maximum: int, unit: str, health: bool = False) -> dict[str, object]:
    percent = min(max(-(-100 * value // maximum), 0), 100) if maximum else 0
    tone = ("good" if percent > 50 else "warn" if percent > 25 else "bad") if health else "mana"
    return {"value": value, "maximum": maximum, "unit": unit, "percent": percent, "tone": tone}
