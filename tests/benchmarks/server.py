"""The real server under a crowd and in long or large fights: see docs/benchmarks.md."""

import argparse
import asyncio
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median

from websockets.asyncio.client import connect

from tests.benchmarks.sites import Site, checkout
from tests.hosting.visitors import Viewer, socket_of
from tests.servers import ROOT
from tests.services import free_port

ROUNDS = 15
PAUSE_SECONDS = 0.1
SHAPES = {"round 5": (10, 5), "round 500": (10, 500), "100 fighters": (100, 5)}
CROWDS = ((1, 1000), (1, 100), (100, 10))
"""Combats, and viewers of each."""
TO_THE_LAST = "ms to the last viewer"


def timed(work, *args):
    start = time.perf_counter()
    work(*args)
    return (time.perf_counter() - start) * 1000


def measure_growth(site):
    """Each repeat takes a fresh combat of each shape, so that its round is the one named."""
    times = defaultdict(lambda: defaultdict(list))
    with site.afresh() as fights:
        for page in ("gm", "log"):
            site.read(fights["watched"][0][page])  # loads the templates
        for repeat in zip(*(fights[shape] for shape in SHAPES), strict=True):
            for shape, fight in zip(SHAPES, repeat, strict=True):
                for name, work, subject in (
                    ("the log, first reader", site.read, fight["log"]),
                    ("the log", site.read, fight["log"]),
                    ("the dashboard, first time", site.read, fight["gm"]),
                    ("the dashboard", site.read, fight["gm"]),
                    ("resolving a round", site.resolve, fight),
                ):
                    times[name][shape].append(timed(work, subject))
    for name, by_shape in times.items():
        base, long, large = (median(by_shape[shape]) for shape in SHAPES)
        yield (
            name,
            {"ms at round 5": base, "× at round 500": long / base, "× with 100 fighters": large / base},
        )


async def crowd(stack, addresses):
    """Sockets, opened a hundred at a time."""
    sockets = []
    for start in range(0, len(addresses), 100):
        opening = (
            stack.enter_async_context(connect(**one, compression=None))
            for one in addresses[start : start + 100]
        )
        sockets += await asyncio.gather(*opening)
    return sockets


async def to_the_last(groups, triggers):
    """The median time from a request to the last of its group's viewers, and the last message."""
    times = []
    for index in range(ROUNDS):
        sockets, trigger = groups[index % len(groups)], triggers[index % len(groups)]
        await asyncio.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        sent = asyncio.get_running_loop().run_in_executor(None, trigger)
        for socket in sockets:
            message = await receive(socket)
        times.append((time.perf_counter() - start) * 1000)
        await sent
    return median(times), message


async def receive(socket):
    while len(message := await socket.recv(decode=False)) < 100:  # a sign of life
        pass
    return message


def resident_kb(site):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())[1])


async def ours(site, fights, viewers):
    async with AsyncExitStack() as stack:
        before = resident_kb(site)
        groups = [await crowd(stack, [socket_of(site, fight["log"])] * viewers) for fight in fights]
        await asyncio.gather(*(receive(socket) for group in groups for socket in group))
        elapsed, message = await to_the_last(groups, [partial(site.resolve, one) for one in fights])
        return elapsed, message, (resident_kb(site) - before) / (viewers * len(fights))


async def bare(gm, message, viewers, folder):
    file, port = folder / "message.json", free_port()
    file.write_bytes(message)
    command = [sys.executable, "-m", "tests.benchmarks.broadcaster", str(port), str(file)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            async with AsyncExitStack() as stack:
                sockets = await crowd(stack, [{"uri": f"ws://127.0.0.1:{port}/", "proxy": None}] * viewers)
                at = type("Bare", (), {"port": port})
                return (await to_the_last([sockets], [lambda: gm.ask("/send", at=at)]))[0]
        finally:
            process.terminate()


def warm_up(site, fight):
    with Viewer(site, fight["log"]) as viewer:
        for _ in range(ROUNDS):
            site.resolve(fight)
            assert viewer.sees('"parts"')


def measure_crowd(site, combats, viewers):
    with site.afresh() as fights:  # memory is measured in a process that has not yet seen a crowd
        warm_up(site, fights["watched"][0])
        elapsed, message, kb = asyncio.run(ours(site, fights["watched"][:combats], viewers))
    yardstick = asyncio.run(bare(site.gm, message, viewers, site.data))
    return {
        TO_THE_LAST: elapsed,
        "ms for a bare broadcast": yardstick,
        "× the bare broadcast": elapsed / yardstick,
        "KB a push": len(message) / 1000,
        "KB of memory a viewer": kb,
    }


def measure(site, other, run):
    """Gives titles, each with its figures. The two sites take turns at going first."""
    yield from measure_growth(site)
    for combats, viewers in CROWDS:
        sites = [site, other][:: -1 if run % 2 else 1] if other else [site]
        found = {one: measure_crowd(one, combats, viewers) for one in sites}
        if other:
            found[site][f"× the time of {other.name}"] = found[site][TO_THE_LAST] / found[other][TO_THE_LAST]
        for one, figures in found.items():
            yield f"{combats} × {viewers} viewers, {one.name}", figures


def report(site, other, runs):
    results = defaultdict(lambda: defaultdict(list))
    for run in range(runs):
        print(f"Run {run + 1} of {runs}", file=sys.stderr)
        for title, figures in measure(site, other, run):
            for unit, figure in figures.items():
                results[title][unit].append(figure)
    print(f"The median of {runs} runs, and their range:")
    for title, by_unit in results.items():
        print(title)
        for unit, figures in by_unit.items():
            print(f"  {median(figures):7.2f} {unit} (from {min(figures):.2f} to {max(figures):.2f})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="5 by default")
    parser.add_argument("--beside", metavar="COMMIT", help="also put that commit under the same crowds")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    watched = {"watched": [SHAPES["round 5"]] * max(combats for combats, _ in CROWDS)}
    with tempfile.TemporaryDirectory() as name:
        folder, other = Path(name), None
        if options.beside:
            other = Site(options.beside, checkout(options.beside, folder / "code"), folder / "other", watched)
        growing = {title: [shape] * 5 for title, shape in SHAPES.items()}
        report(Site("this checkout", ROOT, folder / "ours", watched | growing), other, options.runs)


if __name__ == "__main__":
    main()
