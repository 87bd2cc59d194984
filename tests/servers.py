"""The real `rpgcombat serve`, in its own process, on loopback."""

import copy
import hashlib
import json
import os
import pickle
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from tests.forking import CAN_FORK, SITE_VARIABLES, Fork
from tests.services import PATIENCE, free_port, new_database

ROOT = Path(__file__).resolve().parent.parent
RPGCOMBAT = [sys.executable, str(ROOT / "manage.py")]


@cache
def original_site(postgresql, demo):
    """A copy is much quicker than migrating, or adding the samples. One worker makes it for all."""
    name = "original-" + hashlib.sha256(f"{postgresql} {demo}".encode()).hexdigest()[:8]
    made = settings.RUN_FOLDER / f"{name}.pickle"
    with FileLock(made.with_suffix(".lock")):
        if not made.exists():
            folder = made.with_name(f"{name}-{secrets.token_hex(4)}")
            server = Server(folder, migrated=demo, postgresql=postgresql)
            if demo:
                server.demo = server.add_demo()
            else:
                server.run("migrate")
            made.write_bytes(pickle.dumps(server))
        return pickle.loads(made.read_bytes())


class Server:
    """`with Server(folder) as server:` starts and stops it. After `stop()`, `start()` keeps port and data.

    `postgresql` is the address of a server on which to make its database, or "" for SQLite. Without it, the
    site uses SQLite, or PostgreSQL and Redis under `tests.on_postgresql`.

    With `demo`, it holds the samples, and `server.demo` is what `rpgcombat demo --json` printed.
    """

    forks = CAN_FORK

    def __init__(self, data, env=None, migrated=True, postgresql=None, demo=False):
        self.data = Path(data)
        self.port = free_port()
        self.process = None
        self.workers = [self]
        self._log = self.data.with_name(self.data.name + ".log")
        ours = (*SITE_VARIABLES, "PYTHONUNBUFFERED")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        if self.env.pop("PYTHONDONTWRITEBYTECODE", ""):  # or each command would compile the site again
            self.env["PYTHONPYCACHEPREFIX"] = str(settings.DATA_DIR / "bytecode")
        if postgresql is None:
            postgresql = os.environ.get("TEST_DATABASE_URL", "")
            self.env["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
        original = original_site(postgresql, demo) if migrated else None
        self.demo = original and original.demo
        if postgresql:
            self.env["DATABASE_URL"] = new_database(postgresql, original and original.env["DATABASE_URL"])
        self.env |= {"RPGCOMBAT_DATA": str(self.data), "RPGCOMBAT_DAILY_BACKUPS": "0", **(env or {})}
        if original:
            shutil.copytree(original.data, self.data, dirs_exist_ok=True)

    def twin(self):
        """Another worker of the same site."""
        other = copy.copy(self)
        other.port, other.process, other.env = free_port(), None, dict(self.env)
        other._log = self._log.with_suffix(f".{other.port}.log")
        self.workers.append(other)
        return other

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        """All that it has printed since it last started, errors included."""
        return self._log.read_text()

    @property
    def first_account_url(self):
        return re.search(r"http\S+/link/\S+", self.output)[0]

    def start(self, command=None, rig=None):
        """`rig` is a function of `tests.rigged`, which changes one thing in the server's process."""
        port = ["--port", str(self.port)]
        with self._log.open("w") as log:
            how = {"env": self.env, "cwd": ROOT, "stdout": log, "stderr": log}
            if command:
                self.process = subprocess.Popen([*command, *port], **how)
            else:
                self.process = self._launch(["serve", *port], rig, **how)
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

    def run(self, *args, check=True, rig=None):
        """Another `rpgcombat` command, on the same data. Returns the `CompletedProcess`, in text."""
        with tempfile.NamedTemporaryFile("w+") as out, tempfile.NamedTemporaryFile("w+") as errors:
            process = self._launch(args, rig, env=self.env, cwd=Path.cwd(), stdout=out, stderr=errors)
            try:
                status = process.wait(PATIENCE)
            finally:
                process.kill()
            out.seek(0)
            errors.seek(0)
            done = subprocess.CompletedProcess(args, status, out.read(), errors.read())
        assert not (check and done.returncode), done.stderr
        return done

    def _launch(self, args, rig=None, **how):
        if self.forks:
            return Fork(args, rig, **how)
        program = [sys.executable, "-m", rig.__module__, rig.__name__] if rig else RPGCOMBAT
        return subprocess.Popen([*program, *args], **how)

    def add_demo(self):
        return json.loads(self.run("demo", "--json").stdout)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()


class ColdServer(Server):
    """Starts a new Python each time: to test how the command starts and ends, or to measure it."""

    forks = False
