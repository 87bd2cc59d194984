"""What a sheet gives to paste on the forum: its copy, and its signature image."""

from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from rpgcombat.community.access import MemberRequest, member_of, members_only, site_address
from rpgcombat.community.markup.document import Run
from rpgcombat.community.markup.formats import MARKUPS, Markup
from rpgcombat.community.middleware import forum_of

from ..details import Details
from ..drawing.scenery import Scenery
from ..drawing.serving import drawn
from ..drawing.signature import SHAPES, Likeness
from ..forum_copy import blocks_of
from ..models import Character, Signature
from ..services import signatures
from .access import sheet_read_by


class ShownImage(NamedTuple):
    shape: str
    path: str
    address: str
    code: str


def for_the_forum(request: HttpRequest, character: Character, details: Details) -> dict[str, object]:
    """For `forum_copy.html` and `signature.html`. A reader who is no member has the character's link."""
    markup, member = MARKUPS[forum_of(request).post_format], member_of(request)
    site = site_address(request)
    context: dict[str, object] = {"forum_copy": markup.write(blocks_of(character, details, site))}
    if character.is_monster or (member and not signatures.may_turn_off(member, character)):
        return context
    on, can_be_shown = (
        Signature.objects.filter(character=character).first(),
        signatures.can_be_shown(character),
    )
    context["signature"] = {
        "can_be_shown": can_be_shown,
        "images": [_shown(on, shape, character.name, markup, site) for shape in SHAPES] if on else [],
        "may_turn_on": member and signatures.may_turn_on(member, character),
        "may_turn_off": member and on,
    }
    return context


def _shown(on: Signature, shape: str, name: str, markup: Markup, site: str) -> ShownImage:
    path = reverse("characters:signature", args=[on.token, shape])
    return ShownImage(shape, path, site + path, markup.line([Run(name, "image", site + path)]))


@members_only
@require_POST
def switch_signature(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    if request.POST.get("on"):
        signatures.turn_on(character, request.user)
        return redirect(f"{character.get_absolute_url()}#signature")
    signatures.turn_off(character, request.user)
    messages.success(request, _("The image of {name} is turned off.").format(name=character.name))
    return redirect(character)


@require_safe
def signature(request: HttpRequest, token: str, shape: str) -> HttpResponse:
    """For anyone who has the address. It shows the sheet, which learns nothing of a combat before its end."""
    sheets = Character.objects.select_related("ruleset__newest").exclude(owner__is_active=False)
    character = sheets.filter(signature__token=token).first()
    if not (character and signatures.can_be_shown(character)):
        raise Http404(_("There is no image at this address. Its player may have turned it off."))
    forum = forum_of(request)
    with translation.override(forum.language):
        response = drawn(request, SHAPES[shape], Scenery.of(forum), Likeness.of(character))
    patch_cache_control(response, public=True, no_cache=True)
    response["X-Robots-Tag"] = "noindex"
    return response
