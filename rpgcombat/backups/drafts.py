"""A backup is written under another name, and locked meanwhile. A draft with no lock was left by a kill."""

import errno
import io
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import lock_descriptor

SUFFIX = ".rpgcombat-draft"
TIME_TO_LOCK = 3600
"""In seconds. A draft is locked before its first byte, so an empty one may be about to be."""


@contextmanager
def becoming(file: Path, *, spare: int = 0) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and only its owner can read it."""
    clear_away(file.parent)
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.", suffix=SUFFIX)
    try:
        with io.BufferedWriter(_Sparing(handle, file.parent, spare), 256 * 1024) as stream:
            with suppress(OSError):  # where there are no locks, no draft is cleared away either
                lock_descriptor(handle)
            yield stream
            stream.flush()
            os.fsync(handle)
            if os.name == "nt":  # it renames no open file
                stream.close()
            Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def clear_away(folder: Path) -> None:
    for draft in folder.glob(f".*{SUFFIX}"):
        with suppress(OSError):  # it has just been finished, or it is another user's
            if _is_abandoned(draft):
                draft.unlink()


def _is_abandoned(draft: Path) -> bool:
    found = draft.stat()
    if not found.st_size and time.time() - found.st_mtime < TIME_TO_LOCK:
        return False
    with draft.open("r+b") as stream:
        return lock_descriptor(stream.fileno(), blocking=False)


class _Sparing(io.FileIO):
    """To which the disk is full while it still has `spare` bytes free."""

    def __init__(self, handle: int, folder: Path, spare: int) -> None:
        super().__init__(handle, "wb")
        self._folder, self._spare = folder, spare

    def write(self, content: Any, /) -> int:
        if self._spare and shutil.disk_usage(self._folder).free - len(content) < self._spare:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return super().write(content)
