"""An uploaded file, how far its preview or import has got, and its report: a folder, for its uploader only.

They are files, so that every worker of the site sees them, and no progress takes the database's lock.
"""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from django.conf import settings
from django.urls import reverse
from filelock import BaseFileLock, FileLock, Timeout

from equipment.spreadsheets.importing import Step
from equipment.spreadsheets.reports import Report
from rpgcombat.community.models import Member

_LIFE = 24 * 3600
_KEPT = 5
"""For each member, so that uploads cannot fill the disk."""


class Job(msgspec.Struct, kw_only=True):
    """The last thing that was asked of a draft, and how far it has got."""

    file_name: str
    language: str
    asked_at: datetime
    tab: str = ""
    confirmed: str | None = None
    """The fingerprint of the preview that was confirmed. Without one, it only previews."""
    step: Step | None = None
    """None while it waits for its turn."""
    done: int = 0
    total: int = 0
    finished: bool = False
    applied: bool = False
    failure: str = ""


@dataclass(frozen=True)
class Draft:
    member_id: int
    kind_key: str
    token: uuid.UUID

    @property
    def folder(self) -> Path:
        return _root() / f"{self.member_id}-{self.kind_key}-{self.token.hex}"

    @property
    def file(self) -> Path:
        return self.folder / "file"

    def get_absolute_url(self) -> str:
        return reverse("spreadsheets:preview", args=[self.kind_key, self.token])

    def job(self) -> Job | None:
        """None if the draft has expired."""
        with suppress(FileNotFoundError, NotADirectoryError):
            return msgspec.msgpack.decode((self.folder / "job").read_bytes(), type=Job)
        return None

    def report(self) -> Report:
        return msgspec.msgpack.decode((self.folder / "report").read_bytes(), type=Report)

    def store(self, what: Job | Report) -> None:
        """Whole or not at all, since pages read it at any moment."""
        part = self.folder / "part"
        part.write_bytes(msgspec.msgpack.encode(what))
        part.replace(self.folder / ("job" if isinstance(what, Job) else "report"))

    def claim(self, patience: float) -> BaseFileLock | None:
        """Whoever works on it holds this lock, which a process that dies lets go. None if it is held."""
        lock = FileLock(self.folder.with_suffix(".lock"), timeout=patience, thread_local=False)
        with suppress(Timeout):
            lock.acquire()
            return lock
        return None

    def is_busy(self) -> bool:
        try:
            lock = self.claim(0)
        except OSError:  # nobody works on a disk that takes no write
            return False
        if lock:
            lock.release()
        return not lock


def _root() -> Path:
    return Path(settings.DATA_DIR) / "imports"


def keep(member: Member, kind_key: str, content: bytes, job: Job) -> Draft:
    _root().mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # another worker is sweeping too
        _sweep(member)
    draft = Draft(member.pk, kind_key, uuid.uuid4())
    draft.folder.mkdir()
    draft.file.write_bytes(content)
    draft.store(job)
    return draft


def of(member: Member) -> list[tuple[Draft, Job]]:
    """Newest first."""
    return sorted(_found(member), key=lambda found: found[1].asked_at, reverse=True)


def _found(member: Member) -> Iterator[tuple[Draft, Job]]:
    for path in _root().glob(f"{member.pk}-*"):
        kind_key, _dash, token = path.stem.partition("-")[2].rpartition("-")
        if not path.suffix and (job := (draft := Draft(member.pk, kind_key, uuid.UUID(token))).job()):
            yield draft, job


def _sweep(member: Member) -> None:
    """A preview whose folder goes stops. An import under way is left to finish."""
    for draft, job in of(member)[_KEPT - 1 :]:
        if job.confirmed is None or not draft.is_busy():
            _remove(draft.folder)
    for path in list(_root().iterdir()):
        if not (path.suffix and path.with_suffix("").exists()) and _is_old(path):
            _remove(path)


def _is_old(path: Path) -> bool:
    return path.exists() and path.stat().st_mtime < time.time() - _LIFE


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    for file in (path, path.with_suffix(".lock")):
        with suppress(OSError):
            file.unlink()
