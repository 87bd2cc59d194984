"""The statements that turn rows into their staged selves: worked out first, then run in bulk.

They are plain SQL with their values ready, because `bulk_create` would prepare each value under the lock.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import Model

from .. import staging

Columns = tuple[str, ...]
Record = tuple[Any, ...]
Snapshot = dict[tuple[type[Model], Columns, Record], Record]
"""By table, and by the columns and values that tell a record from the others. A link has nothing else."""


class Writes:
    def __init__(self) -> None:
        self._connection = connections[DEFAULT_DB_ALIAS]
        self._deletes: dict[tuple[type[Model], Columns], list[Record]] = defaultdict(list)
        self._updates: dict[tuple[type[Model], Columns], list[Record]] = defaultdict(list)
        self._inserts: dict[type[Model], list[Record]] = defaultdict(list)

    def snapshot(self, row: Model) -> Snapshot:
        """Of a row and of all that belongs to it, as far as that is in memory."""
        meta: Any = row._meta
        record = tuple(
            field.get_db_prep_save(field.pre_save(row, False), self._connection)
            for field in meta.concrete_fields
        )
        found: Snapshot = {(meta.concrete_model, (meta.pk.column,), (row.pk,)): record}
        for link in meta.related_objects:
            if link.one_to_one and (part := link.get_cached_value(row, None)):
                found |= self.snapshot(part)
        for relation, others in staging.lists(row):
            for other in others:
                if relation.many_to_many:
                    ends = relation.m2m_column_name(), relation.m2m_reverse_name()
                    found[relation.remote_field.through, ends, (row.pk, other.pk)] = (row.pk, other.pk)
                else:
                    found |= self.snapshot(other)
        return found

    def add(self, before: Snapshot, after: Snapshot) -> None:
        """Only the columns that differ are written."""
        for model, columns, key in before.keys() - after.keys():
            self._deletes[model, columns].append(key)
        for (model, columns, key), record in after.items():
            if (former := before.get((model, columns, key))) is None:
                self._inserts[model].append(record)
            elif former != record:
                cells = zip(_fields(model), former, record, strict=True)
                changed = {field.column: value for field, old, value in cells if old != value}
                self._updates[model, tuple(changed)].append((*changed.values(), *key))

    def run(self) -> None:
        """Inside a transaction, at whose end foreign keys are checked."""
        quoted = self._connection.ops.quote_name

        def each_is(columns: Columns, separator: str) -> str:
            return separator.join(f"{quoted(column)} = %s" for column in columns)

        with self._connection.cursor() as cursor:
            for (model, columns), records in self._deletes.items():
                table = quoted(model._meta.db_table)
                cursor.executemany(f"DELETE FROM {table} WHERE {each_is(columns, ' AND ')}", records)
            for (model, columns), records in self._updates.items():
                table, key = quoted(model._meta.db_table), quoted(str(model._meta.pk.column))
                cursor.executemany(f"UPDATE {table} SET {each_is(columns, ', ')} WHERE {key} = %s", records)
            keys = dict(self._real_keys(cursor))
            for model, records in self._inserts.items():
                table, fields = quoted(model._meta.db_table), _fields(model)
                names, marks = (
                    ", ".join(quoted(one.column) for one in fields),
                    ", ".join(["%s"] * len(fields)),
                )
                cells = (
                    map(keys.get, values, values) if field.primary_key or field.is_relation else values
                    for field, values in zip(fields, zip(*records, strict=True), strict=True)
                )
                cursor.executemany(
                    f"INSERT INTO {table} ({names}) VALUES ({marks})", list(zip(*cells, strict=True))
                )

    def _real_keys(self, cursor: CursorWrapper) -> Iterator[tuple[int, int]]:
        """For the provisional ones, from each table's own sequence."""
        for model, records in self._inserts.items():
            if (key := model._meta.auto_field) not in (fields := _fields(model)):
                continue
            table, place = model._meta.db_table, fields.index(key)
            if self._connection.vendor == "postgresql":
                query = "SELECT nextval(pg_get_serial_sequence(%s, %s)) FROM generate_series(1, %s)"
                cursor.execute(query, [table, fields[place].column, len(records)])
                real = sorted(one for (one,) in cursor.fetchall())
            else:  # nobody else can write, and SQLite moves its sequence past any key that it is given
                cursor.execute(
                    "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table]
                )
                (first,) = cursor.fetchone()
                real = list(range(first, first + len(records)))
            yield from zip((record[place] for record in records), real, strict=True)


def _fields(model: type[Model]) -> list[Any]:
    """Those of a record. A link between two rows leaves its own key to the database."""
    fields = list(model._meta.concrete_fields)
    return [one for one in fields if not one.primary_key] if model._meta.auto_created else fields
