"""The real server under a crowd and in long or large fights: see docs/benchmarks.md."""

import asyncio
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from websockets.asyncio.client import connect

from tests.hosting.visitors import GM, socket_of
from tests.servers import ROOT, ColdServer
from tests.services import free_port

REPEATS = 15
SHAPES = {"round 5": (10, 5), "round 500": (10, 500), "100 fighters": (100, 5)}


def make_fights(site, wanted):
    code = f"from tests.benchmarks.long_fights import make; make({wanted})"
    return json.loads(site.run("shell", "--verbosity", "0", "--command", code).stdout)


def resolve(gm, fight):
    """The dashboard's own request."""
    response = gm.ask(fight["gm"] + "resolve/", {"revision": fight["revision"]}, **{"HX-Request": "true"})
    assert response.status == 204, response.text
    fight["revision"] += 1


def read(gm, path):
    assert gm.ask(path).status == 200


def timed(work, *args):
    start = time.perf_counter()
    work(*args)
    return (time.perf_counter() - start) * 1000


def measure_growth(gm, fights):
    """Each repeat takes a fresh combat of each shape, so that its round is the one named."""
    times = {}
    for repeat in zip(*fights.values(), strict=True):
        for shape, fight in zip(fights, repeat, strict=True):
            for name, work, subject in (
                ("the log, first reader", read, fight["log"]),
                ("the log", read, fight["log"]),
                ("the dashboard, first time", read, fight["gm"]),
                ("the dashboard", read, fight["gm"]),
                ("resolving a round", resolve, fight),
            ):
                times.setdefault(name, {}).setdefault(shape, []).append(timed(work, gm, subject))
    for name, by_shape in times.items():
        base, long, large = (median(by_shape[shape]) for shape in SHAPES)
        print(
            f"{name:26} {base:6.1f} ms at round 5; "
            f"{long / base:.2f}× at round 500; {large / base:.1f}× with 100 fighters"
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
    for index in range(REPEATS):
        sockets, trigger = groups[index % len(groups)], triggers[index % len(groups)]
        await asyncio.sleep(0.2)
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


async def ours(site, gm, fights, viewers):
    async with AsyncExitStack() as stack:
        before = resident_kb(site)
        groups = [await crowd(stack, [socket_of(site, fight["log"])] * viewers) for fight in fights]
        await asyncio.gather(*(receive(socket) for group in groups for socket in group))
        elapsed, message = await to_the_last(groups, [lambda one=one: resolve(gm, one) for one in fights])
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


def measure_crowds(site, gm, fights, folder):
    for combats, viewers in ((1, 1000), (1, 100), (100, 10)):
        site.stop()
        site.start()  # memory is measured in a process that has not yet seen a crowd
        asyncio.run(ours(site, gm, fights[:1], 1))
        elapsed, message, kb = asyncio.run(ours(site, gm, fights[:combats], viewers))
        yardstick = asyncio.run(bare(gm, message, viewers, folder))
        print(
            f"{combats:3} × {viewers:4} viewers: {elapsed:6.1f} ms to the last, "
            f"{elapsed / yardstick:.1f}× the bare {yardstick:.1f} ms ({len(message) / 1000:.0f} KB a push); "
            f"{kb:.0f} KB of memory a viewer"
        )


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    with tempfile.TemporaryDirectory() as folder:
        site = ColdServer(Path(folder) / "site")
        gm = GM(site)
        fights = {name: [make_fights(site, [shape])[0] for _ in range(5)] for name, shape in SHAPES.items()}
        watched = make_fights(site, [SHAPES["round 5"]] * 100)
        with site:
            gm.sign_in()
            for page in ("gm", "log"):
                read(gm, watched[0][page])  # loads the templates
            measure_growth(gm, fights)
            measure_crowds(site, gm, watched, Path(folder))


if __name__ == "__main__":
    main()
