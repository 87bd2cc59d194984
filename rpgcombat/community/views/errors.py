"""Error pages that need more than a template. Django finds 403_csrf.html by itself."""

import sys
import traceback

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.csrf import requires_csrf_token

from rpgcombat.write_failures import Cause, cause_of

from . import not_saved


def server_error(request: HttpRequest) -> HttpResponse:
    """Here and not in a middleware, which would miss what other middleware raises, such as a commit."""
    if cause := cause_of(error := sys.exception()):
        return not_saved.answer(request, cause, error)
    if _lost_to_a_deletion(error):  # sent again, it gets the form's own refusal
        return not_saved.answer(request, Cause.BUSY, error)
    return defaults.server_error(request)


def _lost_to_a_deletion(error: BaseException | None) -> bool:
    """PostgreSQL checks a foreign key at the commit, by when another writer may have deleted the row."""
    return getattr(error and error.__cause__, "sqlstate", "") == "23503"  # foreign_key_violation


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if cause := cause_of(exception):  # Django takes a session that it cannot save for a deleted one
        return not_saved.answer(request, cause, exception)
    context = {
        "unknown_host": isinstance(exception, DisallowedHost),
        "too_large": isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent),
    }
    return HttpResponse(render_to_string("400.html", context), status=400)


def too_large(request: HttpRequest) -> HttpResponse:
    """For a reverse proxy to show when it refuses a body itself."""
    return HttpResponse(render_to_string("413.html", {"megabytes": settings.BODY_LIMIT_MB}), status=413)


@requires_csrf_token
def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "403.html", {"reason": _our_words(exception)}, status=403)


@requires_csrf_token
def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "404.html", {"reason": _our_words(exception)}, status=404)


def _our_words(exception: Exception) -> str:
    """The message, unless Django raised it: its own are URL patterns and model names, in English."""
    frames = [frame for frame, _line in traceback.walk_tb(exception.__traceback__)]
    if not exception.args or not frames or frames[-1].f_globals["__name__"].startswith("django."):
        return ""
    return str(exception.args[0])
