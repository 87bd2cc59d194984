"""A PostgreSQL and a Redis of the tests' own: on loopback, on a free port, in a temporary folder."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import psycopg
import redis
from psycopg.errors import ObjectInUse

PATIENCE = 90  # seconds; only a failing test waits so long


class NotInstalledError(Exception):
    pass


_reserved = deque()


def free_port():
    """The latest stay reserved, so that no other test gets one whose server is starting or restarting.

    On Linux, a socket that does not listen keeps its port from all but those who ask for that very port.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    _reserved.append(holder)
    if len(_reserved) > (50 if sys.platform == "linux" else 0):
        _reserved.popleft().close()
    return port


def program(name, package):
    """Debian keeps PostgreSQL's server off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := shutil.which(name) or (debian and debian[-1]):
        return str(found)
    raise NotInstalledError(f"install {package}")


class Service:
    """`with` starts and removes it. After `stop()`, `start()` keeps its port and its data."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()
        self.password = secrets.token_hex(8)
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="rpgcombat-service-"))
        try:
            self.prepare()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        self.start()

    def start(self):
        log = self.folder / "log"
        with log.open("a") as stream:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=stream, stderr=stream
            )
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(psycopg.OperationalError, redis.ConnectionError), self.connect() as connection:
                return self.ping(connection)
            assert self.process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def stop(self, how=None):
        self.thaw()
        self.process.send_signal(how or self.stop_signal)
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def freeze(self):
        """Connections are still accepted, but nothing answers."""
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Redis(Service):
    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}"

    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        return [program("redis-server", "Redis"), *options, "--save", ""]

    def connect(self):
        return redis.Redis.from_url(self.url)

    def ping(self, connection):
        connection.ping()


class PostgreSQL(Service):
    stop_signal = signal.SIGINT  # SIGTERM would wait for its clients to leave
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root

    @property
    def url(self):
        """For a role that, like a site's, is no superuser."""
        return f"postgresql://site:{self.password}@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = ["--username=admin", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        subprocess.run(
            [program("initdb", "PostgreSQL"), *options, "--encoding=UTF8", "--locale=C.UTF-8", "data"],
            cwd=self.folder,
            user=self.user,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        self.start()
        with self.connect() as connection:
            connection.execute(f"CREATE ROLE site LOGIN CREATEDB PASSWORD '{self.password}'")

    def command(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        # These guard against a power cut, or feed a replica. A commit still outlives a crash of PostgreSQL.
        spared = ["--fsync=off", "--full_page_writes=off", "--wal_level=minimal", "--max_wal_senders=0"]
        return [program("postgres", "PostgreSQL"), "-D", "data", *options, *spared]

    def connect(self):
        return psycopg.connect(self.url, user="admin", autocommit=True)

    def ping(self, connection):
        connection.execute("SELECT 1")


def new_database(url, copy_of=None):
    """The address of a new database, on the same server as `url`."""
    name = f"site_{secrets.token_hex(6)}"
    template = copy_of.rpartition("/")[2] if copy_of else "template0"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return f"{url.rpartition('/')[0]}/{name}"


def drop_database(url):
    """Or autovacuum would start a process for it every minute, until the end of the run."""
    server, _, name = url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection, suppress(ObjectInUse):
        connection.execute(f"DROP DATABASE {name}")
