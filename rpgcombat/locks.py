"""What keeps a site's processes from migrating together, or restoring under a running server."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from filelock import ReadWriteLock, Timeout

ADVISORY_KEY = int.from_bytes(b"rpgcomba")


@contextmanager
def migrating() -> Iterator[None]:
    """Waits for whoever else is changing or copying the tables."""
    if connection.vendor != "postgresql":
        with _waiting(_file_lock("migrating.lock").acquire_write):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_KEY])
    try:
        yield
    finally:
        with suppress(DatabaseError), connection.cursor() as cursor:  # a lost connection holds no lock
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_KEY])


@contextmanager
def serving() -> Iterator[None]:
    """Any number of workers may hold this, once a restore has finished."""
    with _waiting(_file_lock("serving.lock").acquire_read):
        yield


@contextmanager
def not_serving() -> Iterator[None]:
    try:
        held = _file_lock("serving.lock").acquire_write()
    except Timeout:
        raise CommandError("The site is running. Stop every worker first.") from None
    with held:
        yield


def _file_lock(name: str) -> ReadWriteLock:
    return ReadWriteLock(settings.DATA_DIR / name, timeout=0.5, is_singleton=False)


def _waiting(acquire: Callable[[], AbstractContextManager[object]]) -> AbstractContextManager[object]:
    """In short waits, since Ctrl-C does not interrupt one."""
    while True:
        with suppress(Timeout):
            return acquire()
