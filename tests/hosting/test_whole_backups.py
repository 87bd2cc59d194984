"""A backup misses nothing and stops nobody; a restore overwrites nobody's work unasked."""

from zipfile import ZipFile

import pytest

from tests.servers import Server

WRITE_DURING_A_SNAPSHOT = """
import sqlite3
from django.db import connection
from rpgcombat.backups import tables
with tables.snapshot():
    tables.columns("community_forum")
    other = sqlite3.connect(connection.settings_dict["NAME"], timeout=0, isolation_level=None)
    print(other.execute("UPDATE characters_character SET xp = 1").rowcount)
"""


@pytest.fixture
def site(tmp_path):
    return Server(tmp_path / "site", postgresql="")


def test_a_writer_does_not_wait_for_a_snapshot(site):
    assert int(site.run("shell", "--verbosity", "0", "--command", WRITE_DURING_A_SNAPSHOT).stdout) > 0


def test_uploads_behind_a_link_are_backed_up(site, tmp_path):
    (tmp_path / "disk").mkdir()
    (tmp_path / "disk" / "face.webp").write_bytes(b"face")
    (site.data / "uploads").mkdir()
    (site.data / "uploads" / "portraits").symlink_to(tmp_path / "disk")
    site.run("backup", str(tmp_path / "site.zip"))
    with ZipFile(tmp_path / "site.zip") as backup:
        assert backup.read("uploads/portraits/face.webp") == b"face"


@pytest.mark.parametrize("kind", ["paliers-characters", "paliers-schools"])
def test_what_was_imported_before_any_account_is_not_overwritten_unasked(site, tmp_path, kind):
    site.run("backup", str(tmp_path / "site.zip"))
    (tmp_path / "rows.csv").write_text("Nom\nBrume\n")
    site.run("import", kind, str(tmp_path / "rows.csv"))
    assert "--replace" in site.run("restore", str(tmp_path / "site.zip"), check=False).stderr
