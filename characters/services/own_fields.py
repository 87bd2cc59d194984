"""Staff define the forum's own fields."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from equipment.spreadsheets.headers import TableFinder, gist
from rpgcombat.community.models import Forum, Member

from ..models.own_fields import MAX_FIELDS, OwnField
from ..refusals import Refusal, SheetRefusedError
from ..spreadsheets.kinds import SheetKind, every_kind
from ..spreadsheets.own_fields import key_of
from .permissions import check_staff


@transaction.atomic
def define(field: OwnField, author: Member, *, name: str, kind: str, editors: str) -> None:
    """Add a field, or change one. Raises ValidationError, by the argument at fault if there is one."""
    _lock(field, author)
    if field.pk is None:
        _check_room()
    elif kind != field.kind and field.values.exists():
        message = _("Some sheets have a value in this field, so this cannot change. Add another field.")
        raise ValidationError({"kind": message})
    if name != field.name and (problem := _why_not_named(field, name)):
        raise ValidationError({"name": problem})
    field.name, field.kind, field.editors = name, kind, editors
    field.full_clean()
    field.save()


@transaction.atomic
def remove(field: OwnField, author: Member) -> bool:
    """Only a field that no sheet has filled in is deleted. Returns whether it was kept."""
    _lock(field, author)
    field.removed = field.values.exists()
    if field.removed:
        field.save(update_fields=["removed"])
    else:
        field.delete()
    return field.removed


@transaction.atomic
def bring_back(field: OwnField, author: Member) -> None:
    _lock(field, author)
    if field.removed:
        _check_room()
        field.removed = False
        field.save(update_fields=["removed"])


def _lock(field: OwnField, author: Member) -> None:
    Forum.locked()  # names and the limit concern all the fields
    check_staff(author)
    if field.pk:
        try:
            field.refresh_from_db(from_queryset=OwnField.objects.select_for_update())
        except OwnField.DoesNotExist:
            raise SheetRefusedError(Refusal.GONE, _("This field has been deleted.")) from None


def _check_room() -> None:
    if OwnField.in_use().count() >= MAX_FIELDS:
        message = _("Sheets take at most {limit} fields. Remove one first.")
        raise SheetRefusedError(Refusal.LIMIT, message.format(limit=MAX_FIELDS))


def _why_not_named(field: OwnField, name: str) -> str:
    """A spreadsheet must tell its column from every other, even in a system that is not offered yet."""
    if not gist(name):
        return _("The name needs a letter or a digit.")
    for other in OwnField.objects.exclude(pk=field.pk):
        if gist(other.name) == gist(name):
            removed = _("A removed field is named “{name}”. Bring it back, or rename it.")
            return (removed if other.removed else _("There is already a field “{name}”.")).format(name=other)
    for kind in every_kind().values():
        if isinstance(kind, SheetKind):
            others = [column for column in kind.columns() if column.key != key_of(field)]
            if column := TableFinder(kind, others).any_column_for(name):
                message = _("Spreadsheets already read this name as “{column}” ({kind}). Choose another.")
                return message.format(column=column.header, kind=kind)
    return ""
