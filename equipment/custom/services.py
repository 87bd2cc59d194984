"""Every write to a ruleset: starting one, saving its draft, and publishing that as a version."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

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
from rpgcombat.rules.custom.ruleset import Rules, survey
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.formulas import values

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
    _check_name(name, None)
    stem = slugify(fold(name))[:50].strip("-_") or "rules"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = next(one for one in slugs if not Ruleset.objects.filter(slug=one).exists())
    ruleset = Ruleset.objects.create(system=SYSTEM.key, slug=slug, name=name, template=template)
    _add_version(ruleset, 0, document, ids.completed({}, document), author)
    return ruleset


def _check_name(name: str, ruleset: Ruleset | None) -> None:
    others = Ruleset.objects.exclude(pk=ruleset.pk if ruleset else 0)
    if fold(name) in map(fold, others.values_list("name", flat=True)):
        raise ValidationError(_("Another ruleset is called “{name}”.").format(name=name), "name_taken")


@contextmanager
def lock(ruleset: Ruleset, author: Member | None) -> Iterator[None]:
    """Other writers wait, on any database. `ruleset` is read again, and its revision raised."""
    check_staff(author)
    with transaction.atomic():
        Ruleset.objects.filter(pk=ruleset.pk).update(revision=F("revision") + 1)
        ruleset.refresh_from_db()
        yield


def store_draft(ruleset: Ruleset, document: Document, table: IdTable) -> None:
    """Under the lock. The draft may have mistakes. `table` is `draft_ids`, with what was renamed `moved`."""
    former = list(ruleset.versions.values_list("ids", flat=True))
    ruleset.draft, ruleset.draft_ids = documents.write(document), ids.completed(table, document, former)
    if not survey(document)[1].mistakes:
        ruleset.sound_draft, ruleset.sound_draft_ids = ruleset.draft, ruleset.draft_ids
    ruleset.save()


def publish(ruleset: Ruleset, author: Member | None) -> RulesetVersion:
    """Raises RulesetError if the draft or a row of the catalogue is at fault, or ValidationError."""
    with lock(ruleset, author):
        forum = Forum.locked()
        _check_name(Rules.parse(ruleset.draft).name, ruleset)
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
    ruleset.newest, ruleset.name = version, Rules.parse(text).name
    ruleset.draft, ruleset.draft_ids = ruleset.sound_draft, ruleset.sound_draft_ids = text, table
    ruleset.save()
    return version


def _store_rows(ruleset: Ruleset, known: Ids, catalogue: Document) -> None:
    stored = {values.fold(row.name): row for row in ruleset.rows.all()}
    for key, rows in catalogue.items():
        of = values.fold(key)
        for name, given in rows.items():
            row = stored.get(values.fold(name)) or CustomRow(ruleset=ruleset)
            fields = known.rules.lists[of].fields
            cells = {values.fold(field): _as_text(cell) for field, cell in given.items()}
            cells |= {one: values.fold(cells[one]) for one in cells if fields[one].kind == "effect"}
            row.name, row.of, row.retired = name.strip(), known.list_id(of), False
            row.cells = known.row_to_store(of, cells)
            row.save()


def _as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else format(cell, "d" if isinstance(cell, int) else "f")
