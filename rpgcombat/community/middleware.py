"""What each request goes through: a check of its encoding, the forum's settings, and the answer "busy"."""

import codecs
from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from rpgcombat.write_failures import Cause

from .heavy_work import RETRY_SECONDS, BusyError
from .models import Forum
from .views import not_saved

Handler = Callable[[HttpRequest], HttpResponse]


def only_utf8(get_response: Handler) -> Handler:
    """Our pages send nothing else. Django would use any of Python's codecs that a request names.

    Some give text that cannot be stored (`utf-7`), and some give no text at all (`hex`).
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.encoding and codecs.lookup(request.encoding).name != "utf-8":
            raise BadRequest("A request must be in UTF-8.")
        return get_response(request)

    return middleware


def forum_settings(get_response: Handler) -> Handler:
    """Reads the forum's settings once for each request, and shows times in its zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forum = request.forum = Forum.current()  # type: ignore[attr-defined]
        with timezone.override(forum.time_zone):
            return get_response(request)

    return middleware


class AnswerBusy(MiddlewareMixin):
    """Heavy work that got no turn has the same page as a busy database."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, BusyError):
            return None
        response = not_saved.page(not_saved.words(Cause.BUSY, is_a_write=False), status=503)
        response["Retry-After"] = str(RETRY_SECONDS)
        return response


def forum_of(request: HttpRequest) -> Forum:
    """With no query, once the request has been through `forum_settings`."""
    return getattr(request, "forum", None) or Forum.current()


def forum_context(request: HttpRequest) -> dict[str, object]:
    return {"forum": getattr(request, "forum", None) or SimpleLazyObject(Forum.current)}
