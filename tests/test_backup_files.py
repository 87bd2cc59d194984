"""The file itself: where it may go, what damage is noticed, and which values it can hold."""

import json
import os
import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, models
from django.test.utils import isolate_apps

from rpgcombat.backups import archive, automatic, tables
from rpgcombat.columns import JSONText

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path):
    call_command("backup", file := tmp_path / "forum.zip", verbosity=0)
    return file


def everything_in(file):
    with archive.opened(file) as opened:
        return opened.manifest, {name: list(opened.rows(name)) for name in opened.manifest.tables}


def test_a_wrong_byte_or_a_cut_is_refused_or_harmless(backup):
    whole, good, chance = backup.read_bytes(), everything_in(backup), random.Random(1)
    refusals = []
    for place in chance.sample(range(len(whole)), 150):
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            backup.write_bytes(content)
            try:
                assert everything_in(backup) == good
            except CommandError as error:
                refusals.append(str(error))
    assert len(refusals) > 200
    assert all("is damaged" in one for one in refusals)


@pytest.mark.parametrize(
    "change", [{"format": 2, "tables": "another shape"}, {"migrations": [["combats", "9999_later"]]}]
)
def test_a_backup_of_a_newer_release_is_refused(backup, tmp_path, change):
    with ZipFile(backup) as old, ZipFile(newer := tmp_path / "newer.zip", "w") as new:
        new.writestr(archive.MANIFEST, json.dumps(json.loads(old.read(archive.MANIFEST)) | change))
    with pytest.raises(CommandError, match="comes from a newer rpgcombat"):
        call_command("restore", newer, "--replace")


@pytest.mark.parametrize(("name", "cause"), [("missing.zip", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_read_is_explained(tmp_path, name, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("restore", tmp_path / name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.txt", "is not a backup"),
        (".", "is not a backup"),
        ("nowhere/forum.zip", "No such file"),
        ("uploads/forum.zip", "among the uploads"),
    ],
)
def test_a_bad_destination_is_explained(tmp_path, settings, name, cause):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(CommandError, match=cause):
        call_command("backup", tmp_path / name)
    assert [one.read_text() for one in tmp_path.iterdir()] == ["Mine."]


def test_an_empty_file_is_replaced_unless_it_is_the_sites_own(tmp_path, settings):
    (data := tmp_path / "data").mkdir()
    settings.DATA_DIR = data
    (log := data / "rpgcombat.sqlite3-wal").touch()
    (placeholder := tmp_path / "forum.zip").touch()
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", log)
    call_command("backup", placeholder, verbosity=0)
    assert archive.is_backup(placeholder)


def test_a_backup_replaces_the_last_one_only_once_it_is_whole(backup, gm, monkeypatch):
    def full_disk(handle):
        raise OSError(28, "No space left on device")

    before = backup.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(CommandError, match="No space left"):
            call_command("backup", backup)
    assert [one.read_bytes() for one in backup.parent.iterdir()] == [before]
    call_command("backup", backup, verbosity=0)
    assert len(everything_in(backup)[1]["community_member"]) == 1


def test_three_upgrades_are_kept_and_one_that_keeps_failing_counts_once(tmp_path, settings, monkeypatch):
    def back_up(state):
        monkeypatch.setattr(tables, "applied_migrations", lambda: [("combats", state)])
        return automatic.before_migration()

    settings.DATA_DIR = tmp_path
    _, second, third, *_, last = map(back_up, "abcdddd")
    assert sorted((tmp_path / "backups").iterdir()) == [second, third, last]


KINDS = [
    (models.BooleanField(), True, True),
    (models.BigIntegerField(), 2**62 + 1, 2**62 + 1),
    (models.FloatField(), 0.1, 0.1),
    (models.DateTimeField(), datetime(2024, 1, 2, 3, 4, 5, 6, UTC), "2024-01-02 03:04:05.000006"),
    (models.DateField(), date(2024, 1, 2), "2024-01-02"),
    (models.TimeField(), time(3, 4, 5, 6), "03:04:05.000006"),
    (models.DurationField(), timedelta(seconds=1, microseconds=2), 1_000_002),
    (models.UUIDField(), UUID(int=255), "0" * 30 + "ff"),
    (models.BinaryField(), b"\0\xff", {"base64": "AP8="}),
    (JSONText(), {"zz": "\0", "a": 1}, '{"zz":"\\u0000","a":1}'),
    (models.DecimalField(max_digits=5, decimal_places=2), Decimal("1.10"), 1.1),
]


@isolate_apps("combats")
def test_each_kind_of_column_is_written_alike_on_both_databases_and_read_back():
    fields = {f"column{number}": field for number, (field, _, _) in enumerate(KINDS)}
    values = [value for _, value, _ in KINDS]
    model = type("Everything", (models.Model,), {"__module__": "combats.models", **fields})
    table, columns = model._meta.db_table, list(fields)
    with connection.schema_editor() as editor:
        editor.create_model(model)
    try:
        model.objects.create(**dict(zip(columns, values, strict=True)))
        (row,) = json.loads(json.dumps(list(tables.read(table, columns))))
        assert row == [written for _, _, written in KINDS]
        assert tables.fill(table, columns, [row]) == 1
        assert list(model.objects.values_list(*columns).get()) == values
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(model)
