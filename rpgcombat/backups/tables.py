"""A site's tables, as plain rows. No model is used, since the tables may be older or newer than the code."""

import sqlite3
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

BATCH = 200
MIGRATIONS = "django_migrations"

Migration = tuple[str, str]


@contextmanager
def explained() -> Iterator[None]:
    """A fault of the database becomes a message that names it."""
    try:
        yield
    except (Error, sqlite3.Error) as error:
        where = f"in {settings.DATA_DIR}" if connection.vendor == "sqlite" else "at DATABASE_URL"
        raise CommandError(f"Cannot use the database {where}: {str(error).strip()}.") from error


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def are_up_to_date() -> bool:
    return set(applied_migrations()) == MigrationLoader(None).disk_migrations.keys()


def unknown(migrations: Iterable[Migration]) -> list[str]:
    """Those that only a newer release has."""
    ours = MigrationLoader(None).disk_migrations
    return [f"{app}.{name}" for app, name in migrations if (app, name) not in ours]


def names() -> list[str]:
    """The site's own: a PostgreSQL database may hold other tables."""
    prefixes = tuple({f"{app}_" for app, _ in applied_migrations()})
    modelled = connection.introspection.django_table_names()
    present = connection.introspection.table_names()
    return [name for name in present if name in modelled or name.startswith(prefixes)]


def columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        # Django's introspection would parse the table's whole definition.
        cursor.execute(f"SELECT * FROM {quoted(table)} LIMIT 0")
        return [column[0] for column in cursor.description]


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same instant, and no writer waits."""
    if connection.vendor == "postgresql":
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()
    connection.check_undisturbed()  # type: ignore[attr-defined]


def read(table: str, its_columns: Sequence[str]) -> Iterator[list[object]]:
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {quoted(*its_columns)} FROM {quoted(table)} ORDER BY 1")
        while rows := cursor.fetchmany(BATCH):
            yield from ([_plain(value) for value in row] for row in rows)


def holds_rows(table: str, key_prefix: str = "") -> bool:
    if key_prefix and "key" not in columns(table):
        return False
    where, values = (f" WHERE {quoted('key')} LIKE %s", [f"{key_prefix}%"]) if key_prefix else ("", [])
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {quoted(table)}{where} LIMIT 1", values)
        return cursor.fetchone() is not None


def fill(table: str, its_columns: Sequence[str], rows: Iterable[list[object]]) -> int:
    """Replaces the table's rows, and counts them. Foreign keys wait for the end of the transaction."""
    marks = ", ".join(["%s"] * len(its_columns))
    count, rows = 0, iter(rows)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quoted(table)}")
        intervals = _intervals(cursor, table)
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(
                f"INSERT INTO {quoted(table)} ({quoted(*its_columns)}) VALUES ({marks})",
                [
                    [_stored(value, name in intervals) for name, value in zip(its_columns, row, strict=True)]
                    for row in batch
                ],
            )
            count += len(batch)
    return count


def make_text(table: str, column: str) -> None:
    """Before filling it, since `jsonb` would change or refuse some of the rows."""
    with connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {quoted(table)} ALTER COLUMN {quoted(column)} TYPE text")


def quoted(*identifiers: str) -> str:
    return ", ".join(map(connection.ops.quote_name, identifiers))


def _plain(value: object) -> object:
    """As Django writes it in SQLite, which PostgreSQL reads too."""
    match value:
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
        case date() | time():
            return str(value)
        case Decimal():
            return float(value) if Decimal(str(float(value))) == value else str(value)
        case UUID():
            return value.hex
        case timedelta():
            return value // timedelta(microseconds=1)
        case bytes():
            return {"base64": b64encode(value).decode()}
    return value


def _stored(value: Any, interval: bool) -> Any:
    if isinstance(value, dict):
        return b64decode(value["base64"])
    return timedelta(microseconds=value) if interval and value is not None else value


def _intervals(cursor: CursorWrapper, table: str) -> set[str]:
    kinds = connection.introspection.data_types_reverse if connection.vendor == "postgresql" else {}
    described = connection.introspection.get_table_description(cursor, table)
    return {column.name for column in described if kinds.get(column.type_code) == "DurationField"}
