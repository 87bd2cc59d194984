"""Makes the database anew from a backup: its own tables first, then its rows, then the later migrations."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

import msgspec
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.core.management.commands.migrate import Command as PlainMigrate
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

from . import tables
from .archive import Backup

# The migrations of format 1 make these columns `jsonb`, and later ones make them text.
_ONCE_JSONB = {
    "characters_change": "differences",
    "combats_seat": "other_names",
    "community_forum": "rule_options",
}


def in_postgresql(backup: Backup) -> None:
    """In place, in one transaction."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {tables.quoted(*tables.names(), tables.MIGRATIONS)}")
        _build(backup)


def in_sqlite_file(backup: Backup, draft: Path) -> None:
    """Aside, since Django cannot run SQLite's migrations inside a transaction."""
    live = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = draft
    try:
        _build(backup)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live


def install_sqlite_file(draft: Path) -> None:
    """In one transaction. Renaming the file would leave it beside the old one's write-ahead log."""
    live = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(draft)) as source, closing(sqlite3.connect(live)) as target:
        source.backup(target)


def _build(backup: Backup) -> None:
    state = _migrate(only=set(backup.manifest.migrations))
    with transaction.atomic():
        present = tables.names()
        if missing := set(present) - backup.manifest.tables.keys():
            raise CommandError(f"The backup lacks the table {min(missing)}.")
        for name in present:
            _fill(backup, name)
        connection.check_constraints()
        with connection.cursor() as cursor:
            models = state.apps.get_models(include_auto_created=True)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    _migrate()
    call_command(PlainMigrate(), interactive=False, verbosity=0)  # adds the starter rows that are new


def _migrate(only: Collection[tables.Migration] | None = None) -> ProjectState:
    """Sends no signal, so it installs no starter row."""
    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, False)
        for migration, _ in executor.migration_plan(targets)
        if only is None or (migration.app_label, migration.name) in only
    ]
    with connection.execute_wrapper(_Settling()):
        state = executor.migrate(targets, plan)
    if connection.in_atomic_block:
        connection.check_constraints()
    state.clear_delayed_apps_cache()
    return state


class _Settling:
    """PostgreSQL neither alters nor indexes a table whose foreign keys wait to be checked.

    They do after any change to a row that the same transaction has added, which here is every row.
    """

    may_be_waiting = False

    def __call__(self, execute: Callable[..., object], sql: str, *args: object) -> object:
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            self.may_be_waiting = connection.vendor == "postgresql"
        elif self.may_be_waiting and sql.startswith(("ALTER", "CREATE", "DROP", 'SET CONSTRAINTS "')):
            self.may_be_waiting = False
            connection.check_constraints()
        return execute(sql, *args)


def _fill(backup: Backup, name: str) -> None:
    table = backup.manifest.tables[name]
    if different := set(table.columns) ^ set(tables.columns(name)):
        raise CommandError(f"The backup's table {name} does not fit its migrations: see {min(different)}.")
    if connection.vendor == "postgresql" and _ONCE_JSONB.get(name) in table.columns:
        tables.make_text(name, _ONCE_JSONB[name])
    try:
        count = tables.fill(name, table.columns, backup.rows(name))
    except (Error, msgspec.DecodeError, ValueError, OverflowError) as error:
        raise CommandError(f"Cannot restore the table {name}: {str(error).strip()}.") from error
    if count != table.rows:
        raise CommandError(f"The backup's table {name} has {count} rows instead of {table.rows}.")
