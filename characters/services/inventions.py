"""Rows of the catalogue that a GM makes, edits and deletes from a monster's sheet."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.inventables import Inventable
from equipment.rows import OWN_PREFIX, HeldRow
from rpgcombat.community.models import Member

from ..forms.inventions import InventionForm
from ..history import recording
from ..holdings import bosses_naming, first_names, other_holders
from ..models.change import Cause
from ..models.character import Character
from ..refusals import Refusal, SheetDeniedError, SheetRefusedError
from ..registry import SYSTEMS
from .permissions import check_gm, check_may_edit


def invention_form(
    monster: Character, kind: Inventable, row: HeldRow | None, data: QueryDict | None = None
) -> InventionForm:
    return InventionForm(monster, kind, row, SYSTEMS[monster.system].gift_form, data)


def find_invention(kind: Inventable, pk: int) -> HeldRow | None:
    """None if it does not exist. One of the staff's public rows is denied."""
    row: HeldRow | None = kind.inventions().filter(pk=pk).first()
    if not row and kind.rows().filter(pk=pk).exists():
        message = _("This row belongs to the staff’s public catalogue. It is edited in the admin.")
        raise SheetDeniedError(Refusal.NOT_STAFF, message)
    return row


def invent(monster: Character, kind: Inventable, data: QueryDict, author: Member) -> HeldRow:
    """The monster gets the new row. It holds or wears a piece of gear, if its loadout allows."""
    with _writing(monster, kind, author):
        row = _store(invention_form(monster, kind, None, data))
        SYSTEMS[monster.system].loadout_form.put_on(monster, row)
    return row


def edit_invention(monster: Character, kind: Inventable, pk: int, data: QueryDict, author: Member) -> HeldRow:
    with _writing(monster, kind, author):
        return _store(invention_form(monster, kind, _locked(kind, pk), data))


def delete_invention(monster: Character, kind: Inventable, pk: int, author: Member) -> None:
    """It leaves the monster's sheet. Combats have their own copy of it."""
    with _writing(monster, kind, author):
        row = _locked(kind, pk)
        if reason := why_it_stays(monster, row):
            raise SheetRefusedError(Refusal.INVALID, reason)
        for held in monster.figures.possessions.select_related("item"):
            if held.item == row:
                held.delete()
        row.delete()


def why_it_stays(monster: Character, row: HeldRow) -> str:
    """Nothing if it can be deleted from this monster's sheet."""
    if not row.key.startswith(OWN_PREFIX):  # the next upgrade would bring it back, and in public
        return _("It comes with the site, so it cannot be deleted. Staff can retire it in the admin.")
    phases = (_("a phase of {boss}").format(boss=boss) for boss in bosses_naming(row, monster.rulebook))
    if users := [*other_holders(row, monster), *row.rows_naming_it(), *phases]:
        return _("It cannot be deleted while it is used by: {names}.").format(names=first_names(users))
    return ""


@contextmanager
def _writing(monster: Character, kind: Inventable, author: Member) -> Iterator[None]:
    with transaction.atomic():
        kind.lock()
        with recording(monster, author, Cause.EDIT) as record:
            check_gm(author)
            if not (record.stored and record.stored.is_monster):
                raise SheetRefusedError(
                    Refusal.NOT_A_MONSTER, _("Inventions are made from a monster’s sheet.")
                )
            check_may_edit(author, record.stored)
            yield


def _locked(kind: Inventable, pk: int) -> HeldRow:
    list(kind.model._base_manager.filter(pk=pk).select_for_update().values_list("pk"))
    if row := find_invention(kind, pk):
        return row
    raise SheetRefusedError(Refusal.STALE, _("This invention has been deleted."))


def _store(form: InventionForm) -> HeldRow:
    if not form.is_valid():
        raise SheetRefusedError(Refusal.INVALID, _("Nothing was saved: the form has errors."))
    form.store()
    return form.row
