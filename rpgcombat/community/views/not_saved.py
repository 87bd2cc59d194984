"""The answer to a request that met a busy database, a full or read-only disk, or the end of its session."""

import logging
from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.log import log_response
from django.utils.translation import gettext as _

from rpgcombat.write_failures import Cause

logger = logging.getLogger(__name__)


def answer(request: HttpRequest, cause: Cause, error: BaseException | None) -> HttpResponse:
    is_a_write = request.method == "POST"
    context = words(cause, is_a_write=is_a_write)
    if is_a_write:
        with suppress(BadRequest, MultiPartParserError, SuspiciousOperation):
            context |= _what_was_sent(request)
        list(messages.get_messages(request))  # or the next page might say "saved"
    response = page(context, status=503)
    # Django would log a traceback for each request.
    log_response("A request failed, %s: %s", cause, str(error), response=response, logger=logger)
    return response


def signed_out(request: HttpRequest, reason: str) -> HttpResponse | None:
    """For a form that a page can hold. Leading to the sign-in page would lose what was typed in it."""
    if hasattr(request.resolver_match and request.resolver_match.func, "repeatable"):
        return None  # such as a preview in a frame, whose form is still on its page
    if "csrfmiddlewaretoken" not in request.POST or not (sent := _what_was_sent(request)).get("fields"):
        return None
    return page({"title": _("Not saved"), "reason": reason, "is_signed_out": True, **sent}, status=403)


def page(context: dict[str, object], *, status: int) -> HttpResponse:
    response = HttpResponse(render_to_string("community/not_saved.html", context), status=status)
    add_never_cache_headers(response)
    return response


def words(cause: Cause, *, is_a_write: bool = True) -> dict[str, object]:
    tell_the_host = _("Tell whoever hosts this site, and try again later.")
    why, advice = {
        Cause.BUSY: (_("The site is busy."), _("Try again in a moment.")),
        Cause.FULL: (_("The server's disk is full."), tell_the_host),
        Cause.READ_ONLY: (_("The server's disk is read-only."), tell_the_host),
    }[cause]
    if not is_a_write:
        return {"title": _("This page cannot be shown now"), "reason": f"{why} {advice}"}
    return {"title": _("Not saved"), "reason": " ".join([why, _("Nothing was saved."), advice])}


def _what_was_sent(request: HttpRequest) -> dict[str, object]:
    """The form's own CSRF token goes back with it, so the retry is checked, and counts once.

    A page cannot hold a file and should not hold a password, so such a form is sent again by reloading.
    """
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        return {}  # the CSRF check may not have run yet, and another site must not choose our page's words
    sent = [(name, value) for name, values in request.POST.lists() for value in values]
    shown = [(name, value) for name, value in sent if "password" not in name]
    typed = (value for name, value in shown if len(value.split()) > 3 and not value.startswith(("{", '["')))
    return {
        "was_a_form": True,
        "fields": sent if shown == sent and not request.FILES else [],
        "texts": list(dict.fromkeys(typed)),
    }
