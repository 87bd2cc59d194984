"""The stored catalogue, as a draft finds it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, QuerySet

from characters.custom.models import CustomSheet
from equipment.custom import addresses, services
from equipment.custom.rows import CustomRow, ids_of
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.documents import Document
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.values import fold

from .drafts import Draft

NamedRows = dict[str, tuple[str, str, Document]]
"""By folded name, each with its list's key, its name and its cells."""


def without_rows(document: Document) -> Document:
    return {key: part for key, part in document.items() if key != "catalogue"}


@lru_cache(maxsize=8)
def _rules_alone(text: str) -> Rules:
    return Rules.of(without_rows(documents.read(text))) if "catalogue" in text else Rules.parse(text)


def sound_ids(ruleset: Ruleset) -> Ids:
    """Those of the last draft that had no mistake, without the rows that wait in it."""
    return Ids(_rules_alone(ruleset.sound_draft), ruleset.sound_draft_ids)


def waiting(document: Document) -> NamedRows:
    """A file's rows, which stay in the draft until it is published."""
    lists = document.get("catalogue", {}).items()
    return {fold(name): (fold(of), name, cells) for of, rows in lists for name, cells in rows.items()}


def stored_rows(ruleset: Ruleset, ids: Ids, *, retired: bool = False, for_file: bool = False) -> NamedRows:
    """Of the lists that `ids` has. A file is made to be shared and cannot mark a secret, so it takes none."""
    rows = ruleset.rows.order_by("pk") if retired else ruleset.rows.filter(retired=False).order_by("pk")
    rows = rows.filter(secret=False) if for_file else rows
    fields = CustomRow.as_in_a_file if for_file else CustomRow.fields_in
    return {fold(row.name): (of, row.name, fields(row, ids)) for row in rows if (of := ids.list_key(row.of))}


def with_waiting_rows(sheets: QuerySet[CustomSheet], ids: Ids, rows: NamedRows) -> list[CustomSheet]:
    """As publishing will leave them: the `rows` that wait replace those with their names, in memory."""
    found = list(sheets.select_related("character").prefetch_related("spells", "possessions__item"))
    for sheet in found if rows else ():
        for row in (*sheet.spells.all(), *(one.item for one in sheet.held())):
            if fold(row.name) in rows:
                of, _name, given = rows[fold(row.name)]
                row.of, row.cells = ids.list_id(of), ids.row_to_store(of, services.cells_of(ids, of, given))
    return found


def as_tables(rows: NamedRows) -> Document:
    tables: Document = {}
    for of, name, cells in rows.values():
        tables.setdefault(of, {})[name] = cells
    return tables


def counts(ruleset: Ruleset) -> Counter[str]:
    """By the list's id."""
    rows = CustomRow.objects.filter(ruleset=ruleset, retired=False).order_by()
    return Counter(dict(rows.values_list("of").annotate(Count("pk"))))


@dataclass(frozen=True)
class Listing:
    label: str
    rows: int
    waiting: int
    url: str
    import_url: str
    """Both are empty until the list has been published."""


def listing(draft: Draft, section: str, key: str) -> Listing:
    ruleset, list_id = draft.ruleset, draft.ids.get(f"{section}.{key}", "")
    return Listing(
        getattr(draft.rules, section)[key].label,
        ruleset.rows.filter(of=list_id, retired=False).count(),
        sum(row.of == key for row in draft.rules.rows.values()),
        addresses.list_url(ruleset, list_id),
        addresses.import_url(ruleset, list_id),
    )


def published_listings(ruleset: Ruleset) -> list[Listing]:
    ids, found = ids_of(ruleset.version), counts(ruleset)
    lists = ((one.label, ids.list_id(key)) for key, one in ids.rules.lists.items())
    return [
        Listing(label, found[of], 0, addresses.list_url(ruleset, of), addresses.import_url(ruleset, of))
        for label, of in lists
    ]
