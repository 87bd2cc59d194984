"""A ruleset as a file, with its catalogue: checking one, importing it and exporting it."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from equipment.custom import services
from equipment.custom.rows import ids_of
from equipment.rulesets import Ruleset, RulesetVersion
from rpgcombat.community.models import Member
from rpgcombat.community.names import fold
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.documents import MAX_BYTES, Document
from rpgcombat.rules.custom.ids import Ids, IdTable, for_file
from rpgcombat.rules.custom.mistakes import RulesetError, located, path
from rpgcombat.rules.custom.ruleset import Rules

from . import catalogue, publishing
from .example_checks import verdicts

READ_AT_MOST = MAX_BYTES + 1


def rules_in(content: bytes) -> Rules:
    """Raises ValidationError, with each mistake and its place in the file."""
    try:
        return Rules.parse(documents.text_of_file(content))
    except RulesetError as error:
        raise ValidationError([located(one, _) for one in error.mistakes]) from None


def failed_examples(rules: Rules) -> list[str]:
    return [
        f"{path(('examples', rank))}{f' ({one.label})' if one.label else ''}: {miss}"
        for rank, one in enumerate(verdicts(rules))
        for miss in one.misses
    ]


def named(name: str) -> Ruleset | None:
    """By its name, or else by the one in its address."""
    every = list(Ruleset.objects.select_related("newest"))
    found = [one for one in every if fold(one.name) == fold(name)] or [
        one for one in every if one.slug == name
    ]
    return next(iter(found), None)


class Imported(NamedTuple):
    ruleset: Ruleset
    is_new: bool


@transaction.atomic
def take_in(rules: Rules, author: Member | None, *, may_replace: bool = True) -> Imported:
    """A new name is published at once. A known one becomes that ruleset's draft. Raises ValidationError."""
    document, ruleset = documents.read(rules.text), named(rules.name)
    if not ruleset or fold(ruleset.name) != fold(rules.name):
        ruleset = services.start(document, author)
        services.publish(ruleset, author)
        return Imported(ruleset, True)
    with services.lock(ruleset, author):
        if publishing.has_changes(ruleset) and not may_replace:
            message = _(
                "“{name}” has a draft that is not published. To replace it with this file, tick the box."
            )
            raise ValidationError(message.format(name=ruleset.name), "has_draft")
        ruleset.draft_notes = {}
        services.store_draft(ruleset, document, _ids_for(ruleset, document), is_sound=True)
        new = catalogue.as_tables(_new_rows(ruleset, Ids(rules, ruleset.draft_ids), document))
        document = catalogue.without_rows(document) | ({"catalogue": new} if new else {})
        services.store_draft(ruleset, document, ruleset.draft_ids, is_sound=True)
    return Imported(ruleset, False)


def _ids_for(ruleset: Ruleset, document: Document) -> IdTable:
    """The draft's own export means what the draft does, even where it has swapped two names."""
    if catalogue.without_rows(document) == catalogue.without_rows(documents.read(ruleset.sound_draft)):
        drafted: IdTable = ruleset.sound_draft_ids
        return drafted
    return for_file(document, ruleset.version.ids, ruleset.draft_ids)


def _new_rows(ruleset: Ruleset, ids: Ids, document: Document) -> catalogue.NamedRows:
    """Those that the catalogue does not already have as they are."""
    stored = catalogue.stored_rows(ruleset, ids)
    return {
        key: (of, name, cells)
        for key, (of, name, cells) in catalogue.waiting(document).items()
        if stored.get(key) != (of, name.strip(), services.cells_of(ids, of, cells))
    }


def exported(ruleset: Ruleset, version: RulesetVersion | None = None) -> str:
    """With no `version`, the last draft that had no mistake. It has today's rows, as far as they fit."""
    document = documents.read(version.text if version else ruleset.sound_draft)
    ids = ids_of(version) if version else catalogue.sound_ids(ruleset)
    rows = catalogue.stored_rows(ruleset, ids, for_file=True) | catalogue.waiting(document)
    while version != ruleset.version and (misfits := _misfits(ids.rules, rows)):
        rows = {key: row for key, row in rows.items() if row[1] not in misfits}
    return documents.write(
        catalogue.without_rows(document) | ({"catalogue": catalogue.as_tables(rows)} if rows else {})
    )


def _misfits(rules: Rules, rows: catalogue.NamedRows) -> set[str | int]:
    try:
        rules.checked_rows(rows.values())
    except RulesetError as error:
        return {one.place[2] for one in error.mistakes if one.place[0] == "catalogue"}
    return set()
