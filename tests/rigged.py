"""`python -m tests.rigged RIG ARGS…` is the `rpgcombat` command, with one thing changed."""

import os
import resource
import signal
import sys
import time
from datetime import timedelta
from functools import partial
from itertools import count
from unittest.mock import patch

import django
from django.conf import settings
from django.core.signals import request_finished
from django.db.models.signals import post_save

from rpgcombat.cli import main

FATAL_WORDS = "Le plafond s'effondre."
PAUSED = "paused"
STREAM, FLOOD, SWEPT = "/stream/", "/flood/", "swept"


def already_migrated():
    """For a new copy of a site that was just checked and migrated. Doing it again is most of a start."""
    from rpgcombat.management.commands import serve

    serve.Command.requires_system_checks = []
    serve.call_command = lambda *args, **options: None


def for_a_browser():
    """Each page would ask again whether its twenty static files have changed. None does during a test."""
    from rpgcombat.compression import StaticFiles

    def keep(self, headers, *file):
        add_cache_headers(self, headers, *file)
        headers["Cache-Control"] = "max-age=3600"

    already_migrated()
    add_cache_headers, StaticFiles.add_cache_headers = StaticFiles.add_cache_headers, keep


def short_simulations():
    """Their process has a low priority, so on a busy machine a whole one can reach its time limit."""
    from combats.odds import runs

    for_a_browser()
    runs.Job = partial(runs.Job, fights=30)


def no_database_check():
    """A page that is updated all the same was told by an announcement."""
    from combats.live import feed

    feed.CHECK_SECONDS = feed.HEARTBEAT_SECONDS = 3600


def patient_courier():
    """A host that hangs keeps its message, however long the test takes."""
    from combats.notices import calling, delivery

    calling.TIMEOUT_SECONDS, delivery.LEASE = 3600, timedelta(hours=2)


def pauses_before_combats_and_steps():
    """Each time, a backup makes the file `PAUSED` in the data folder, and goes on once it is deleted."""
    from rpgcombat.backups import tables

    def pause_then_read(table, columns):
        if table in ("combats_combat", "combats_step"):
            (paused := settings.DATA_DIR / PAUSED).touch()
            while paused.exists():
                time.sleep(0.02)
        return read(table, columns)

    read, tables.read = tables.read, pause_then_read


def death_between_two_writes():
    """The step is written, and the combat does not point at it yet."""

    def die(instance, **details):
        if FATAL_WORDS in str(instance.events):
            os.kill(os.getpid(), signal.SIGKILL)

    post_save.connect(die, "combats.Step", weak=False)


def eager_clock():
    """Two such workers reach for the same deadlines."""
    settings.CLOCK_SECONDS = 0.01


def death_in_the_third_round_played():
    """Its step is written, and not committed."""
    played = count(1)

    def die(instance, **details):
        if instance.kind == "round" and next(played) == 3:
            os.kill(os.getpid(), signal.SIGKILL)

    eager_clock()
    post_save.connect(die, "combats.Step", weak=False)


def impatient_daphne():
    """It cancels a request as soon as its visitor has left, and again fifty times a second.

    Each time, it prints `SWEPT`. `STREAM` is an answer that reads the steps while it is being sent.
    """
    from django.http import StreamingHttpResponse
    from django.urls import path

    from combats.models import Step
    from rpgcombat import server, urls
    from rpgcombat.management.commands import serve
    from rpgcombat.server.running import SiteServer

    def sweep(self):
        self.application_close_timeout = 0
        with patch.object(server.reactor, "callLater"):
            check(self)
        print(SWEPT, flush=True)
        server.reactor.callLater(0.02, sweep, self)

    async def count_steps():
        yield str(await Step.objects.acount())

    already_migrated()
    serve.background = None  # the clock would wait for the steps too, or close what a shared thread had kept
    check, SiteServer.application_checker = SiteServer.application_checker, sweep
    urls.urlpatterns.append(path(STREAM[1:], lambda request: StreamingHttpResponse(count_steps())))


def slow_exports_and_a_flood():
    """An export prints a line, then waits while the file `PAUSED` exists. `FLOOD` streams 200 MB."""
    from django.http import StreamingHttpResponse
    from django.urls import path

    from combats.records import download
    from rpgcombat import urls
    from rpgcombat.community import heavy_work
    from rpgcombat.server import sending

    def pause_then_write(scene):
        print("exporting", flush=True)
        while (settings.DATA_DIR / PAUSED).exists():
            print(f"{heavy_work._same_work.waiting} waiting.", flush=True)
            time.sleep(0.02)
        return write(scene)

    async def flood():
        for _ in range(200):
            print("megabyte", flush=True)
            yield bytes(2**20)

    already_migrated()
    write, download._write, sending.STALL_SECONDS = download._write, pause_then_write, 0.1
    urls.urlpatterns.append(path(FLOOD[1:], lambda request: StreamingHttpResponse(flood())))
    request_finished.connect(lambda **details: print("finished", flush=True), weak=False)


def full_disk():
    """No file may grow past 20 KB: enough for the server's output, and too little for SQLite's index."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))


def eager_backups():
    from rpgcombat.backups import schedule
    from tests.hosting import hasty_backup

    already_migrated()
    schedule.CHECK_SECONDS, schedule.worker = 0.05, hasty_backup


def few_open_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "rpgcombat.settings"
    django.setup()
    globals()[sys.argv.pop(1)]()
    main()
