"""The daily backups. Their files are the only record of them, which no restore can put out of date."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from .. import locks
from ..community.models import Forum
from . import archive, automatic, tables

NAME = "daily-%Y%m%d-%H%M%S.zip"
PATTERN = "daily-*.zip"
HOUR = 4
SPARE = 200 * 1024 * 1024
"""What a backup leaves free for play, or a tenth of a smaller disk."""


@dataclass(frozen=True, order=True)
class Kept:
    made_at: datetime
    file: Path
    size: int


def kept() -> list[Kept]:
    """The newest first. A file that someone has renamed is theirs, and is left alone."""
    found = []
    for file in automatic.folder().glob(PATTERN):
        with suppress(ValueError, OSError):
            made_at = datetime.strptime(file.name, NAME).replace(tzinfo=UTC)
            found.append(Kept(made_at, file, file.stat().st_size))
    # One from the future was made under a wrong clock. It must not pass for today's, nor outlive it.
    soon = timezone.now() + timedelta(hours=1)
    return sorted(found, key=lambda one: (one.made_at < soon, one), reverse=True)


def is_due() -> bool:
    """Whether none was made since the forum's clocks last struck `HOUR`."""
    now = timezone.localtime(timezone=ZoneInfo(Forum.current().time_zone))
    struck = (now - timedelta(hours=HOUR)).replace(hour=HOUR, minute=0, second=0, microsecond=0)
    return not any(struck <= one.made_at < now + timedelta(hours=1) for one in kept())


def make_if_due() -> None:
    """Under the lock, so that of several workers only the first finds it due."""
    with tables.explained(), locks.migrating():
        if not settings.DAILY_BACKUPS or not is_due():
            return
        _thin_out()  # lowering the number must make room, even if there is none for another
        file = automatic.path_for(timezone.now().strftime(NAME))
        archive.write(file, spare=min(SPARE, shutil.disk_usage(file.parent).total // 10))
        try:
            with archive.opened(file):  # only one that can be read back may take the place of another
                pass
        except CommandError:
            file.unlink()
            raise
        _thin_out()


def _thin_out() -> None:
    for old in kept()[settings.DAILY_BACKUPS :]:
        old.file.unlink(missing_ok=True)
