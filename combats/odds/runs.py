"""A simulation under way. It belongs to the one response that streams it, and ends with it."""

import asyncio
import json
import subprocess
import threading
from collections.abc import AsyncGenerator
from contextlib import suppress

from rpgcombat import children
from rpgcombat.rules import codec
from rpgcombat.rules.script import Script
from rpgcombat.rules.state import Plan

from .. import planning
from ..audiences.scene import Scene
from ..scripts import script_to_simulate
from . import worker
from .worker import Job, Progress

AT_ONCE = 2
_places = threading.BoundedSemaphore(AT_ONCE)


class BusyError(Exception):
    """This server process is running as many simulations as it may."""


def job_for(scene: Scene, script: Script | None = None) -> Job:
    intents = scene.intents
    plan = planning.plan_of(intents)
    declared = {key: intent.declared for key, intent in intents.items() if intent.declared}
    players = [key for key, intent in intents.items() if intent.seat.for_player]
    extras = {key: {one.extra: one.declared for one in intent.extras} for key, intent in intents.items()}
    return Job(
        scene.system.key,
        codec.dump(scene.state),
        Plan(declared, plan.stances, extras),
        players,
        script=codec.dump(script_to_simulate(scene.history, scene.state) if script is None else script),
    )


async def follow(job: Job) -> AsyncGenerator[Progress]:
    """Closing or cancelling this kills the worker. If the worker fails, no progress is `done`."""
    if not _places.acquire(blocking=False):
        raise BusyError
    try:
        process = _start()
        assert process.stdout
        try:
            await asyncio.to_thread(_hand_over, process, job)
            while (line := await asyncio.to_thread(process.stdout.readline)).endswith(b"\n"):
                yield codec.load(json.loads(line), Progress)
        finally:
            process.kill()
            threading.Thread(target=_bury, args=[process]).start()
    finally:
        _places.release()


def _start() -> subprocess.Popen[bytes]:
    return children.start(worker.__name__, stdout=subprocess.PIPE)


def _hand_over(process: subprocess.Popen[bytes], job: Job) -> None:
    assert process.stdin
    process.stdin.write(json.dumps(codec.dump(job)).encode() + b"\n")
    process.stdin.flush()


def _bury(process: subprocess.Popen[bytes]) -> None:
    """Closes the pipes and waits for the end, which may take a moment on a busy machine."""
    with suppress(OSError), process:
        pass
