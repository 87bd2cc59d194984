"""Creating and changing one sheet."""

from collections.abc import Callable, Mapping

from django.http import QueryDict
from django.utils.translation import gettext as _

from equipment.rulebooks import Rulebook
from rpgcombat.community.models import Member

from ..forms.sheet import SheetForm
from ..history import recording
from ..models.change import Cause
from ..models.character import Character
from ..models.own_fields import OwnField
from ..own_fields import Typed, set_value
from ..portraits import set_portrait
from ..refusals import Refusal, SheetRefusedError
from ..registry import SYSTEMS
from .permissions import (
    check_gm,
    check_may_edit,
    check_may_equip,
    check_may_fill_in,
    check_staff,
    check_system_offered,
)


def blank_sheet(rulebook: Rulebook, author: Member, *, is_monster: bool = False) -> Character:
    """An unsaved sheet, for a form. A player's belongs to them, and waits for approval."""
    character = Character(system=rulebook.system, ruleset=rulebook.ruleset, is_monster=is_monster)
    if not author.may_run_combats:
        character.owner, character.approved = author, False
    return character


def save_sheet(form: SheetForm, author: Member) -> Character:
    """Create or edit a whole sheet. After a refusal, the form's instances may hold the undone write."""
    character = form.character
    reason = form.cleaned_data.get("reason", "") if form.is_valid() else ""
    with recording(character, author, Cause.EDIT, reason=reason) as record:
        check_may_edit(author, record.stored or character)
        if not record.stored:
            check_system_offered(character.rulebook, author)
        elif not character.lock(seen=character.revision):  # changed since this request read it
            raise _stale()
        if not form.is_valid():
            raise _invalid()
        character.check_name(form.cleaned_data["name"])
        # Only from a page that showed the refusal: one that was opened before it is no answer.
        if character.owner_id == author.pk and "answers_refusal" in form.data:
            character.refused = False
        form.store()
        check_may_edit(author, character)  # a player may not give the sheet away, or approve it
        _write_fields(character, author, form.own_values())
    return character


def fill_in_fields(character: Character, author: Member, values: Mapping[OwnField, Typed]) -> None:
    """Change only some of the forum's own fields, as a player still may once the sheet is approved."""
    with recording(character, author, Cause.EDIT) as record:
        if record.stored and record.stored.revision != character.revision:
            raise _stale()
        _write_fields(character, author, values)


def _write_fields(character: Character, author: Member, values: Mapping[OwnField, Typed]) -> None:
    if values:
        check_may_fill_in(author, character, values)
    for field, typed in values.items():
        set_value(character, field, typed)


def change_loadout(character: Character, author: Member, choices: QueryDict) -> None:
    """`choices` are the data of the system's loadout form."""
    with recording(character, author, Cause.LOADOUT):
        character.refresh_from_db()
        check_may_equip(author, character)
        form = SYSTEMS[character.system].loadout_form(character, choices)
        if not form.is_valid():
            raise _invalid()
        form.store()


def change_portrait(character: Character, author: Member, picture: bytes | None) -> None:
    """`picture` comes from a `PortraitForm`; None removes the portrait."""
    with recording(character, author, Cause.EDIT):
        character.refresh_from_db()
        check_may_equip(author, character)
        set_portrait(character, picture)


def approve(character: Character, author: Member, seen: int | None) -> None:
    """`seen` is the revision that the GM read, since its player may still be editing it."""
    with recording(character, author, Cause.APPROVAL):
        check_gm(author)
        character.refresh_from_db()
        if not character.approved and seen != character.revision:
            message = _("This sheet has changed since you read it. Check it again, then approve it.")
            raise SheetRefusedError(Refusal.STALE, message)
        character.approved, character.refused = True, False
        character.save(update_fields=["approved", "refused"])


def refuse(character: Character, author: Member, seen: int | None, reason: str) -> None:
    """Send a sheet that waits for approval back to its player. `seen` is as for `approve`."""
    with recording(character, author, Cause.REFUSAL, reason=reason):
        check_gm(author)
        character.refresh_from_db()
        if character.approved or character.retired:
            raise SheetRefusedError(Refusal.STALE, _("This sheet no longer waits for approval."))
        if seen != character.revision:
            message = _("This sheet has changed since you opened the page. Check it, then confirm again.")
            raise SheetRefusedError(Refusal.STALE, message)
        character.refused = True
        character.save(update_fields=["refused"])


def set_retired(
    character: Character, author: Member, retired: bool, cause: Cause = Cause.EDIT, reason: str = ""
) -> None:
    with recording(character, author, cause, reason=reason):
        check_gm(author)
        character.lock()
        character.retired = retired
        character.save(update_fields=["retired"])


def set_open_for_training(monster: Character, author: Member, is_open: bool) -> None:
    """Closing it leaves the trainings under way as they are."""
    with recording(monster, author, Cause.EDIT):
        check_gm(author)
        if not monster.is_monster:
            raise SheetRefusedError(Refusal.NOT_A_MONSTER, _("Only a monster can be opened for training."))
        monster.open_for_training = is_open
        monster.save(update_fields=["open_for_training"])


def save_from_admin(
    character: Character, author: Member, save_inlines: Callable[[], None], reason: str = ""
) -> None:
    """The sheet and its figures make one entry in the history."""
    with recording(character, author, Cause.ADMIN, reason=reason) as record:
        check_staff(author)
        if not record.stored or record.stored.revision != character.revision:
            raise _stale()
        record.stored.check_name(character.name)
        character.refused &= not character.approved
        character.save()
        save_inlines()


def _stale() -> SheetRefusedError:
    return SheetRefusedError(Refusal.STALE, _("This sheet was changed a moment ago. Try again."))


def _invalid() -> SheetRefusedError:
    return SheetRefusedError(Refusal.INVALID, _("Nothing was saved: the form has errors."))
