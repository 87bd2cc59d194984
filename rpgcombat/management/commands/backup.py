from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from rpgcombat import locks
from rpgcombat.backups import archive, tables


class Command(BaseCommand):
    help = "Writes the whole site to one file: database, uploads and secret key. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as forum.zip")

    def handle(self, *args: object, file: Path | str, **options: object) -> None:
        file = Path(file).expanduser().resolve()
        try:
            _check_destination(file)
            with tables.explained(), locks.migrating():
                if not tables.applied_migrations():
                    raise CommandError(
                        "There is no site to back up. Set RPGCOMBAT_DATA and DATABASE_URL as for `serve`."
                    )
                archive.write(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {_cause(error, file)}.") from error
        if options["verbosity"]:
            self.stdout.write(f"Backed up to {file}. Keep it private: it opens every account and combat.")


def _check_destination(file: Path) -> None:
    if file.is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise CommandError("A backup must not be among the uploads. Choose another folder.")
    if file.exists() and not (file.is_file() and (_is_a_placeholder(file) or archive.is_backup(file))):
        raise CommandError(f"{file} exists and is not a backup. Choose another name.")


def _is_a_placeholder(file: Path) -> bool:
    """Such as `mktemp` makes. The site's locks are empty too, and so is SQLite's log at times."""
    return not file.stat().st_size and file.parent != Path(settings.DATA_DIR).resolve()


def _cause(error: OSError, file: Path) -> str:
    """Names the culprit if it is not the destination, such as an upload that cannot be read."""
    if error.filename and Path(error.filename).parent != file.parent:
        return f"{error.strerror} ({error.filename})"
    return str(error.strerror)
