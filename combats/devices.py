"""The private links that a browser has opened. A cookie keeps them, so that a player needs no account."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from characters.models import Character

COOKIE = "links"
MOST_LINKS = 40


def tokens_of(request: HttpRequest) -> list[str]:
    """Newest first. They are characters' or seats', and some may have been replaced since."""
    tokens = request.COOKIES.get(COOKIE, "").split(".")[:MOST_LINKS]
    return [token for token in tokens if token.isascii() and token.isalnum()]


def characters_played(request: HttpRequest) -> QuerySet[Character]:
    """The signed-in member's own, and those whose link this browser has opened."""
    mine = Q(player_link__token__in=tokens_of(request))
    if request.user.is_authenticated:
        mine |= Q(owner=request.user)
    return Character.objects.filter(mine, is_monster=False)
