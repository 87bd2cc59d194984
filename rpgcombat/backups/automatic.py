"""The backups that a site makes by itself, before a migration or a restore."""

import errno
import zlib
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from . import archive, tables

KEPT = 3


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def path_for(name: str) -> Path:
    if folder().is_symlink() and not folder().exists():  # `mkdir` would say "File exists"
        raise OSError(errno.ENOENT, "This link leads nowhere, so its disk may not be mounted", str(folder()))
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder() / name.format(now=f"{timezone.now():%Y%m%d-%H%M%S-%f}")


def before_migration() -> Path:
    """One for each state of the tables, so that a migration that fails again and again evicts no other."""
    state = f"{zlib.crc32(repr(tables.applied_migrations()).encode()):08x}"
    file = path_for(f"before-migration-{{now}}-{state}.zip")
    archive.write(file)
    thin_out(file, f"before-migration-*-{state}.zip", keep=1)
    thin_out(file, "before-migration-*.zip")
    return file


def thin_out(newest: Path, pattern: str, keep: int = KEPT) -> None:
    others = sorted(set(newest.parent.glob(pattern)) - {newest}, reverse=True)
    for old in others[keep - 1 :]:
        old.unlink()
