"""What a browser needs to install the site, and to show its notifications."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Member

from ... import devices
from .. import visitors


@require_safe
@never_cache
def manifest(request: HttpRequest, token: str = "") -> HttpResponse:
    """On iOS an installed site has none of the browser's cookies, so it must start on the private link."""
    if token:
        links = [
            one.get_absolute_url() for one in visitors.holders(request, token) if not isinstance(one, Member)
        ]
    else:
        links = [] if request.user.is_authenticated else [one.url for one in devices.remembered(request)]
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
    described = {
        "id": "/",
        "name": forum_of(request).name,
        "start_url": links[0] if links else "/",
        "scope": "/",
        "display": "standalone",
        "background_color": "#fffdf8",
        "theme_color": "#8a3b12",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@require_safe
@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file: a worker serves only the pages under its own address."""
    return render(request, "combats/notices/service-worker.js", content_type="text/javascript; charset=utf-8")
