"""Finding the table in a file: its tab, its header row, and what each column means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count, islice

from django.utils.translation import gettext as _

from rpgcombat.community.names import fold, tidy

from . import files, grids
from .columns import SYNONYMS, Column
from .grids import Cell, Grid, RefusedFileError, Remark, brief
from .kind import SpreadsheetKind
from .vocabulary import did_you_mean, in_every_language, singular

_LITTLE_WORDS = {"de", "du", "d", "l", "la", "le", "en", "of", "the", "in"}
_SPELLINGS = {
    "maximum": "max",
    "maxi": "max",
    "maximal": "max",
    "maximale": "max",
    "maximau": "max",
    "armor": "armour",
}


def gist(header: str) -> str:
    """The same for "PV max", "Max. P.V." and "pv_maximum"."""
    return _gist(header[:100])


@lru_cache(maxsize=2048)
def _gist(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)(?=[Mm]ax\b)", " ", header.replace("_", " "))
    words = re.findall(r"[^\W_]+\+?", re.sub(r"\b(\w)\.(?=\w\b)", r"\1", fold(spaced)))
    stems = [singular(word) for word in words if word not in _LITTLE_WORDS]
    return " ".join(sorted(_SPELLINGS.get(stem, stem) for stem in stems or words))


def headers_of(column: Column) -> list[str]:
    return [*in_every_language(column.label), *column.synonyms, *SYNONYMS.get(column.key, ()), column.key]


def with_own_columns(first: list[Column], own: list[Column], last: list[Column]) -> list[Column]:
    """A forum labels its `own` columns freely. One whose label is taken gets its key too: "Nom (surnom)".

    That key is the column's first synonym.
    """
    taken = {"", *(gist(label) for column in (*first, *last) for label in in_every_language(column.label))}
    distinct = []
    for column in own:
        label = tidy(str(column.label))[:80]
        numbered = (f"{column.synonyms[0]} {number}" for number in count(2))
        labels = chain([label, f"{label} ({column.synonyms[0]})"], numbered)
        distinct.append(replace(column, label=next(one for one in labels if gist(one) not in taken)))
        taken.add(gist(distinct[-1].header))
    return [*first, *distinct, *last]


@dataclass
class FileTable:
    grid: Grid
    header_row: int
    places: dict[str, int] = field(default_factory=dict)
    """Of the columns that are read, by key."""
    errors: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)

    @property
    def headers(self) -> list[str]:
        return [cell if isinstance(cell, str) else "" for cell in self.grid.rows[self.header_row]]

    def lines(self) -> dict[int, list[Cell]]:
        """A header that is repeated further down is not one."""
        header = self.grid.rows[self.header_row]
        return {
            row: cells for row, cells in self.grid.rows.items() if row > self.header_row and cells != header
        }

    def remark(self, text: str, row: int, place: int | None) -> Remark:
        header = "" if place is None else "".join(self.headers[place : place + 1])
        return Remark(text, row, place, header)


class TableFinder:
    def __init__(self, kind: SpreadsheetKind, columns: list[Column]) -> None:
        self.kind, self.columns = kind, columns
        self.known = {gist(header): column for column in columns for header in headers_of(column)}
        # What an export writes means its own column, even if another has it for a synonym.
        self.known |= {gist(label): column for column in columns for label in in_every_language(column.label)}

    def table_in(self, content: bytes, tab: str = "") -> FileTable:
        tabs = [grid for grid in files.read(content, lambda cells: len(self._keys(cells))) if grid.rows]
        if not tabs:
            raise RefusedFileError(_("This file is empty."))
        table = self._choose(tabs, tab)
        if len(table.lines()) > grids.MAX_ROWS:
            raise grids.too_long()
        if not table.lines():
            raise RefusedFileError(
                _("There is nothing below the header. Fill in at least one row."), table.header_row
            )
        if others := [grid.tab for grid in tabs if grid is not table.grid]:
            text = _("Only the tab “{tab}” is read, not: {others}.")
            table.warnings.append(Remark(text.format(tab=table.grid.tab, others=", ".join(others))))
        self._place_columns(table)
        self._refuse_sideways(table)
        return table

    def _refuse_sideways(self, table: FileTable) -> None:
        """With one column for each character, "Level" and "HP" would become characters."""
        names = [
            cells[place]
            for cells in table.lines().values()
            for place in table.places.values()
            if place < len(cells)
        ]
        if len(table.places) == 1 < len(table.headers) and len(self._keys(names)) > 1:
            message = _("This table runs sideways. Put the headers on one row, and each entry on its own.")
            raise RefusedFileError(message, table.header_row)

    def _column(self, header: Cell) -> Column | None:
        if not header or not isinstance(header, str):
            return None
        part, slash, whole = header.partition("/")
        if slash and (column := self.known.get(gist(part))) and gist(whole) in map(gist, column.out_of):
            return column
        return self.known.get(gist(header))

    def any_column_for(self, header: str) -> Column | None:
        """Wherever it might stand in a file."""
        short = (one for one in self.columns if gist(header) in map(gist, one.short))
        return self._column(header) or next(short, None)

    def _keys(self, cells: Sequence[Cell]) -> set[str]:
        return {column.key for cell in cells if (column := self._column(cell))}

    def _header_row(self, grid: Grid) -> int | None:
        rows = {row: self._keys(cells) for row, cells in islice(grid.rows.items(), grids.HEADER_WITHIN)}
        best = max(rows, key=lambda row: (rows[row] >= set(self.kind.identity), len(rows[row])))
        return best if rows[best] >= set(self.kind.identity) else None

    def _choose(self, tabs: list[Grid], asked: str) -> FileTable:
        tables = {grid.tab: FileTable(grid, row) for grid in tabs if (row := self._header_row(grid))}
        if not tables:
            needed = ", ".join(column.header for column in self.columns if column.key in self.kind.identity)
            message = _(
                "No header row was found. "
                "One of the first rows must name the columns, with at least: {names}."
            )
            raise RefusedFileError(message.format(names=needed))
        nouns = {gist(noun) for noun in in_every_language(self.kind.noun)}
        if asked:
            chosen = [tab for tab in tables if fold(tab) == fold(asked)]
        else:
            chosen = [tab for tab in tables if gist(tab) in nouns] or list(tables)
        if len(chosen) == 1:
            return tables[chosen[0]]
        if "" in tables:
            raise RefusedFileError(_("A CSV file has no tabs."))
        message = _("Choose the tab to read. These could hold the table: {names}.")
        raise RefusedFileError(message.format(names=", ".join(tables)), tabs=tuple(tables))

    def _place_columns(self, table: FileTable) -> None:
        previous = ""
        for place, header in enumerate(table.headers):
            short = [one for one in self.columns if gist(header) in map(gist, one.short)]
            column = next((one for one in short if previous in one.after), None) or self._column(header)
            previous = column.key if column else ""
            if column and column.key not in table.places:
                table.places[column.key] = place
            elif column:
                text = _("Column {letter} already holds “{name}”. Remove or rename one of them.")
                text = text.format(letter=grids.column_letter(table.places[column.key]), name=column.header)
                table.errors.append(table.remark(text, table.header_row, place))
            elif short:
                text = _("This header is ambiguous here. Write one of these: {names}.")
                text = text.format(names=", ".join(one.header for one in short))
                table.errors.append(table.remark(text, table.header_row, place))
            elif header:
                names = {
                    fold(name): one.header for one in self.columns for name in in_every_language(one.label)
                }
                text = _("This column is not known, and is not imported.") + did_you_mean(header, names)
                table.warnings.append(table.remark(text, table.header_row, place))
        _report_strays(table)


def _report_strays(table: FileTable) -> None:
    """Cells under no header."""
    headers, reported = table.headers, set()
    for row, cells in table.lines().items():
        if table.grid.separator and any(cells[len(headers) :]):
            text = _(
                "This row has more cells than the header. "
                "Put a cell that contains “{separator}” in double quotes."
            )
            table.errors.append(Remark(text.format(separator=table.grid.separator), row))
            continue
        for place, cell in enumerate(cells):
            if cell and not headers[place] and place not in reported:
                reported.add(place)
                text = _("This column has no header, and is not imported. It starts with “{text}”.")
                table.warnings.append(
                    Remark(text.format(text=brief(cell) if isinstance(cell, str) else "…"), row, place)
                )
