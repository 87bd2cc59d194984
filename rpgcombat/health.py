"""`/health/`, for monitors and load balancers."""

import logging
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse

from .community.models import Forum

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


def answer_monitors(get_response: Handler) -> Handler:
    """A middleware, since a view is reached only under an allowed host name and with the database up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/health/":
            return get_response(request)
        try:
            Forum.objects.exists()
        except Error as error:
            logger.error("The database does not answer: %s", error)
            return _plain("database unavailable", 503)
        return _plain("ok", 200)

    return middleware


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text + "\n", "text/plain", status, headers={"Cache-Control": "no-store"})
