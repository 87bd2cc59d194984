"""The backup file: a ZIP of a manifest, the tables, the uploads and the secret key."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from .. import data_folder
from . import drafts, tables

FORMAT = 1
MANIFEST = "rpgcombat-backup.json"
SECRET_KEY = "secret-key"
UPLOADS = "uploads"
# What `zipfile` and msgspec raise, depending on which byte is wrong.
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError, msgspec.DecodeError)


class SavedTable(msgspec.Struct):
    columns: list[str]
    rows: int = 0


class Header(msgspec.Struct):
    """All that a manifest of any format is sure to have."""

    format: int


class Manifest(Header):
    made_at: datetime
    migrations: list[tables.Migration]
    tables: dict[str, SavedTable]


def write(file: Path, *, spare: int = 0) -> None:
    """It fails rather than leave fewer than `spare` bytes free on the disk."""
    with (
        drafts.becoming(file, spare=spare) as stream,
        ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped,
    ):
        _write_site(zipped)


def _write_uploads(zipped: ZipFile) -> None:
    """Those that it does not hold yet."""
    uploads, written = Path(settings.MEDIA_ROOT), set(zipped.namelist())
    for folder, _, files in os.walk(uploads, followlinks=True):
        for upload in (Path(folder, name) for name in sorted(files)):
            if (member := f"{UPLOADS}/{upload.relative_to(uploads).as_posix()}") not in written:
                with suppress(FileNotFoundError):
                    zipped.write(upload, member)


def _write_site(zipped: ZipFile) -> None:
    # On both sides of the rows: a file that they name may be saved just before, or deleted just after.
    _write_uploads(zipped)
    with tables.snapshot():
        migrations = tables.applied_migrations()
        written = {name: _write_table(zipped, name) for name in tables.names()}
    _write_uploads(zipped)
    zipped.writestr(SECRET_KEY, data_folder.secret_key())
    manifest = Manifest(FORMAT, timezone.now(), migrations, written)
    zipped.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


def _write_table(zipped: ZipFile, name: str) -> SavedTable:
    table = SavedTable(tables.columns(name))
    with zipped.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
        for row in tables.read(name, table.columns):
            member.write(msgspec.json.encode(row) + b"\n")
            table.rows += 1
    return table


def is_backup(file: Path) -> bool:
    with suppress(*DAMAGE), ZipFile(file) as zipped:
        return MANIFEST in zipped.namelist()
    return False


class Backup:
    """A file whose checksums are right, and which this release can read."""

    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        text = zipped.read(MANIFEST)
        if (number := msgspec.json.decode(text, type=Header).format) > FORMAT:
            raise _too_new(f"its format is {number}")
        self.manifest = msgspec.json.decode(text, type=Manifest)
        if unknown := tables.unknown(self.manifest.migrations):
            raise _too_new(f"it has the migration {unknown[0]}")
        for member in [SECRET_KEY, *(f"tables/{name}.jsonl" for name in self.manifest.tables)]:
            zipped.getinfo(member)
        if wrong := zipped.testzip():
            raise BadZipFile(f"wrong checksum for {wrong}")

    def rows(self, table: str) -> Iterator[list[object]]:
        with self._zipped.open(f"tables/{table}.jsonl") as member:
            yield from (msgspec.json.decode(line, type=list[object]) for line in member)

    def unpack_files(self, folder: Path) -> None:
        """Leaves `SECRET_KEY` and `UPLOADS` there."""
        (folder / UPLOADS).mkdir()
        uploads = (name for name in self._zipped.namelist() if name.startswith(f"{UPLOADS}/"))
        self._zipped.extractall(folder, [SECRET_KEY, *uploads])
        (folder / SECRET_KEY).chmod(0o600)


@contextmanager
def opened(file: Path) -> Iterator[Backup]:
    with file.open("rb") as stream:
        try:
            backup = Backup(ZipFile(stream))
        except DAMAGE as error:
            raise CommandError(f"{file} is damaged, or is not an rpgcombat backup ({error}).") from error
        yield backup


def _too_new(sign: str) -> CommandError:
    return CommandError(f"This backup comes from a newer rpgcombat ({sign}). Upgrade, then restore it.")
