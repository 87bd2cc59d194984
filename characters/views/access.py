"""Finding a sheet for a member. Players read the characters' sheets, and never a monster's."""

from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from rpgcombat.community.models import Member

from ..models import Character
from ..search import seen_by
from ..services.permissions import check_may_edit, check_may_equip

require_form = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def revision_seen(request: HttpRequest, character: Character) -> int | None:
    """None unless the form that was sent showed the sheet as it is now."""
    return character.revision if str(character.revision) == request.POST.get("revision") else None


def sheet_read_by(member: Member, pk: int) -> Character:
    return get_object_or_404(seen_by(member), pk=pk)


def sheet_equipped_by(member: Member, pk: int) -> Character:
    character = sheet_read_by(member, pk)
    check_may_equip(member, character)
    return character


def sheet_edited_by(member: Member, pk: int) -> Character:
    character = sheet_read_by(member, pk)
    check_may_edit(member, character)
    return character
