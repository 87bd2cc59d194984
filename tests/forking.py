"""The `rpgcombat` command, forked from a process that has already imported the site.

A new Python spends a second on imports, and the tests run the command hundreds of times. A fork has its own
settings, data and memory, but Python's own variables, such as PYTHONIOENCODING, come too late for it.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait as wait_for

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connections

from rpgcombat import cli

SITE_VARIABLES = ("RPGCOMBAT_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
CAN_FORK = sys.platform == "linux"  # macOS's own libraries may crash in a fork


class Fork:
    """As much of `subprocess.Popen` as the tests use. `stdout` and `stderr` are files that have a name."""

    def __init__(self, args, rig, env, cwd, stdout, stderr):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.preloaded"])
        given = (list(map(os.fspath, args)), rig, env, cwd, stdout.name, stderr.name)
        self._process = context.Process(target=_run, args=given, daemon=True)
        self._process.start()
        self.args, self.pid = args, self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        # Not `poll`: the status can be read only once, and another thread may be waiting for it.
        with suppress(ProcessLookupError):
            if not wait_for([self._process.sentinel], 0):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(args, rig, env, cwd, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    sys.stdout.reconfigure(line_buffering=False, write_through=False)  # so that a missing flush shows
    sys.argv = ["manage.py", *args]
    if settings.configured:
        _read_settings_again()
    if rig:
        rig()
    cli.main()


def _read_settings_again():
    del sys.modules["rpgcombat.settings"]
    with suppress(ImproperlyConfigured):  # the command will meet it too, and explain it
        for name, value in vars(import_module("rpgcombat.settings")).items():
            if name.isupper():
                setattr(settings, name, value)
    del connections["default"]
    connections.settings = connections.configure_settings(settings.DATABASES)
