"""For whom a visitor asks to be told: that depends on the page that they ask from."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse

from rpgcombat.community.access import member_of
from rpgcombat.community.models import Member

from .. import devices
from ..access import link_opened_by
from ..models import Seat
from ..models.links import PlayerLink
from . import browsers, contacts, vapid
from .contacts import Holder
from .news import Reader


def holders(request: HttpRequest, token: str) -> list[Holder]:
    """The widest first. With no `token`, the account and all the links that this browser remembers.

    With a seat's, also the account or the character's link that leads there, if the visitor has it.
    """
    member = member_of(request)
    tokens = devices.tokens_of(request)
    links = PlayerLink.objects.filter(token__in=tokens).select_related("character")
    seats = Seat.objects.filter(for_player=True).select_related("character")
    if not token:
        own = links.filter(character__in=devices.characters_played(request))
        running = seats.filter(pk__in=devices.seats_played(request), token__in=tokens, combat__ended_at=None)
        return [*filter(None, [member]), *own, *running]
    holder = seats.filter(token=token).first() or link_opened_by(token)
    character = holder.character
    owner = [member] if member and character and character.owner_id == member.pk else []
    return [*owner, *(links.filter(character=character) if isinstance(holder, Seat) else ()), holder]


def can_be_told(request: HttpRequest, token: str) -> bool:
    """Not if all that the browser holds are the links of combats that are over."""
    return bool(token or request.user.is_authenticated or holders(request, token))


def address(name: str, token: str) -> str:
    return reverse(f"combats:{name}", args=[token] if token else [])


@dataclass(frozen=True)
class Switch:
    """What the button "Notify me" shows."""

    is_on: bool
    follows_something: bool
    """The browser may get the notices of another link or account."""
    language: str
    key: str
    subscribe_url: str
    settings_url: str


def switch(request: HttpRequest, token: str) -> Switch:
    own = browsers.contacts_of(request)
    wanted = map(_reader, holders(request, token) if own else ())
    return Switch(
        is_on=bool(own) and all(any(contacts.reaches(one, reader) for one in own) for reader in wanted),
        follows_something=bool(own),
        language=own[0].browser.language if own and own[0].browser else "",
        key=vapid.public_key(),
        subscribe_url=address("subscribe", token),
        settings_url=address("notices", token),
    )


def _reader(holder: Holder) -> Reader:
    if isinstance(holder, Member):
        return Reader("", holder.pk)
    owner = holder.character.owner_id if holder.character else None
    return Reader("", owner, holder.character_id, holder.pk if isinstance(holder, Seat) else None)
