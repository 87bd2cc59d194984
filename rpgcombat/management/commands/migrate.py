from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db.models.signals import pre_migrate

from rpgcombat import locks
from rpgcombat.backups import automatic, tables


class Command(migrate.Command):
    help = "Brings the database up to date, after backing the site up if there is anything to do."

    def execute(self, *args: object, **options: object) -> str | None:
        """Django's checks open the database before `handle`, and workers race even for that."""
        sender = apps.get_app_config("community")  # the signal comes once for each app
        pre_migrate.connect(self._back_up, sender)
        try:
            with tables.explained(), locks.migrating():
                if unknown := tables.unknown(tables.applied_migrations()):
                    raise CommandError(
                        f"A newer rpgcombat has migrated this database ({unknown[0]}). Upgrade again, "
                        f"or restore the backup that it made first, in {settings.DATA_DIR / 'backups'}."
                    )
                return super().execute(*args, **options)
        finally:
            pre_migrate.disconnect(self._back_up, sender)

    def _back_up(self, plan: list[object], **details: object) -> None:
        if not plan or not tables.applied_migrations():
            return
        try:
            file = automatic.before_migration()
        except OSError as error:
            raise CommandError(f"Cannot back the site up, so it was not migrated: {error}.") from error
        # Not on standard output, which `demo --json` keeps for its JSON.
        self.stderr.write(f"Backed up to {file} before migrating.", style_func=str)
