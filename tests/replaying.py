"""Spares tests the building of the same rows again and again.

A function under `@replayed` runs for real the first time. When it is next called with the same arguments, on
tables that hold the same rows, the rows that it wrote are put back instead. So it must depend on nothing
else, and do nothing but add rows and return a value. Members are not among those tables: pass them in.
"""

import copy
from datetime import datetime
from functools import cache, wraps

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone, translation

from rpgcombat.community.models import Forum

APPS = ("equipment", "characters", "combats")


def replayed(build):
    recordings = {}

    @wraps(build)
    def build_or_replay(*args, **kwargs):
        before, given = _rows(), (*args, *kwargs.values())
        key = (given, *kwargs, translation.get_language(), *before.values())
        if key in recordings:
            return recordings[key].replay(given)
        result = build(*args, **kwargs)
        recordings[key] = _Recording(before, _rows(), given, result)
        return result

    return build_or_replay


class _Recording:
    def __init__(self, before, after, given, result):
        self.written = {table: rows for table in after if (rows := after[table] - before[table])}
        assert all(before[table] <= after[table] for table in after), "Only new rows can be replayed."
        self.given, self.made_at = given, timezone.now()
        self.result = self._copy(result, given)

    def replay(self, given):
        """As if the rows had just been written: their times move on."""
        age = timezone.now() - self.made_at
        with transaction.atomic():
            for table, rows in self.written.items():
                insert(
                    table, [[one + age if isinstance(one, datetime) else one for one in row] for row in rows]
                )
        continue_ids(*(_models()[table] for table in self.written))
        return self._copy(self.result, given)

    def _copy(self, result, given):
        """Where the result holds an argument, such as the GM, its copy holds this call's own."""
        return copy.deepcopy(result, {id(old): new for old, new in zip(self.given, given, strict=True)})


def continue_ids(*models):
    """The next row's id follows the highest, as on SQLite. PostgreSQL's sequences ignore a rollback."""
    if connection.vendor != "sqlite" and models:
        with connection.cursor() as cursor:
            cursor.execute(" ".join(connection.ops.sequence_reset_sql(no_style(), models)))


@cache
def _models():
    models = apps.get_models(include_auto_created=True)
    return {one._meta.db_table: one for one in models if one is Forum or one._meta.app_label in APPS}


def _rows():
    return {table: rows_of(table) for table in _models()}


def rows_of(table):
    with connection.cursor() as cursor:
        return frozenset(cursor.execute(f"SELECT * FROM {table}").fetchall())


def insert(table, rows):
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
