import os
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from rpgcombat.sqlite import base, read_only


@pytest.fixture
def file(tmp_path):
    return make(tmp_path / "site.sqlite3", 1, 2, 3)


@pytest.fixture
def opened(file, django_db_blocker, monkeypatch):
    """As a request's thread opens it."""

    def opened():
        given = {"NAME": file, "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL"}}
        database = base.DatabaseWrapper(connection.settings_dict | given, "pooled")
        database.connect()
        return closing(database)

    monkeypatch.setattr(base, "pool", base.Pool())
    monkeypatch.setattr(base, "monotonic", lambda: 0)
    with django_db_blocker.unblock(), base.pool.in_use():
        yield opened


def make(file, *faces):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS dice (face)")
        database.executemany("INSERT INTO dice VALUES (?)", [[face] for face in faces])
    return file


def total(opened):
    with opened() as database:
        return database.cursor().execute("SELECT sum(face) FROM dice").fetchone()[0]


def test_a_connection_serves_one_request_after_another_but_never_two(opened):
    with opened() as first:
        kept = first.connection
    with opened() as second, opened() as third:
        assert (second.connection is kept, third.connection is kept) == (True, False)


def test_a_query_is_compiled_once_for_all_requests(opened):
    compiled = []
    with opened() as database:
        database.connection.set_authorizer(
            lambda _, table, *rest: compiled.append(table) or sqlite3.SQLITE_OK
        )
    assert (total(opened), total(opened), compiled.count("dice")) == (6, 6, 1)


def test_a_half_read_query_does_not_show_the_next_request_the_past(opened, file):
    with opened() as database:
        cursor = database.cursor().execute("SELECT face FROM dice")
        cursor.fetchone()
    make(file, 4)
    assert total(opened) == 10


def test_an_unfinished_transaction_is_rolled_back(opened):
    with opened() as database:
        database.cursor().execute("BEGIN").execute("DELETE FROM dice")
    assert total(opened) == 6


def test_a_replaced_file_is_opened_anew(opened, file):
    assert total(opened) == 6
    make(file.with_name("other"), 20).replace(file)
    assert total(opened) == 20


@pytest.mark.parametrize("when", ["a minute later", "at the end"])
def test_the_log_is_copied_into_the_file(opened, file, monkeypatch, when):
    with opened() as database:
        database.cursor().execute("INSERT INTO dice VALUES ('a natural twenty')")
    assert b"twenty" not in file.read_bytes()
    if when == "at the end":
        with base.pool.in_use():
            pass
    else:
        monkeypatch.setattr(base, "monotonic", lambda: base.RENEWAL_SECONDS)
        total(opened)
    assert b"twenty" in file.read_bytes()


def test_a_reader_without_locks_never_deletes_what_was_committed_since(opened, file, monkeypatch):
    """The log has no index, and only the beginning of a write that the disk refused."""
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    file.with_name(f"{file.name}-wal").write_bytes(b"Half")
    monkeypatch.setattr(read_only.DatabaseWrapper, "_is_worth_trying_to_write", lambda self: False)
    with closing(sqlite3.connect(file, isolation_level=None)) as writer:
        with opened():
            writer.execute("INSERT INTO dice VALUES (20)")
        assert file.with_name(f"{file.name}-wal").exists()
        assert total(opened) == 26


def test_writing_resumes_once_those_who_could_only_read_have_left(opened, monkeypatch):
    monkeypatch.setattr(read_only, "DRAIN_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *asked: False)
        during = opened()
    with during as first, opened() as second:
        assert (first.reads_only, second.reads_only) == (True, True)
    with opened() as database:
        database.cursor().execute("INSERT INTO dice VALUES (4)")
    assert total(opened) == 10
