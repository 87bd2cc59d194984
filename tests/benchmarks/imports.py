"""Imports 10,000 rows beside 1,000, and into a full forum beside an empty one: see docs/benchmarks.md."""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import django

TINY, FEW, MANY = 10, 1000, 10_000
REPEATS = 3
FULL_CATALOGUE, FULL_SHEETS = 5000, 3000
RULESET_ROWS = 4990
"""A ruleset's catalogue holds at most 5,000."""
MOST_RATIO = 2
"""For the cost of one row. If it grew with the file or the forum, it would be several times as much."""


def kind_named(key):
    from characters.spreadsheets.kinds import every_kind

    return every_kind()[key]


def measure(key, content):
    """CPU seconds in all, seconds under the lock, and peak megabytes. It is undone afterwards."""
    from django.db import transaction

    from equipment.spreadsheets import importing

    locked_at = []

    def note(step, done, total):
        locked_at[:] = [time.process_time()]

    with transaction.atomic():
        start = time.process_time()
        report = importing.run(kind_named(key), content, apply=True, progress=note)
        end = time.process_time()
        transaction.set_rollback(True)
    assert report.applied, report.errors[:3]
    assert not report.unchanged
    return end - start, end - locked_at[0], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def apart(function, *arguments):
    """In a process of its own, so that each peak of memory is its own."""
    from django.db import connection

    connection.close()
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def costs(key, model):
    """The seconds that a tiny file takes, and those that each further row adds."""
    from tests.spreadsheets.long_files import long_file

    files = [long_file(model, length) for length in (TINY, FEW)]
    passes = [[apart(measure, key, file)[0] for file in files] for _ in range(REPEATS)]
    tiny, few = map(min, zip(*passes, strict=True))
    return tiny, (few - tiny) / (FEW - TINY)


def load(key, content):
    from equipment.spreadsheets import importing

    assert importing.run(kind_named(key), content, apply=True).applied


def compare(sheets, catalogue, many):
    """Prints a line for each of a system's two kinds, and returns whether both are within bounds."""
    from tests.spreadsheets.long_files import long_file, model_of

    is_custom = catalogue.startswith("custom")
    models = {key: model_of(key) for key in (sheets, catalogue)}
    lengths = {sheets: many, catalogue: min(many, RULESET_ROWS) if is_custom else many}
    when_new = {key: costs(key, model) for key, model in models.items()}
    long = {key: apart(measure, key, long_file(model, lengths[key])) for key, model in models.items()}
    stored = {catalogue: RULESET_ROWS - FEW if is_custom else FULL_CATALOGUE, sheets: FULL_SHEETS}
    for key, length in stored.items():
        apart(load, key, long_file(models[key], length, "Old"))
    is_fine = True
    for key, model in models.items():
        seconds, locked, megabytes = long[key]
        (fixed, a_row), (fixed_when_full, a_row_when_full) = when_new[key], costs(key, model)
        growth, when_full = (seconds - fixed) / (lengths[key] - TINY) / a_row, a_row_when_full / a_row
        print(
            f"{key}: {lengths[key]:,} rows in {seconds:.1f} s, {locked:.2f} s of them under the lock, "
            f"{megabytes:.0f} MB. A row costs {growth:.2f} times one of {FEW:,}; "
            f"{when_full:.2f} times as much on a full forum, which adds {fixed_when_full - fixed:.2f} s.",
            flush=True,
        )
        is_fine &= max(growth, when_full) <= MOST_RATIO
    return is_fine


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--system", default="", help="only this one")
    parser.add_argument("--rows", type=int, default=MANY)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection
    from django.utils import translation

    from tests.spreadsheets.long_files import CATALOGUE, SHEETS, add_models

    connection.creation.create_test_db(verbosity=0)
    translation.activate("en")
    add_models()
    pairs = [pair for pair in zip(SHEETS, CATALOGUE, strict=True) if pair[0].startswith(options.system)]
    verdicts = [compare(*pair, options.rows) for pair in pairs]
    if not all(verdicts):
        sys.exit("A row must cost the same in a long file, and on a full forum.")


if __name__ == "__main__":
    main()
