"""Twenty strangers on the heavy pages of a long combat, and a GM at work: see docs/benchmarks.md."""

import argparse
import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from tests.benchmarks.server import timed
from tests.benchmarks.sites import Site, checkout
from tests.servers import PATIENCE, ROOT

FIGHTS = {"short": [(10, 5)], "long": [(10, 500)]}
PAGES = ["dice/", "export.json"] * 10
END = """
from combats.models import Combat
from combats.services import authors, ending
combat = Combat.objects.latest("pk")
ending.end(combat, authors.GM(combat.gm))
"""


def download(site, path):
    """Without gzip, which is the most that the server can be asked to send."""
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.status == 200
        while response.read(2**20):
            pass


def megabytes(site, name):
    return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())[1]) / 1024


def crowd(site, log, dashboard):
    """The seconds until the last stranger is served, and the dashboard's times meanwhile."""
    start, times = time.perf_counter(), []
    with ThreadPoolExecutor(len(PAGES)) as threads:
        strangers = [threads.submit(download, site, log + page) for page in PAGES]
        while not times or not all(one.done() for one in strangers):
            times.append(timed(site.read, dashboard))
    for one in strangers:
        one.result()
    return time.perf_counter() - start, times


def measure(site):
    with site.afresh() as fights:
        site.run("shell", "--command", END)
        dashboard, log = fights["short"][0]["gm"], fights["long"][0]["log"]
        idle = median(timed(site.read, dashboard) for _ in range(15))
        figures = {"memory before, MB": megabytes(site, "VmRSS"), "the dashboard when idle, ms": idle}
        for name in ("first crowd", "second crowd"):
            seconds, times = crowd(site, log, dashboard)
            figures |= {
                f"{name}: all served, s": seconds,
                f"{name}: the dashboard, × idle": median(times) / idle,
                f"{name}: the slowest dashboard, × idle": max(times) / idle,
            }
        return figures | {
            "memory after, MB": megabytes(site, "VmRSS"),
            "memory at its peak, MB": megabytes(site, "VmHWM"),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="5 by default")
    parser.add_argument("--commit", help="measure that commit instead of this checkout")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    with tempfile.TemporaryDirectory() as name:
        root = checkout(options.commit, Path(name) / "code") if options.commit else ROOT
        site = Site(options.commit, root, Path(name) / "measured", FIGHTS)
        runs = [measure(site) for _ in range(options.runs)]
    for label in runs[0]:
        values = [run[label] for run in runs]
        print(f"{label:44} {median(values):6.1f} (from {min(values):.1f} to {max(values):.1f})")


if __name__ == "__main__":
    main()
