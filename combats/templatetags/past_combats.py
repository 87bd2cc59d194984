"""A character's combats, for its sheet: that page belongs to a lower app, which cannot import this one."""

from itertools import islice

from django import template

from characters.models import Character
from rpgcombat.community.access import MemberRequest

from ..audiences.overview import fought_by

register = template.Library()
A_PAGE = 10


@register.simple_tag
def past_combats(request: MemberRequest, character: Character) -> dict[str, object]:
    """A page of them. They are not counted, as a count could tell of a place in reserve."""
    asked = request.GET.get("before", "")
    before = int(asked) if asked.isascii() and asked.isdigit() and len(asked) < 10 else None
    found = list(islice(fought_by(character, request.user, before, at_a_time=A_PAGE + 1), A_PAGE + 1))
    return {
        "combats": [listed for _pk, listed in found[:A_PAGE]],
        "is_first": before is None,
        "older": found[A_PAGE - 1][0] if len(found) > A_PAGE else None,
    }
