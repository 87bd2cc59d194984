"""When the site backs itself up, what it keeps, and what staff are told."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zipfile import BadZipFile

import pytest
from asgiref.sync import async_to_sync
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from rpgcombat.backups import archive, automatic, daily, drafts, schedule, worker
from tests.combats.table import text_of

committing = pytest.mark.django_db(transaction=True)
PAGE = "/settings/backups/"


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.DAILY_BACKUPS = tmp_path, 2
    monkeypatch.setattr(schedule, "_failure", None)


@pytest.fixture
def at(monkeypatch):
    """`at(10, 12)` makes it noon in UTC on 10 January."""

    def move(day, hour, minute=0):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2024, 1, day, hour, minute, tzinfo=UTC))

    move(10, 12)
    return move


def plant(*days):
    for day in days:
        automatic.path_for(f"daily-202401{day:02}-030000.zip").write_text("An earlier one")


def days_kept():
    return [one.made_at.day for one in daily.kept()]


def test_it_is_due_from_four_in_the_forums_morning_however_long_the_site_was_down(db, at):
    assert daily.is_due()
    plant(10, 31)  # the second was made under a wrong clock
    for moment, is_due in [((10, 12), False), ((11, 2, 59), False), ((11, 3), True), ((20, 1), True)]:
        at(*moment)
        assert daily.is_due() is is_due


@committing
def test_of_two_workers_one_makes_it_and_only_older_daily_ones_go(at, monkeypatch):
    def work(_):
        with closing(connection):
            daily.make_if_due()

    written, write = [], archive.write
    monkeypatch.setattr(archive, "write", lambda file, **how: (written.append(file), write(file, **how)))
    plant(8, 9, 31)
    others = [automatic.path_for(name) for name in ("before-restore-1.zip", "daily-keep-me.zip")]
    for other in others:
        other.touch()
    with ThreadPoolExecutor() as workers:
        list(workers.map(work, range(2)))
    assert (len(written), days_kept()) == (1, [10, 9])
    assert archive.is_backup(written[0])
    assert all(other.exists() for other in others)


@committing
def test_one_that_would_fill_the_disk_or_cannot_be_read_back_evicts_nothing(at, monkeypatch):
    def damaged(zipped):
        raise BadZipFile

    plant(7, 8, 9)
    before = sorted(automatic.folder().iterdir())[1:]  # the third is one too many anyway
    usage = shutil.disk_usage(".")._replace(total=10**12, free=daily.SPARE + 100)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: usage)
        with pytest.raises(OSError, match="No space left"):
            daily.make_if_due()
    monkeypatch.setattr(archive, "Backup", damaged)
    with pytest.raises(CommandError, match="is damaged"):
        daily.make_if_due()
    assert sorted(automatic.folder().iterdir()) == before


@committing
def test_a_link_to_a_disk_that_is_not_mounted_is_explained(tmp_path):
    automatic.folder().symlink_to(tmp_path / "unplugged")
    with pytest.raises(OSError, match="its disk may not be mounted"):
        daily.make_if_due()


def test_a_draft_is_cleared_away_only_once_nobody_writes_it(tmp_path):
    killed, starting, killed_at_once = (tmp_path / f".{name}{drafts.SUFFIX}" for name in "abc")
    killed.write_text("Half")
    starting.touch()
    killed_at_once.touch()
    os.utime(killed_at_once, (0, 0))
    with drafts.becoming(tmp_path / "forum.zip") as stream:
        stream.write(b"Whole")
        stream.flush()
        drafts.clear_away(tmp_path)
    assert sorted(tmp_path.iterdir()) == [starting, tmp_path / "forum.zip"]
    assert (tmp_path / "forum.zip").read_text() == "Whole"


@committing
def test_a_failure_is_shown_to_staff_and_tried_again_each_hour(at, visit, staff, gm, monkeypatch, caplog):
    async def back_up():
        tries.append(timezone.now())
        return "disk full"

    tries = []
    monkeypatch.setattr(schedule, "_back_up", back_up)
    plant(9)
    for hour, minute in [(3, 0), (3, 59), (4, 0)]:
        at(10, hour, minute)
        async_to_sync(schedule.check)()
    assert (tries[1] - tries[0], len(tries), len(caplog.records)) == (timedelta(hours=1), 2, 2)
    warning = "failed on 10 January at 05:00. The server's disk has too little room"
    assert [warning in text_of(visit(staff).get(path)) for path in ("/", PAGE)] == [True, True]
    assert "backup" not in text_of(visit(gm).get("/"))

    at(10, 6)
    automatic.path_for(timezone.now().strftime(daily.NAME)).touch()  # by another worker
    assert "failed" not in text_of(visit(staff).get(PAGE))

    at(5, 12)  # the clock was ahead, and has been set right
    async_to_sync(schedule.check)()
    assert len(tries) == 3


def test_a_failure_is_named_by_its_last_line_unless_it_was_killed():
    def reason(script):
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        return schedule._reason_at_the_end(subprocess.Popen(["sh", "-c", f"echo hm >&2; {script}"], **pipes))

    assert (reason("exit 0"), reason("echo disk full >&2; exit 1")) == ("", "disk full")
    assert "killed by signal 9" in reason("kill -9 $$")


def test_its_process_does_not_outlive_a_server_that_is_killed():
    """The backup is replaced by a wait, and the pipe is closed as a server's death would close it."""
    wait = "lambda: (print(flush=True), time.sleep(60))"
    script = f"import time, {worker.__name__} as w; w.django.setup = {wait}; w.main()"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as process:
        process.stdout.readline()  # earlier, its signal could interrupt `threading` itself
        assert (process.communicate()[1], process.returncode) == ("stopped\n", 1)


def test_staff_see_the_last_one_and_whether_it_is_old(at, visit, staff, gm, settings):
    browser = visit(staff)
    assert [visit(one).get(PAGE).status_code for one in (gm, None)] == [403, 302]
    assert f'href="{PAGE}"' in browser.get("/").text
    assert "There is no backup yet" in text_of(browser.get(PAGE))
    plant(9, 10)
    page = text_of(browser.get(PAGE))
    assert "Last backup: 10 January 2024 at 04:00" in page
    assert f"rpgcombat restore --replace {daily.kept()[0].file}" in page
    assert "Tell whoever" not in page
    at(11, 10)
    assert "No backup has been made since 10 January 2024" in text_of(browser.get("/"))

    settings.DAILY_BACKUPS = 0
    async_to_sync(schedule.check)()
    assert days_kept() == [10, 9]
    assert "turned off" in text_of(browser.get(PAGE))
    assert "No backup" not in text_of(browser.get("/"))
