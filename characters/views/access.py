"""GMs and staff may do anything to a sheet. Players read the characters', and never a monster's."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from rpgcombat.community.models import Member

from ..models import Character

require_form = require_http_methods(["GET", "HEAD", "POST"])


def may_dress(member: Member, character: Character) -> bool:
    """Change its portrait and its loadout."""
    return member.may_run_combats or (character.owner_id == member.pk and not character.retired)


def may_edit(member: Member, character: Character) -> bool:
    return member.may_run_combats or (may_dress(member, character) and not character.approved)


def sheet_read_by(member: Member, pk: int) -> Character:
    sheets = Character.objects.all()
    return get_object_or_404(sheets if member.may_run_combats else sheets.filter(is_monster=False), pk=pk)


def sheet_dressed_by(member: Member, pk: int) -> Character:
    character = sheet_read_by(member, pk)
    if not may_dress(member, character):
        raise PermissionDenied(
            _("Only game masters can change a sheet that is not yours, or that is retired.")
        )
    return character


def sheet_edited_by(member: Member, pk: int) -> Character:
    character = sheet_dressed_by(member, pk)
    if not may_edit(member, character):
        raise PermissionDenied(
            _("This sheet is approved: you can change only its portrait and loadout. Ask a game master.")
        )
    return character
