from pathlib import Path

from django.core.management import BaseCommand, CommandError, CommandParser

from rpgcombat import locks
from rpgcombat.backups import archive, restoring, tables


class Command(BaseCommand):
    help = "Replaces the site with a backup, on SQLite or PostgreSQL. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `rpgcombat backup`")
        parser.add_argument("--replace", action="store_true", help="overwrite a site that has data")

    def handle(self, *args: object, file: Path | str, replace: bool, **options: object) -> None:
        try:
            with (
                archive.opened(Path(file).expanduser()) as backup,
                tables.explained(),
                locks.not_serving(),
                locks.migrating(),
            ):
                former = restoring.restore(backup, replace=replace)
        except OSError as error:
            culprit = f" ({error.filename})" if error.filename not in (None, str(file)) else ""
            raise CommandError(f"Cannot restore {file}: {error.strerror}{culprit}.") from error
        if options["verbosity"]:
            self.stdout.write(f"Restored the site as it was on {backup.manifest.made_at:%Y-%m-%d %H:%M} UTC.")
            if former:
                self.stdout.write(f"What it replaced is in {former}.")
