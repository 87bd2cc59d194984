"""Private links, for the site's bar and for a sheet, whose views cannot import this app."""

from django import template
from django.db import DatabaseError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.access import MemberRequest, absolute_url
from rpgcombat.write_failures import cause_of

from .. import devices
from ..audiences import overview
from ..models import Combat
from ..services import links

register = template.Library()


@register.simple_tag
def count_my_combats(request: HttpRequest | str) -> int | None:
    """The running combats that the home page lists; None for someone who plays in none, and holds no link."""
    if not isinstance(request, HttpRequest) or not hasattr(request, "user"):  # as on some error pages
        return None
    if not (request.user.is_authenticated or devices.tokens_of(request)):
        return None
    combats = overview.running_ids(devices.seats_played(request))
    if not (combats or devices.remembered(request)):
        return None
    if request.user.is_authenticated:
        combats.update(
            Combat.objects.run_by(request.user)
            .filter(ended_at=None, draft=False)
            .values_list("pk", flat=True)
        )
    return len(combats)


@register.inclusion_tag("combats/private_link.html")
def private_link(request: MemberRequest, character: Character) -> dict[str, object]:
    member = request.user
    if character.is_monster or not (member.may_run_combats or member.pk == character.owner_id):
        return {}
    if withheld := links.why_withheld(character, member):
        return {"withheld": withheld}
    try:
        link = links.link_of(character)
    except DatabaseError as error:  # it is made when it is first shown, and the sheet must still be read
        if not cause_of(error):
            raise
        return {"withheld": _("The server cannot make this link at the moment. Come back later.")}
    return {"url": absolute_url(request, link.get_absolute_url()), "sheet": character.pk}
