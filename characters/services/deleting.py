"""Deleting a sheet that nothing uses."""

from collections.abc import Iterable
from typing import Any

from django.contrib.admin.utils import NestedObjects
from django.db import DEFAULT_DB_ALIAS, connection, models, transaction
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..models import Character, DeletedSample, Phase, Summons
from ..portraits import set_portrait
from ..refusals import Refusal, SheetRefusedError
from .permissions import check_may_edit


def uses_of(character: Character) -> list[str]:
    """Why it cannot be deleted, in sentences. A model that points at sheets words its own: `sheet_use()`."""
    return sorted({_in_words(row) for row in _pointing_at(character)[0]})


def keep_from_deletion(pks: Iterable[int]) -> None:
    """Until the transaction ends, for sheets that a new row is about to point at. Their edits do not wait.

    PostgreSQL checks a foreign key only at the commit. SQLite has one writer at a time.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # Django has no shared lock
            cursor.execute("SELECT 1 FROM characters_character WHERE id = ANY(%s) FOR KEY SHARE", [list(pks)])


@transaction.atomic
def delete_sheet(character: Character, author: Member, seen: int | None) -> None:
    """`seen` is the revision that its author confirmed. Whoever may edit the whole sheet may delete it."""
    # Unlike an update, this lock waits for `keep_from_deletion`.
    stored = Character.objects.select_for_update().filter(pk=character.pk).first()
    if not stored:
        return
    check_may_edit(author, stored)
    users, own = _pointing_at(stored)
    if users:
        raise SheetRefusedError(Refusal.USED, _("This sheet is in use, so it can only be retired."))
    if stored.revision != seen:
        message = _("This sheet has changed since you opened the page. Check it, then confirm again.")
        raise SheetRefusedError(Refusal.STALE, message)
    if stored.key:
        DeletedSample.objects.get_or_create(key=stored.key)
    set_portrait(stored, None)
    for row in own:
        row.delete()
    stored.delete()


class _Sampler(NestedObjects):
    """One row of a table tells as much as a thousand. But phases name their boss, which may be the sheet."""

    def related_objects(self, related_model: Any, related_fields: Any, objs: Any) -> Any:
        rows = super().related_objects(related_model, related_fields, objs)
        return rows if related_model in (Phase, Summons) else rows[:1]


def _pointing_at(character: Character) -> tuple[set[models.Model], set[models.Model]]:
    """Rows that need it: those of others, then its own, as when a boss calls more of its kind."""
    collector = _Sampler(DEFAULT_DB_ALIAS)
    collector.collect([character])
    rows: set[models.Model] = set(collector.protected)
    for link in Character._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.SET_NULL:
            rows.update(link.field.model._base_manager.filter(**{link.field.name: character})[:1])
    own = {row for row in rows if row in collector.data.get(type(row), ())}
    return rows - own, own


def _in_words(row: models.Model) -> str:
    if sheet_use := getattr(row, "sheet_use", None):
        return str(sheet_use())
    return _("Something else on the site needs it ({kind}).").format(kind=row._meta.verbose_name)
