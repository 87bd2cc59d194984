"""What a browser needs to install the site, and to show its notifications."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rpgcombat.community.look import palette, styles
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Member

from ... import devices
from .. import visitors


def _start_url(request: HttpRequest, token: str) -> str:
    """On iOS an installed site has none of the browser's cookies, so it must start on the private link.

    A character's owner signs in instead. A seat's link would open one combat for ever, even once signed out.
    """
    if token:
        widest = visitors.holders(request, token)[0]
        return "/" if isinstance(widest, Member) else widest.get_absolute_url()
    links = [] if request.user.is_authenticated else devices.remembered(request)
    return links[0].url if links else "/"


@require_safe
@never_cache
def manifest(request: HttpRequest, token: str = "") -> HttpResponse:
    icons = [
        {
            "src": static(f"icons/{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    colours = palette.colours("", "dark" if styles.scheme_of(request) == "dark" else "light")
    described = {
        "id": "/",
        "name": forum_of(request).name,
        "start_url": _start_url(request, token),
        "scope": "/",
        "display": "standalone",
        "background_color": colours["page"],
        "theme_color": colours["card"],
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@require_safe
@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file: a worker serves only the pages under its own address."""
    return render(request, "combats/notices/service-worker.js", content_type="text/javascript; charset=utf-8")
