"""The server's child processes. They do long work, for which a thread would take Python's time from pages."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

NICENESS = 10
"""A tenth of a busy core. The lowest priority gets a seventieth, and keeps its locks that much longer."""


def start(
    module: str, *arguments: object, stdout: int | None = None, stderr: int | None = None
) -> subprocess.Popen[bytes]:
    """Not one of asyncio's subprocesses, which Daphne's event loop lacks on Windows."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=stderr,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # a checkout may not be installed
        process_group=0,  # Ctrl-C is for the server
    )


def give_way() -> None:
    """In the child: lets pages come first."""
    with suppress(AttributeError, OSError):  # Windows has no priorities of this kind
        os.nice(NICENESS)


def end_with_the_server(end: Callable[[], object] = lambda: os._exit(1)) -> None:
    """In the child, once it has read its input. The server's end of that pipe closes even if it is killed."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        end()

    threading.Thread(target=watch, daemon=True).start()
