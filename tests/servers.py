"""The real `rpgcombat serve`, in its own process, on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from django.conf import settings

ROOT = Path(__file__).resolve().parent.parent
RPGCOMBAT = [sys.executable, str(ROOT / "manage.py")]
PATIENCE = 90  # seconds; only a failing test waits so long


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@cache
def _migrated_folder():
    """Copying a database is much quicker than migrating one."""
    server = Server(settings.DATA_DIR / "migrated", migrated=False)
    server.run("migrate")
    return server.data


class Server:
    """`with Server(folder) as server:` starts and stops it. After `stop()`, `start()` keeps port and data."""

    def __init__(self, data, env=None, migrated=True):
        self.data = Path(data)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._log = self.data.with_name(self.data.name + ".log")
        ours = ("RPGCOMBAT_", "DJANGO_", "PYTHONUNBUFFERED")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"RPGCOMBAT_DATA": str(self.data), **(env or {})}
        if migrated:
            shutil.copytree(_migrated_folder(), self.data, dirs_exist_ok=True)

    @property
    def output(self):
        """All that it has printed since it last started, errors included."""
        return self._log.read_text()

    @property
    def first_account_url(self):
        return re.search(r"http\S+/link/\S+", self.output)[0]

    def start(self, command=(*RPGCOMBAT, "serve")):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port)], env=self.env, cwd=ROOT, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in self.output:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(signal.SIGKILL)
                raise AssertionError(f"The server did not start:\n{self.output}")
            time.sleep(0.02)
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def run(self, *args, check=True):
        """Another `rpgcombat` command, on the same data. Returns the `CompletedProcess`, in text."""
        done = subprocess.run(
            [*RPGCOMBAT, *args], env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert not (check and done.returncode), done.stderr
        return done

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
