"""The private links that a browser has opened. A cookie keeps them, so that a player needs no account."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from characters.models import Character
from rpgcombat.community.cookies import set_cookie

from .models import Seat
from .models.links import PlayerLink
from .rivals import rivals_of

COOKIE = "links"
OWNERS_COOKIE = "owners"
MOST_LINKS = 40


@dataclass(frozen=True)
class Remembered:
    token: str
    url: str
    name: str
    is_characters: bool
    """If not, it is a seat's."""


def tokens_of(request: HttpRequest) -> list[str]:
    """Newest first. They are characters' or seats', and some may have been replaced since."""
    tokens = request.COOKIES.get(COOKIE, "").split(".")[:MOST_LINKS]
    return [token for token in tokens if token.isascii() and token.isalnum()]


def _opened(request: HttpRequest) -> Q:
    """For links or seats. A GM who once tried a player's link gets nothing from it while duelling them."""
    tokens, member = tokens_of(request), request.user
    opened = Q(token__in=tokens)
    if tokens and member.is_authenticated and member.may_run_combats:
        kept = vars(request)  # a page asks several times, and the query is slow to build
        if "rivals" not in kept:
            kept["rivals"] = list(rivals_of(member).values_list("pk", flat=True))
        opened &= ~Q(character__in=kept["rivals"])
    return opened


def characters_played(request: HttpRequest) -> QuerySet[Character]:
    """The signed-in member's own, and those whose link this browser has opened."""
    mine = Q(player_link__in=PlayerLink.objects.filter(_opened(request)))
    if request.user.is_authenticated:
        mine |= Q(owner=request.user)
    return Character.objects.filter(mine, is_monster=False)


def seats_played(request: HttpRequest) -> QuerySet[Seat]:
    """Those of `characters_played`, and those whose own link this browser has opened. Some may be secret."""
    mine = _opened(request) | Q(character__in=characters_played(request))
    return Seat.objects.filter(mine, for_player=True)


def remembered(request: HttpRequest) -> list[Remembered]:
    """Newest first, without those that were replaced, nor the seats that a character's link leads to."""
    if not (tokens := tokens_of(request)):
        return []
    links = list(PlayerLink.objects.filter(_opened(request)).select_related("character"))
    seats = Seat.objects.filter(_opened(request), for_player=True).select_related("combat")
    found = [Remembered(one.token, one.get_absolute_url(), one.character.name, True) for one in links] + [
        Remembered(one.token, one.get_absolute_url(), one.combat.title, False)
        for one in seats.exclude(character__in=[link.character_id for link in links])
    ]
    return sorted(found, key=lambda one: tokens.index(one.token))


def remember(request: HttpRequest, token: str) -> None:
    """It counts for the rest of this request. Call `save` for it to last."""
    _hold(request, [token, *tokens_of(request)])
    _hold(request, [one.token for one in remembered(request)])


def forget(request: HttpRequest, token: str) -> None:
    """Call `save` for it to last."""
    _hold(request, [one.token for one in remembered(request) if one.token != token])


def _hold(request: HttpRequest, tokens: list[str]) -> None:
    request.COOKIES[COOKIE] = ".".join(dict.fromkeys(tokens))


def save(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if tokens := ".".join(tokens_of(request)):
        set_cookie(response, COOKIE, tokens)
    else:
        response.delete_cookie(COOKIE, samesite="Lax")
    return response


def owners_seen(request: HttpRequest) -> list[str]:
    """The ids of the members who have played on this browser while signed in, newest first."""
    owners = request.COOKIES.get(OWNERS_COOKIE, "").split(".")[:MOST_LINKS]
    return [one for one in owners if one.isascii() and one.isdigit()]


def note_owner(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """It outlasts signing out, as the member's open tabs and history do."""
    owners = ".".join(dict.fromkeys([str(request.user.pk), *owners_seen(request)]))
    set_cookie(response, OWNERS_COOKIE, owners)
    return response
