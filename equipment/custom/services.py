"""Every write to a ruleset: starting one, saving its draft, and publishing that as a version."""

from collections.abc import Iterator
from contextlib import contextmanager
from unicodedata import category

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.text import slugify
from django.utils.translation import gettext as _

from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import fold
from rpgcombat.rules.custom import documents, ids
from rpgcombat.rules.custom.documents import Document
from rpgcombat.rules.custom.ids import Ids, IdTable
from rpgcombat.rules.custom.reading import MAX_ROWS
from rpgcombat.rules.custom.ruleset import Rules, survey
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.formulas import values

from ..rows import FreeKeys, numbered
from ..rulesets import Ruleset, RulesetVersion
from .rows import CustomRow, ids_of, rows_in


def check_staff(author: Member | None) -> None:
    """With no author, it is a command: whoever runs the server may do anything."""
    if author and not (author.is_staff and author.is_active):
        raise PermissionDenied


@transaction.atomic
def start(document: Document, author: Member | None, template: str = "") -> Ruleset:
    """A new ruleset, which only staff see until it is published. Raises RulesetError or ValidationError."""
    check_staff(author)
    name = Rules.of(document).name
    Forum.locked()  # so that two cannot take one name
    check_name(name, None)
    stem = slugify(fold(name))[:50].strip("-_") or "rules"
    slug = next(one for one in numbered(stem) if not Ruleset.objects.filter(slug=one).exists())
    ruleset = Ruleset.objects.create(system=SYSTEM.key, slug=slug, name=name, template=template)
    _add_version(ruleset, 0, document, ids.completed({}, document), author)
    return ruleset


def check_name(name: str, ruleset: Ruleset | None) -> None:
    _check_printable(name)
    others = Ruleset.objects.exclude(pk=ruleset.pk if ruleset else 0)
    if fold(name) in map(fold, others.values_list("name", flat=True)):
        raise ValidationError(_("Another ruleset is called “{name}”.").format(name=name), "name_taken")


def _check_printable(name: str) -> None:
    if any(category(char) == "Cc" for char in name) or not any(category(char)[0] in "LNPS" for char in name):
        message = _("The name “{name}” has a line break or an invisible character.")
        raise ValidationError(message.format(name=" ".join(name.replace("\0", " ").split())), "unprintable")


@contextmanager
def lock(ruleset: Ruleset, author: Member | None) -> Iterator[None]:
    """Other writers wait, on any database. `ruleset` is read again, and its revision raised."""
    check_staff(author)
    with transaction.atomic():
        Ruleset.objects.filter(pk=ruleset.pk).update(revision=F("revision") + 1)
        ruleset.refresh_from_db()
        yield


def former_ids(ruleset: Ruleset) -> list[IdTable]:
    return list(ruleset.versions.values_list("ids", flat=True))


def store_draft(
    ruleset: Ruleset, document: Document, table: IdTable, *, is_sound: bool | None = None
) -> None:
    """Under the lock. The draft may have mistakes. `table` is `draft_ids`, with what was renamed `moved`."""
    ruleset.draft = documents.write(document)
    ruleset.draft_ids = ids.completed(table, document, former_ids(ruleset))
    if not survey(document)[1].mistakes if is_sound is None else is_sound:
        ruleset.sound_draft, ruleset.sound_draft_ids = ruleset.draft, ruleset.draft_ids
    ruleset.save()


def publish(ruleset: Ruleset, author: Member | None) -> RulesetVersion:
    """Raises RulesetError if the draft or a row of the catalogue is at fault, or ValidationError."""
    with lock(ruleset, author):
        forum = Forum.locked()
        check_name(Rules.parse(ruleset.draft).name, ruleset)
        number = ruleset.version.number + 1
        version = _add_version(ruleset, number, documents.read(ruleset.draft), ruleset.draft_ids, author)
        rows_in(ids_of(version), ruleset.rows.all())
        if ruleset.system not in forum.systems:
            forum.systems = [*forum.systems, ruleset.system]
            forum.save()
    return version


def _add_version(
    ruleset: Ruleset, number: int, document: Document, table: IdTable, author: Member | None
) -> RulesetVersion:
    """The document's rows go to the catalogue, in place of those with the same names."""
    text = documents.write({key: part for key, part in document.items() if key != "catalogue"})
    version = ruleset.versions.create(number=number, text=text, ids=table, author=author)
    _store_rows(ruleset, ids_of(version), document.get("catalogue", {}))
    ruleset.newest, ruleset.name, ruleset.draft_notes = version, Rules.parse(text).name, {}
    ruleset.draft, ruleset.draft_ids = ruleset.sound_draft, ruleset.sound_draft_ids = text, table
    ruleset.save()
    return version


def _store_rows(ruleset: Ruleset, known: Ids, catalogue: Document) -> None:
    stored = {values.fold(row.name): row for row in ruleset.rows.all()} if catalogue else {}
    new, changed = list[CustomRow](), list[CustomRow]()
    for key, rows in catalogue.items():
        of = values.fold(key)
        for name, given in rows.items():
            _check_printable(name)
            filled = (
                name.strip(),
                known.list_id(of),
                False,
                known.row_to_store(of, cells_of(known, of, given)),
            )
            row = stored.get(values.fold(name)) or CustomRow(ruleset=ruleset)
            if filled != (row.name, row.of, row.retired, row.cells):
                row.name, row.of, row.retired, row.cells = filled
                numbers = (field for field, cell in given.items() if not isinstance(cell, str))
                row.unquoted = [known.field_id(of, values.fold(field)) for field in numbers]
                (changed if row.pk else new).append(row)
    if new and len(new) + len(stored) > MAX_ROWS:
        message = _(
            "A catalogue has at most {limit} rows, retired ones included. This one would have {count}."
        )
        raise ValidationError(message.format(limit=MAX_ROWS, count=len(new) + len(stored)), "too_many_rows")
    if new:
        keys = FreeKeys(CustomRow)
        for row in new:
            row.key = keys.take(row)
    CustomRow.objects.bulk_create(new)
    columns = ["name", "folded_name", "of", "retired", "cells", "unquoted"]
    CustomRow.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=columns)


def cells_of(known: Ids, of: str, given: Document) -> dict[str, str]:
    """A file's row of the list `of`, as the catalogue keeps it, but still by key."""
    fields = known.rules.lists[of].fields
    cells = {values.fold(field): as_text(cell) for field, cell in given.items()}
    return cells | {one: values.fold(cells[one]) for one in cells if fields[one].kind == "effect"}


def as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else format(cell, "d" if isinstance(cell, int) else "f")
