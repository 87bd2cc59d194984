"""Puts a backup in the place of a site. All that can be refused comes before the first change."""

import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, IntegrityError, connection

from . import archive, automatic, rebuilding, tables

DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
WORK = ("community_member", "characters_change", "equipment_ruleset")
OWN_KEY = "own-"  # that of a catalogue row that the forum has added


def restore(backup: archive.Backup, *, replace: bool) -> Path | None:
    """Returns where the former site is kept, if there was one."""
    for killed in settings.DATA_DIR.glob(".restoring-*"):  # the caller's lock keeps other restores out
        shutil.rmtree(killed, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=".restoring-", dir=settings.DATA_DIR) as name:
        staged = Path(name)
        backup.unpack_files(staged)
        former, damaged = _keep_former(replace=replace)
        try:
            if connection.vendor == "postgresql":
                rebuilding.in_postgresql(backup)
            else:
                rebuilding.in_sqlite_file(backup, staged / "database")
        except (CommandError, IntegrityError) as error:
            if former:
                former.unlink()
            raise CommandError(f"{str(error).strip().removesuffix('.')}. Nothing was changed.") from error
        if damaged:
            former = _set_damaged_site_aside()
        if connection.vendor == "sqlite":
            rebuilding.install_sqlite_file(staged / "database")
        _install_files(staged)
    if former and not damaged:
        automatic.thin_out(former, "before-restore-*.zip")
    return former


def _keep_former(*, replace: bool) -> tuple[Path | None, bool]:
    """Its backup, and whether it is too damaged to have one."""
    try:
        if not replace and (_has_work() or _uploads()):
            raise CommandError(
                "This site already has data. Add --replace to overwrite it; it will be backed up first."
            )
        if not tables.applied_migrations() and not _uploads():
            return None, False
        archive.write(file := automatic.path_for("before-restore-{now}.zip"))
    except DatabaseError as error:
        if not getattr(error.__cause__, "sqlite_errorname", "").startswith(DAMAGED):
            raise
        if not replace:
            raise CommandError(
                f"This site's database is damaged ({error}). Add --replace to set it aside."
            ) from error
        return None, True
    return file, False


def _has_work() -> bool:
    """The starter rows that `migrate` installs are nobody's work."""
    return any(
        tables.holds_rows(name, "" if name in WORK else OWN_KEY)
        for name in tables.names()
        if name in WORK or name.startswith("equipment_")
    )


def _uploads() -> list[Path]:
    return list(Path(settings.MEDIA_ROOT).glob("*"))


def _set_damaged_site_aside() -> Path:
    (aside := automatic.path_for("damaged-{now}")).mkdir()
    database = Path(connection.settings_dict["NAME"])
    shutil.copy(settings.DATA_DIR / archive.SECRET_KEY, aside)
    if _uploads():
        shutil.copytree(settings.MEDIA_ROOT, aside / archive.UPLOADS)
    for file in list(database.parent.glob(f"{database.name}*")):
        shutil.move(file, aside)
    return aside


def _install_files(staged: Path) -> None:
    """The uploads folder itself stays, since it may be a link or a mount."""
    (staged / archive.SECRET_KEY).replace(settings.DATA_DIR / archive.SECRET_KEY)
    for old in _uploads():
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    Path(settings.MEDIA_ROOT).mkdir(exist_ok=True)
    for new in list((staged / archive.UPLOADS).iterdir()):
        shutil.move(new, settings.MEDIA_ROOT)
