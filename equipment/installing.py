"""Shipped rows arrive after each `migrate`. Only missing keys are added, so staff's edits stay.

Rows are retired rather than deleted: their keys remain, so they never come back.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, TypeVar

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate
from msgspec import Struct
from msgspec.structs import asdict

from rpgcombat.community.names import fold
from rpgcombat.rules.dice import Dice

ModelT = TypeVar("ModelT", bound=models.Model)


def add_missing(model: type[ModelT], shipped: Mapping[str, Mapping[str, object]]) -> dict[str, ModelT]:
    """Returns the shipped rows by key, new or not."""
    rows = model._default_manager
    names = dict(rows.values_list("key", "name"))
    missing = [model(key=key, **columns) for key, columns in shipped.items() if key not in names]
    for row in missing:
        give_way(row, names.values())
    rows.bulk_create(missing)
    return rows.in_bulk(list(shipped), field_name="key")


def give_way(row: Any, names: Iterable[str]) -> None:
    """A name points at one row. If the forum already uses it, ours arrives retired and with a suffix."""
    taken = set(map(fold, names))
    if fold(row.name) in taken:
        suffixes = (f"rpgcombat {number}" if number > 1 else "rpgcombat" for number in count(1))
        others = (f"{row.name} ({suffix})" for suffix in suffixes)
        row.name, row.retired = next(name for name in others if fold(name) not in taken), True


def columns_of(rule: Struct) -> dict[str, Any]:
    """The columns bear the names of the rules' fields."""
    return {
        name: str(value) if isinstance(value, Dice) else list(value) if isinstance(value, tuple) else value
        for name, value in asdict(rule).items()
        if value is not None
    }


def after_migrating(app: AppConfig, install: Callable[[], None]) -> None:
    def receiver(using: str, **details: object) -> None:
        # `flush` sends this signal too, with no plan.
        if using == DEFAULT_DB_ALIAS and ("plan" not in details or _fully_migrated()):
            with transaction.atomic():
                install()

    post_migrate.connect(receiver, sender=app, weak=False, dispatch_uid=f"{app.label}.install")


def _fully_migrated() -> bool:
    """After a partial or a backward migration, the tables may not fit the models."""
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
