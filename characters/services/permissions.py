"""Who may write to a sheet. Services ask under the lock; views ask too, before they show a form.

GMs and staff may do anything. A player may change the portrait and the loadout of their own sheet, and
all of it until it is approved. Each of the forum's own fields says if a player may change it.
Until a ruleset is published, its sheets are for staff alone.
"""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from equipment.rulebooks import Rulebook, usable_rulebooks
from rpgcombat.community.models import Forum, Member

from ..models import Character, OwnField
from ..refusals import Refusal, SheetDeniedError, SheetRefusedError


def _is_gm(member: Member | None) -> bool:
    return member is not None and member.is_active and member.may_run_combats


def _as_now(member: Member | None) -> Member | None:
    """A role can be withdrawn while a request is under way."""
    return Member.objects.filter(pk=member.pk, is_active=True).first() if member else None


def may_equip(member: Member, character: Character) -> bool:
    """Change its loadout and its portrait."""
    if not (member.is_staff or character.rulebook.is_published):
        return False
    own = member.is_active and character.owner_id == member.pk and not character.is_monster
    return _is_gm(member) or (own and not character.retired)


def may_edit(member: Member, character: Character) -> bool:
    return may_equip(member, character) and (_is_gm(member) or not character.approved)


def fields_open_to(member: Member, character: Character) -> list[OwnField]:
    """Of the forum's own fields, for a member who `may_equip` the sheet."""
    fields = OwnField.in_use()
    if _is_gm(member):
        return list(fields)
    drafting = [] if character.approved else [OwnField.Editors.DRAFT]
    return list(fields.filter(editors__in=[OwnField.Editors.PLAYER, *drafting]))


def check_gm(member: Member | None) -> None:
    if not _is_gm(_as_now(member)):
        raise SheetDeniedError(Refusal.NOT_GM, _("Only game masters can do this."))


def check_staff(member: Member) -> None:
    if not member.is_still_staff():
        raise SheetDeniedError(Refusal.NOT_STAFF, _("Only staff can do this."))


def check_may_equip(member: Member, character: Character) -> Member:
    """Returns the member as the database has them now."""
    if not ((now := _as_now(member)) and may_equip(now, character)):
        message = _("Only game masters can change a sheet that is not yours, or that is retired.")
        raise SheetDeniedError(Refusal.NOT_YOURS, message)
    return now


def check_may_edit(member: Member, character: Character) -> None:
    now = check_may_equip(member, character)
    if not may_edit(now, character):
        message = _(
            "This sheet is approved: you can no longer change its figures or possessions. Ask a game master."
        )
        raise SheetDeniedError(Refusal.APPROVED, message)


def check_may_fill_in(member: Member, character: Character, fields: Iterable[OwnField]) -> None:
    if set(fields) - set(fields_open_to(check_may_equip(member, character), character)):
        raise SheetDeniedError(Refusal.NOT_GM, _("Only game masters can change this field."))


def check_system_offered(rulebook: Rulebook, member: Member) -> None:
    """For a new sheet. Stored sheets of any system can still be edited."""
    if rulebook.key not in usable_rulebooks(Forum.current(), member):
        message = _("This forum does not play this rule system, so it takes no new sheet for it.")
        raise SheetRefusedError(Refusal.SYSTEM_NOT_OFFERED, message)
