"""Bounds the long work that a stranger can ask for. See "Heavy work" in docs/server.md."""

import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic
from typing import TypeVar

from cachetools import TTLCache
from django.db import connection
from django.http import HttpRequest
from django.utils.translation import get_language

T = TypeVar("T")

MOST_RUNNING = 2  # Python runs one at a time: the second only spares a short job the wait for a long one
MOST_WAITING = 100
MOST_FOLLOWING = 1000  # when a combat ends, every open page asks for its summary at once
WAIT_SECONDS = 20.0
RETRY_SECONDS = 10
KEPT_BYTES = 32 * 1024 * 1024
KEPT_SECONDS = 3600
VISITOR_LEFT = "rpgcombat.visitor_left"
"""In the ASGI scope, a `threading.Event`."""

_LOOK_SECONDS = 0.2


class BusyError(Exception):
    """The work was not begun."""


class _Visit:
    def __init__(self, request: HttpRequest) -> None:
        self.left = getattr(request, "scope", {}).get(VISITOR_LEFT) or threading.Event()
        self.deadline = monotonic() + WAIT_SECONDS

    def wait_until(self, called: threading.Event) -> None:
        if not called.is_set() and not connection.in_atomic_block:
            connection.close()  # PostgreSQL's pool is small. The next query takes another
        while not called.is_set() and not self.left.is_set() and monotonic() < self.deadline:
            called.wait(_LOOK_SECONDS)
        if self.left.is_set() or not called.is_set():
            raise BusyError


class _Queues:
    """One for each key, first come, first served."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, list[threading.Event]] = {}
        self._lock = threading.RLock()

    @property
    def waiting(self) -> int:
        with self._lock:
            return sum(not called.is_set() for queue in self._queues.values() for called in queue)

    @contextmanager
    def at_the_head(self, key: Hashable, visit: _Visit, places: int, most_waiting: int) -> Iterator[None]:
        called = threading.Event()
        with self._lock:
            if len(self._queues.get(key, ())) < places:
                called.set()
            elif self.waiting >= most_waiting:
                raise BusyError
            (queue := self._queues.setdefault(key, [])).append(called)
        try:
            visit.wait_until(called)
            yield
        finally:
            with self._lock:
                queue.remove(called)
                for one in queue[:places]:
                    one.set()
                if not queue:
                    del self._queues[key]


# Only the first of those who have the same key queues for a turn, so a crowd takes one place there.
_same_work, _turns = _Queues(), _Queues()
# Pickled, so that the bound is true and no request can change what the next one gets.
_results: TTLCache[Hashable, bytes] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=len)
_results_lock = threading.Lock()


def _alone_with(key: Hashable, visit: _Visit) -> AbstractContextManager[None]:
    return _same_work.at_the_head(key, visit, 1, MOST_FOLLOWING)


def _running(visit: _Visit) -> AbstractContextManager[None]:
    return _turns.at_the_head(None, visit, MOST_RUNNING, MOST_WAITING)


@contextmanager
def turn(request: HttpRequest, key: Hashable) -> Iterator[None]:
    """Waits until the work may run, or raises `BusyError`. Never ask for a turn during another."""
    with _alone_with(key, visit := _Visit(request)), _running(visit):
        yield


def kept(request: HttpRequest, key: Hashable, make: Callable[[], T]) -> T:
    """What `make` returns, made once for all who ask. `key` holds all that it depends on but the language."""
    key = (key, get_language())
    if not (packed := _find(key)):
        with _alone_with(key, visit := _Visit(request)):
            if not (packed := _find(key)):
                with _running(visit):
                    packed = pickle.dumps(make())
                with _results_lock, suppress(ValueError):  # larger than the whole cache
                    _results[key] = packed
    result: T = pickle.loads(packed)
    return result


def _find(key: Hashable) -> bytes | None:
    with _results_lock:
        return _results.get(key)
