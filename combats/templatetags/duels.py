"""Challenges and trainings, on the home page and on sheets."""

from django import template
from django.http import HttpRequest

from characters.models import Character

from ..duels import lists
from ..duels.visitors import visitor_of
from ..services.entrants import able, why_unable

register = template.Library()


@register.inclusion_tag("combats/duels/home.html")
def duels_at_home(request: HttpRequest) -> dict[str, object]:
    visitor = visitor_of(request)
    return {
        "challenges": lists.challenges_of(visitor),
        "for_referee": lists.for_referee(visitor.member),
        "can_fight": bool(able(visitor.characters)),
        "is_member": bool(visitor.member),
    }


@register.inclusion_tag("combats/duels/sheet.html")
def duel_links(request: HttpRequest, character: Character) -> dict[str, object]:
    """On one's own sheet, to challenge and to train. On another's, to challenge it, if one has a match."""
    if character.is_monster or why_unable(character):
        return {}
    peers = able(visitor_of(request).characters.filter(system=character.system, ruleset=character.ruleset))
    return {"pk": character.pk, "is_own": character in peers, "has_a_match": bool(peers)}
