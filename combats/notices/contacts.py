"""Who has asked to be told, and by what right."""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from characters.models import Character
from rpgcombat.community.models import Member

from ..models import Seat
from ..models.links import PlayerLink
from ..models.notices import Contact
from .news import Reader

Holder = Member | PlayerLink | Seat
"""An account, or one of the two kinds of private link."""


def of(holders: Iterable[Holder]) -> QuerySet[Contact]:
    """Even those that no longer count."""
    theirs = Q(pk__in=[])
    for holder in holders:
        theirs |= Q(**{_field(holder): holder})
    return Contact.objects.filter(theirs)


def new(holder: Holder, **means: object) -> Contact:
    proof = holder.get_session_auth_hash() if isinstance(holder, Member) else holder.token
    return Contact(proof=proof, **{_field(holder): holder}, **means)


def _field(holder: Holder) -> str:
    return "member" if isinstance(holder, Member) else "seat" if isinstance(holder, Seat) else "link"


def in_force(contacts: QuerySet[Contact]) -> list[Contact]:
    """Newest first. A new password cuts a member's browsers off, as it does their sessions."""
    holds = Q(member__is_active=True) | Q(proof=F("link__token")) | Q(proof=F("seat__token"))
    return [
        one
        for one in contacts.filter(holds).select_related("member", "link", "browser").order_by("-pk")
        if not (one.member and one.browser_id) or one.proof == one.member.get_session_auth_hash()
    ]


def reaching(readers: Iterable[Reader]) -> QuerySet[Contact]:
    readers = set(readers)
    return Contact.objects.filter(
        Q(member__in={one.member for one in readers if one.member})
        | Q(link__character__in={one.character for one in readers if one.character})
        | Q(seat__in={one.seat for one in readers if one.seat})
    )


def reaches(contact: Contact, reader: Reader) -> bool:
    if contact.link:
        return contact.link.character_id == reader.character
    return contact.member_id == reader.member if contact.member_id else contact.seat_id == reader.seat


def discord_id_of(holders: Iterable[Holder]) -> str:
    return next((one.discord_id for one in in_force(of(holders).filter(browser=None))), "")


def set_discord_id(holders: list[Holder], discord_id: str) -> None:
    """An empty one removes it. Those given through the links that the holders lead to are replaced too."""
    members = [one for one in holders if isinstance(one, Member)]
    linked = [one.character_id for one in holders if isinstance(one, PlayerLink)]
    characters = Character.objects.filter(Q(owner__in=members) | Q(pk__in=linked))
    narrower = Contact.objects.filter(Q(link__character__in=characters) | Q(seat__character__in=characters))
    (of(holders) | narrower).filter(browser=None).delete()
    if discord_id:
        Contact.objects.bulk_create(new(holder, discord_id=discord_id) for holder in holders)


def forget_member(member: Member, **signal: object) -> None:
    """Or they would count again if the account were reopened."""
    of([member]).delete()
