"""Times every kind of page on a large forum, beside a usual one: see docs/benchmarks.md.

With an argument, only the addresses that match that regular expression.
"""

import gc
import os
import re
import sqlite3
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from statistics import median

import django

MOST_RATIO, MOST_BYTES = 1.5, 200_000
RUNS, MORE_RUNS, DOUBTFUL = 3, 8, 1.3
readers = None  # the two workers inherit it


def use(database, landmarks, growth):
    """In a worker, so that neither forum's pages warm the other's caches."""
    from django.db import connection

    from tests.benchmarks.large_forum import grow

    connection.settings_dict["NAME"] = database
    grow(landmarks, growth)
    gc.collect()
    gc.freeze()


def cost(visit):
    start = time.process_time()
    page = readers.open(visit)
    seconds = time.process_time() - start
    assert page.status_code == 200, (visit, page.status_code)
    return seconds, len(page.content)


def compare(visit, forums):
    """The median ratio, the median time on each forum, and the size on the large one."""

    def runs(count):
        return [[forum.submit(cost, visit).result() for forum in forums] for _ in range(count)]

    def ratio(pairs):  # pair by pair, since the machine's speed changes from one second to the next
        return median(large / usual for (usual, _), (large, _) in pairs)

    pairs = runs(1 + RUNS)[1:]
    if DOUBTFUL < ratio(pairs) < 2 * MOST_RATIO:
        pairs += runs(MORE_RUNS)
    usual, large = (median(seconds for seconds, _ in one) for one in zip(*pairs, strict=True))
    return ratio(pairs), usual, large, pairs[0][1][1]


def main():
    global readers
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    if hasattr(os, "sched_setaffinity"):  # two cores of a shared machine may not run at the same speed
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    gc.set_threshold(20_000)  # as the `rpgcombat` command does
    from django.db import connection

    from tests.benchmarks.large_forum import LARGE, USUAL, build
    from tests.benchmarks.walking import Readers

    django.conf.settings.ALLOWED_HOSTS = ["testserver"]
    database = connection.creation.create_test_db(verbosity=0)
    landmarks = build(USUAL)
    readers = Readers(landmarks)
    visits = [one for one in readers.walk() if re.search("".join(sys.argv[1:]), one.address)]
    with closing(sqlite3.connect(f"{database}-large")) as copy:
        connection.connection.backup(copy)
    connection.close()

    def worker(*arguments):
        return ProcessPoolExecutor(1, get_context("fork"), use, arguments)

    print("ratio   usual    large     HTML")
    results = {}
    with worker(database, landmarks, 0) as few, worker(f"{database}-large", landmarks, LARGE - USUAL) as many:
        for visit in visits:
            ratio, usual, large, size = compare(visit, (few, many))
            results[visit] = ratio, size
            times = f"{usual * 1e3:4.0f} ms {large * 1e3:5.0f} ms"
            print(f"{ratio:5.2f} {times} {size / 1e3:5.0f} KB  {visit}")
    ratios, sizes = zip(*results.values(), strict=True)
    print(
        f"{len(results)} pages. Median ratio {median(ratios):.2f}, highest {max(ratios):.2f}."
        f" The largest has {max(sizes) / 1e3:.0f} KB."
    )
    if missed := [
        str(one) for one, (ratio, size) in results.items() if ratio > MOST_RATIO or size > MOST_BYTES
    ]:
        sys.exit("\n".join([f"Above {MOST_RATIO} times or {MOST_BYTES // 1000} KB:", *missed]))


if __name__ == "__main__":
    main()
