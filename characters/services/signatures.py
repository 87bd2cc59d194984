"""Turning a character's signature image on and off.

It shows a sheet to the whole web, so only its owner turns it on. A GM does so for a player who has no
account, as with a portrait, and may turn off anyone's.
"""

from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..history import recording
from ..models import Character, Signature
from ..models.change import Cause
from ..refusals import Refusal, SheetDeniedError


def can_be_shown(character: Character) -> bool:
    """The image bears the forum's name, so a GM must have approved its figures."""
    return character.approved and not character.is_monster and character.rulebook.is_published


def may_turn_off(member: Member, character: Character) -> bool:
    return member.is_active and (member.may_run_combats or member.pk == character.owner_id)


def may_turn_on(member: Member, character: Character) -> bool:
    return may_turn_off(member, character) and character.owner_id in (None, member.pk)


def turn_on(character: Character, author: Member) -> None:
    """If it is on already, it keeps its address."""
    with recording(character, author, Cause.EDIT):
        character.refresh_from_db()
        if not may_turn_on(Member.objects.get(pk=author.pk), character):
            raise SheetDeniedError(Refusal.NOT_YOURS, _("Only its player can turn on a character's image."))
        if not can_be_shown(character):
            raise SheetDeniedError(Refusal.NOT_IN_PLAY, _("Only an approved character can have an image."))
        Signature.objects.get_or_create(character=character)


def turn_off(character: Character, author: Member) -> None:
    with recording(character, author, Cause.EDIT):
        character.refresh_from_db()
        if not may_turn_off(Member.objects.get(pk=author.pk), character):
            message = _("Only its player and game masters can turn off a character's image.")
            raise SheetDeniedError(Refusal.NOT_YOURS, message)
        stop([character])


def stop(characters: list[Character], **signal: object) -> None:
    Signature.objects.filter(character__in=characters).delete()


def stop_all_of(member: Member, **signal: object) -> None:
    Signature.objects.filter(character__owner=member).delete()
