import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from cachetools import TTLCache
from django.utils import translation

from rpgcombat.community import heavy_work
from rpgcombat.community.heavy_work import BusyError, kept, turn
from tests.hosting.visitors import wait_until


@pytest.fixture(autouse=True)
def _nothing_kept(monkeypatch):
    monkeypatch.setattr(heavy_work, "_results", TTLCache(1000, 3600, getsizeof=len))


@pytest.fixture
def threads():
    with ThreadPoolExecutor(20) as pool:
        yield pool


def visitor():
    return SimpleNamespace(scope={heavy_work.VISITOR_LEFT: threading.Event()})


def wait_for_waiting(count):
    wait_until(lambda: heavy_work._same_work.waiting + heavy_work._turns.waiting == count)


@contextmanager
def every_turn_taken():
    with ExitStack() as stack:
        for rank in range(heavy_work.MOST_RUNNING):
            stack.enter_context(turn(visitor(), rank))
        yield


def test_twenty_who_ask_at_once_share_one_computation(threads):
    made = []

    def make():
        wait_for_waiting(19)
        made.append("done")
        return made

    answers = [threads.submit(kept, visitor(), "key", make) for _ in range(20)]

    assert [one.result() for one in answers] == [["done"]] * 20
    assert made == ["done"]


def test_jobs_wait_their_turn_and_none_begins_for_a_visitor_who_has_left(threads):
    begun, jobs, visitors = [], [], [visitor() for _ in range(3)]
    with turn(visitor(), "long"), turn(visitor(), "short"):
        for rank, one in enumerate(visitors):
            jobs.append(threads.submit(kept, one, rank, lambda rank=rank: begun.append(rank)))
            wait_for_waiting(rank + 1)
        visitors[1].scope[heavy_work.VISITOR_LEFT].set()
        assert isinstance(jobs[1].exception(), BusyError)
        assert not begun

    assert [jobs[0].result(), jobs[2].result(), sorted(begun)] == [None, None, [0, 2]]
    with pytest.raises(BusyError):
        threads.submit(kept, visitors[1], "with nobody ahead", begun.clear).result()


def test_the_queue_is_bounded_but_what_is_kept_needs_no_turn(threads, monkeypatch):
    monkeypatch.setattr(heavy_work, "MOST_WAITING", 1)
    kept(visitor(), "old", lambda: "kept")
    with every_turn_taken():
        first = threads.submit(kept, visitor(), "first", lambda: 1)
        wait_for_waiting(1)
        assert isinstance(threads.submit(kept, visitor(), "second", int).exception(), BusyError)
        assert kept(visitor(), "old", str) == "kept"
    assert first.result() == 1


def test_a_crowd_takes_one_place_in_the_queue_and_has_a_bound_of_its_own(threads, monkeypatch):
    monkeypatch.setattr(heavy_work, "MOST_WAITING", 2)
    monkeypatch.setattr(heavy_work, "MOST_FOLLOWING", 5)
    with every_turn_taken():
        crowd = [threads.submit(kept, visitor(), "summary", lambda: "summary") for _ in range(6)]
        wait_for_waiting(6)
        assert isinstance(threads.submit(kept, visitor(), "summary", str).exception(), BusyError)
        card = threads.submit(kept, visitor(), "card", lambda: "card")
        wait_for_waiting(7)

    assert [one.result() for one in (*crowd, card)] == ["summary"] * 6 + ["card"]


def test_those_who_share_a_result_get_it_though_the_turn_has_gone_to_another(threads):
    made, over = threading.Event(), threading.Event()
    with turn(visitor(), "long"):
        with turn(visitor(), "short"):
            first = threads.submit(kept, visitor(), "summary", made.wait)
            wait_for_waiting(1)
            threads.submit(kept, visitor(), "export", over.wait)
            wait_for_waiting(2)
            second = threads.submit(kept, visitor(), "summary", str)
            wait_for_waiting(3)
        made.set()
        try:
            assert (first.result(), second.result()) == (True, True)
        finally:
            over.set()


def test_the_next_of_a_crowd_does_the_work_if_the_first_has_left(threads):
    with every_turn_taken():
        first = threads.submit(kept, leaver := visitor(), "key", lambda: "first")
        wait_for_waiting(1)
        second = threads.submit(kept, visitor(), "key", lambda: "second")
        wait_for_waiting(2)
        leaver.scope[heavy_work.VISITOR_LEFT].set()
        assert isinstance(first.exception(), BusyError)

    assert second.result() == "second"
    assert not heavy_work._same_work._queues


def test_a_job_that_fails_gives_its_turn_back():
    with pytest.raises(ZeroDivisionError):
        kept(visitor(), "key", lambda: 1 / 0)

    assert kept(visitor(), "key", lambda: 1) == 1


def test_results_are_kept_by_language_and_within_a_number_of_bytes():
    kept(visitor(), "old", lambda: "x" * 600)
    with translation.override("fr"):
        assert kept(visitor(), "old", lambda: "y" * 600) == "y" * 600

    assert kept(visitor(), "old", lambda: "made again") == "made again"
    assert kept(visitor(), "huge", lambda: "z" * 5000) == "z" * 5000
    assert heavy_work._results.currsize <= 1000
