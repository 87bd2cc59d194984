"""Bounds the long work that a stranger can ask for. See "Heavy work" in docs/server.md."""

import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from cachetools import TTLCache
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import get_language

T = TypeVar("T")

MOST_RUNNING = 2  # Python runs one at a time: the second only spares a short job the wait for a long one
MOST_WAITING = 100
WAIT_SECONDS = 20.0
RETRY_SECONDS = 10
KEPT_BYTES = 32 * 1024 * 1024
KEPT_SECONDS = 3600
VISITOR_LEFT = "rpgcombat.visitor_left"
"""In the ASGI scope, a `threading.Event`."""

_LOOK_SECONDS = 0.2


class BusyError(Exception):
    """The work was not begun."""


@dataclass(eq=False)
class _Job:
    key: Hashable


class _Queue:
    """First come, first served, except that two jobs with the same key never run together."""

    def __init__(self) -> None:
        self.running: set[Hashable] = set()
        self.waiting: list[_Job] = []
        self._changed = threading.Condition()

    def start_at_once(self, key: Hashable) -> bool:
        with self._changed:
            if free := not self.waiting and key not in self.running and len(self.running) < MOST_RUNNING:
                self.running.add(key)
            return free

    def wait_to_start(self, key: Hashable, left: threading.Event) -> None:
        job, deadline = _Job(key), monotonic() + WAIT_SECONDS
        with self._changed:
            self.waiting.append(job)
            try:
                while not left.is_set():
                    if self._is_next(job):
                        self.running.add(key)
                        return
                    if monotonic() >= deadline or self.waiting.index(job) >= MOST_WAITING:
                        break
                    self._changed.wait(_LOOK_SECONDS)
                raise BusyError
            finally:
                self.waiting.remove(job)
                self._changed.notify_all()

    def _is_next(self, job: _Job) -> bool:
        ready = (one for one in self.waiting if one.key not in self.running)
        return len(self.running) < MOST_RUNNING and next(ready, None) is job

    def end(self, key: Hashable) -> None:
        with self._changed:
            self.running.remove(key)
            self._changed.notify_all()


_queue = _Queue()
# Pickled, so that the bound is true and no request can change what the next one gets.
_results: TTLCache[Hashable, bytes] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=len)
_results_lock = threading.Lock()


@contextmanager
def turn(request: HttpRequest, key: Hashable) -> Iterator[None]:
    """Waits until the work may run, or raises `BusyError`. Never ask for a turn during another."""
    left = getattr(request, "scope", {}).get(VISITOR_LEFT) or threading.Event()
    if left.is_set() or not _queue.start_at_once(key):
        if not connection.in_atomic_block:
            connection.close()  # PostgreSQL's pool is small. The next query takes another
        _queue.wait_to_start(key, left)
    try:
        yield
    finally:
        _queue.end(key)


def kept(request: HttpRequest, key: Hashable, make: Callable[[], T]) -> T:
    """What `make` returns, made once for all who ask. `key` holds all that it depends on but the language."""
    key = (key, get_language())
    if not (packed := _find(key)):
        with turn(request, key):
            if not (packed := _find(key)):
                packed = pickle.dumps(make())
                with _results_lock, suppress(ValueError):  # larger than the whole cache
                    _results[key] = packed
    result: T = pickle.loads(packed)
    return result


def _find(key: Hashable) -> bytes | None:
    with _results_lock:
        return _results.get(key)


class AnswerBusy(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, BusyError):
            return None
        page = render_to_string("community/queue_full.html", {"seconds": RETRY_SECONDS})
        response = HttpResponse(page, status=503, headers={"Retry-After": str(RETRY_SECONDS)})
        add_never_cache_headers(response)
        return response
