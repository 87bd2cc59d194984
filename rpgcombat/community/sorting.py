"""Alphabetical order in a query. Left to itself, SQLite puts "Éléonore" after "Zéphyr", as PostgreSQL may."""

import sqlite3
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Func, Model, Value
from django.db.models.functions import Collate, Lower, Replace

from .names import fold

_PLAIN = {char: fold(char) for char in (*map(chr, range(0xC0, 0x180)), "’") if fold(char) != char}
_LETTERS = {char: plain for char, plain in _PLAIN.items() if len(plain) == 1}
_LIGATURES = {char: plain for char, plain in _PLAIN.items() if len(plain) > 1}


class Folded(Func):
    """A text column without its case and accents, for `order_by`."""

    function = "fold"

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper, **options: Any) -> Any:
        """Without the `unaccent` extension, which a host may not offer, and whatever the server's locale."""
        table = Value("".join(_LETTERS)), Value("".join(_LETTERS.values()))
        text = Func(*self.get_source_expressions(), *table, function="translate")
        for ligature, letters in _LIGATURES.items():
            text = Replace(text, Value(ligature), Value(letters))
        return compiler.compile(Collate(Lower(text), "C"))


def teach_sqlite(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """Only once for a connection that is used again, or SQLite would have to compile every query anew."""
    if connection.vendor != "sqlite":
        return
    try:
        connection.connection.execute("SELECT fold('')").close()
    except sqlite3.OperationalError:
        connection.connection.create_function("fold", 1, lambda text: text and fold(text), deterministic=True)


def alphabetical(model: type[Model], term: Any) -> Any:
    """A term of an ordering, folded if it sorts by a name or a title, be it that of a related row."""
    if not isinstance(term, str):
        return term
    column = term.removeprefix("-")
    linked = next((one.related_model for one in model._meta.fields if one.name == column), None)
    if isinstance(linked, type) and "name" in (linked._meta.ordering or ()):
        column += "__name"
    if column.rpartition("__")[2] not in ("name", "title"):
        return term
    return Folded(column).desc() if term.startswith("-") else Folded(column).asc()
