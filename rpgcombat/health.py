"""`/health/`, for monitors and load balancers."""

import logging
import os
from collections.abc import Callable

from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse

from .community.models import Forum
from .write_failures import LASTING, Cause, cause_of, disk_trouble

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


def answer_monitors(get_response: Handler) -> Handler:
    """A middleware, since a view is reached only under an allowed host name and with the database up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/health/":
            return get_response(request)
        try:
            Forum.objects.exists()
            cause = disk_trouble() or _database_trouble()
        except Error as error:
            if not (cause := cause_of(error)) or cause is Cause.BUSY:
                logger.error("The database does not answer: %s", error, extra=LASTING)
                return _plain("database unavailable", 503)
        if cause:
            logger.error("Nothing can be saved: %s.", cause, extra=LASTING)
            return _plain(cause, 503)
        return _plain("ok", 200)

    return middleware


def _database_trouble() -> Cause | None:
    """Whether it would take a write. This waits for no lock and changes no row."""
    if connection.vendor == "sqlite":
        is_writable = os.access(connection.settings_dict["NAME"], os.W_OK)
        return None if is_writable and not getattr(connection, "reads_only", False) else Cause.READ_ONLY
    # PostgreSQL does not tell its free space. With so little memory, these rows go to a temporary file.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL work_mem = '64kB'")
        cursor.execute(
            "SELECT current_setting('transaction_read_only'), count(*) FROM generate_series(1, 10000)"
        )
        return Cause.READ_ONLY if cursor.fetchone()[0] == "on" else None


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text + "\n", "text/plain", status, headers={"Cache-Control": "no-store"})
