"""A busy database, and a full or read-only disk, as a visitor meets them."""

import errno
import logging
import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from io import BytesIO

import pytest
from django.contrib import messages
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, connections
from django.test import Client
from PIL import Image
from psycopg_pool import PoolTimeout

from characters.models import Character
from combats.models.links import PlayerLink
from rpgcombat import logs
from rpgcombat.community import pictures
from rpgcombat.community.models import Forum, Link
from rpgcombat.sqlite.base import DatabaseWrapper
from rpgcombat.write_failures import LASTING, Cause, cause_of, disk_trouble
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on

committing = pytest.mark.django_db(transaction=True)
NOTE = 'Pour <b>"Zoé"</b> & sa sœur, qui arrivent demain'


@contextmanager
def setting(sqlite, postgresql):
    """On this thread's connection, which is the test client's too."""
    with connection.cursor() as cursor:
        cursor.execute(sqlite if connection.vendor == "sqlite" else postgresql)
    try:
        yield
    finally:
        connection.close()
        if connection.vendor != "sqlite":
            connection.close_pool()


@contextmanager
def busy():
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("DELETE FROM community_link" if other.vendor == "sqlite" else "LOCK community_link")
        with setting("PRAGMA busy_timeout = 1", "SET lock_timeout = 1"):
            yield
            cursor.execute("ROLLBACK")


def read_only():
    return setting("PRAGMA query_only = 1", "SET default_transaction_read_only = on")


@contextmanager
def full():
    """At the last statement of a request, once its view has done its work."""

    def overflow(execute, sql, params, *args):
        if not sql.startswith('UPDATE "community_answeredrequest"'):
            return execute(sql, params, *args)
        if connection.vendor == "sqlite":
            return execute(sql, ["x" * 20_000_000, *params[1:]], *args)
        return execute("DO $$ BEGIN RAISE disk_full; END $$", None, *args)

    with setting("PRAGMA max_page_count = 1", "SELECT 1"), connection.execute_wrapper(overflow):
        yield


def fails_with(number):
    def fail(*args, **options):
        raise OSError(number, "The disk refuses")

    return fail


@pytest.fixture
def browser(visit, staff):
    browser = visit(staff)
    browser.raise_request_exception = False
    browser.handler.enforce_csrf_checks = True
    return browser


@committing
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (busy, "The site is busy. Nothing was saved. Try again in a moment."),
        (full, "The server's disk is full. Nothing was saved."),
        (read_only, "The server's disk is read-only. Nothing was saved."),
    ],
)
def test_a_form_says_why_it_failed_and_its_retry_counts_once(browser, fault, words, caplog):
    fields = values_on(browser.get("/members/")) | {"role": "gm", "note": NOTE}
    with fault():
        page = browser.post("/members/", fields)
    assert (page.status_code, words in text_of(page), NOTE in text_of(page)) == (503, True, True)
    assert "no-store" in page["Cache-Control"]
    assert not Link.objects.exists()
    assert [record.exc_info for record in caplog.records] == [None]

    retry = values_on(page)
    assert [browser.post("/members/", retry).status_code for _ in range(2)] == [200, 200]
    assert Link.objects.get().note == NOTE


@committing
def test_on_a_read_only_database_pages_are_read_and_writes_explained(browser, staff):
    sheet = Character.objects.create(name="Aude", system="paliers", owner=staff)
    Character.paliers.related.related_model.objects.create(character=sheet)
    french = Client(raise_request_exception=False)
    with read_only():
        assert "cannot make this link" in text_of(browser.get(sheet.get_absolute_url()))
        health = browser.get("/health/")
        signing_in = french.post("/sign-in/", {"username": "Staff", "password": "un secret de plus"})
        fields = values_on(browser.get("/settings/"))
        in_the_admin = browser.post("/admin/auth/group/add/", fields)
    assert connection.vendor == "sqlite" or (health.status_code, health.text) == (503, "disk read-only\n")
    assert "lecture seule. Rien n’a été enregistré." in text_of(signing_in)
    assert ("rechargez cette page" in signing_in.text, "un secret" in signing_in.text) == (True, False)
    assert "Nothing was saved" in text_of(in_the_admin)
    assert not PlayerLink.objects.exists()
    assert browser.get("/health/").text == "ok\n"


def test_a_picture_that_does_not_fit_is_explained_and_leaves_no_file(
    browser, monkeypatch, settings, tmp_path
):
    def half(self, *args):
        yield b"RIFF"
        fails_with(errno.ENOSPC)()

    settings.MEDIA_ROOT = tmp_path
    Image.new("RGB", (40, 40)).save(picture := BytesIO(), "PNG")
    fields = values_on(browser.get("/settings/look/"))
    monkeypatch.setattr(ContentFile, "chunks", half)
    logo = SimpleUploadedFile("logo.png", picture.getvalue())
    page = text_of(browser.post("/settings/look/", fields | {"logo": logo}))
    assert ("disk is full. Nothing was saved." in page, "reload this page" in page) == (True, True)
    assert (pictures.storage.listdir("look"), Forum.current().logo) == (([], []), "")


def test_no_later_page_says_that_it_was_saved(browser, monkeypatch):
    def say_then_fail(request, text):
        messages.info(request, text)
        raise PoolTimeout

    monkeypatch.setattr(messages, "success", say_then_fail)
    assert browser.post("/settings/", values_on(browser.get("/settings/"))).status_code == 503
    assert "have been saved" not in text_of(browser.get("/settings/"))


def test_the_page_needs_no_database_and_repeats_nothing_from_another_site(visit, monkeypatch):
    def wait_in_vain():
        raise PoolTimeout

    monkeypatch.setattr(Forum, "current", wait_in_vain)
    (stranger := visit()).raise_request_exception = False
    assert "The site is busy. Try again in a moment." in text_of(stranger.get("/sign-in/"))
    forged = stranger.post("/members/", {"note": NOTE}, headers={"Sec-Fetch-Site": "cross-site"})
    assert (forged.status_code, "Zoé" in forged.text) == (503, False)


def test_an_error_that_a_full_disk_led_to_has_that_cause_and_a_bug_has_none():
    rollback = sqlite3.OperationalError("no such savepoint")
    assert cause_of(rollback) is cause_of(FileNotFoundError(errno.ENOENT, "")) is cause_of(KeyError()) is None
    rollback.__context__ = OSError(errno.EDQUOT, "Quota exceeded")
    assert cause_of(rollback) is Cause.FULL


@pytest.mark.parametrize(("number", "said"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_health_follows_the_disk(db, client, monkeypatch, number, said):
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "TemporaryFile", fails_with(number))
        answer = client.get("/health/")
    assert (answer.status_code, answer.text) == (503, f"disk {said}\n")
    assert client.get("/health/").status_code == 200


@pytest.mark.parametrize(("number", "cause"), [(errno.EACCES, Cause.READ_ONLY), (errno.EMFILE, None)])
def test_a_server_that_has_too_many_files_open_does_not_blame_its_disk(monkeypatch, number, cause):
    monkeypatch.setattr(tempfile, "TemporaryFile", fails_with(number))
    assert disk_trouble() is cause


def test_a_lasting_fault_is_logged_once_in_ten_minutes(monkeypatch):
    def is_written(second, line, **extra):
        monkeypatch.setattr(logs, "monotonic", lambda: second)
        return not_again.filter(logging.makeLogRecord({"msg": line, **extra}))

    not_again = logs.NotAgain()
    assert [is_written(at, "full", **LASTING) for at in (0, 5, 599, 600, 605)] == [1, 0, 0, 1, 0]
    assert [is_written(605, "busy", status_code=503) for _ in range(2)] == [True, False]
    assert [is_written(605, "a bug") for _ in range(2)] == [True, True]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("left", [[], ["-wal"], ["-wal", "-shm"]])
def test_whatever_files_a_stop_has_left_every_commit_is_read(db, tmp_path, monkeypatch, left):
    def refuse_to_write(self, params, *pragmas):
        if "mode=ro" not in str(params["database"]):
            raise sqlite3.OperationalError from OSError(errno.EROFS, "Read-only file system")
        return really_open(self, params, *pragmas)

    file = tmp_path / "où ? #1.sqlite3"
    with closing(sqlite3.connect(tmp_path / "live")) as live:
        live.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t(a); INSERT INTO t VALUES (7)")
        if not left:
            live.close()
        for suffix in ["", *left]:
            (tmp_path / (file.name + suffix)).write_bytes((tmp_path / f"live{suffix}").read_bytes())
    really_open = DatabaseWrapper._open
    monkeypatch.setattr(DatabaseWrapper, "_open", refuse_to_write)
    with closing(DatabaseWrapper(connection.settings_dict | {"NAME": file})) as site, site.cursor() as cursor:
        assert cursor.execute("SELECT a FROM t").fetchall() == [(7,)]
        site.check_undisturbed()
        if "-shm" not in left:
            os.utime(file, (0, 0))
            with pytest.raises(sqlite3.OperationalError, match="changed while"):
                site.check_undisturbed()


def test_a_writer_gives_up_on_a_lock_after_twenty_seconds(db):
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout" if connection.vendor == "sqlite" else "SHOW lock_timeout")
        assert cursor.fetchone()[0] in (20_000, "20s")
