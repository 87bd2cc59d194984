"""The forum's settings, for each request and its templates."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from .models import Forum

Handler = Callable[[HttpRequest], HttpResponse]


def forum_settings(get_response: Handler) -> Handler:
    """Reads the forum's settings once for each request, and shows times in its zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forum = request.forum = Forum.current()  # type: ignore[attr-defined]
        with timezone.override(forum.time_zone):
            return get_response(request)

    return middleware


def forum_of(request: HttpRequest) -> Forum:
    """With no query, once the request has been through `forum_settings`."""
    return getattr(request, "forum", None) or Forum.current()


def forum_context(request: HttpRequest) -> dict[str, object]:
    return {"forum": getattr(request, "forum", None) or SimpleLazyObject(Forum.current)}
