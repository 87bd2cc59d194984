"""What keeps a site's processes from migrating together, or restoring under a running server."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction
from filelock import ReadWriteLock, Timeout

from .write_failures import Cause, cause_of

Held = AbstractContextManager[object]

ADVISORY_KEY = int.from_bytes(b"rpgcomba")


@contextmanager
def migrating() -> Iterator[None]:
    """Waits for whoever else is changing or copying the tables."""
    if connection.vendor != "postgresql":
        # Nobody can change the tables on a disk that cannot even hold the lock.
        with _waiting(lambda: _file_lock("migrating.lock").acquire_write()) or nullcontext():
            yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL lock_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_KEY])  # it outlasts the transaction
    try:
        yield
    finally:
        with suppress(DatabaseError), connection.cursor() as cursor:  # a lost connection holds no lock
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_KEY])


@contextmanager
def serving() -> Iterator[None]:
    """Any number of workers may hold this, once a restore has finished."""
    stopped = threading.Event()

    def acquire() -> Held:
        return _file_lock("serving.lock").acquire_read()

    def hold_once_the_disk_recovers() -> None:
        while not stopped.wait(settings.CLOCK_SECONDS):
            if late := _waiting(acquire):
                with late:
                    stopped.wait()

    if not (held := _waiting(acquire)):
        threading.Thread(target=hold_once_the_disk_recovers, daemon=True).start()
    try:
        with held or nullcontext():
            yield
    finally:
        stopped.set()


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


def _waiting(acquire: Callable[[], Held]) -> Held | None:
    """In short waits, since Ctrl-C does not interrupt one. None if the disk is full or read-only."""
    while True:
        try:
            return acquire()
        except Timeout:
            continue
        except (OSError, sqlite3.Error) as error:
            if cause_of(error) in (Cause.FULL, Cause.READ_ONLY):
                return None
            raise
