"""The forum's look, in a page's head and in the site's bar."""

from collections.abc import Sequence

from django import template
from django.template import RequestContext

from ..look import files, palette, styles
from ..middleware import forum_of
from ..models import Forum

register = template.Library()
register.filter("look_url", files.url_of)


@register.simple_tag(takes_context=True)
def scheme(context: RequestContext) -> str:
    return styles.scheme_of(context.request)


@register.simple_tag
def schemes() -> Sequence[tuple[str, object]]:
    return Forum.Scheme.choices


@register.inclusion_tag("site/look_head.html", takes_context=True)
def look_head(context: RequestContext, banner: str = "") -> dict[str, object]:
    """`banner` is a combat's own."""
    forum, chosen = forum_of(context.request), scheme(context)
    shades: list[palette.Shade] = ["light", "dark"]
    bars = [
        (palette.colours("", shade)["card"], "all" if shade == chosen else f"(prefers-color-scheme: {shade})")
        for shade in shades
        if chosen in (shade, Forum.Scheme.DEVICE)
    ]
    stylesheet = styles.stylesheet_url(forum.accent, banner or forum.banner)
    return {"scheme": chosen, "bars": bars, "logo": files.url_of(forum.logo), "stylesheet": stylesheet}
