"""A character's private link: making it, and replacing it with the seats' links that it leads to."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from characters.models import Character
from characters.refusals import Refusal, SheetRefusedError
from rpgcombat.community.models import Member

from ..live.announcements import announce_on_commit
from ..models import Seat, new_token
from ..models.links import PlayerLink
from ..rivals import is_rival, rival_reason, rivals_of
from .locked import DeclinedError


def links_of(characters: Iterable[Character]) -> dict[int, PlayerLink]:
    """By character. Each is made when it is first asked for."""
    ids = {one.pk for one in characters}
    stored = PlayerLink.objects.filter(character__in=ids)
    if missing := ids - {link.character_id for link in stored}:
        PlayerLink.objects.bulk_create([PlayerLink(character_id=pk) for pk in missing], ignore_conflicts=True)
        stored = stored.all()
    return {link.character_id: link for link in stored}


def link_of(character: Character) -> PlayerLink:
    return links_of([character])[character.pk]


def why_withheld(character: Character, member: Member) -> str:
    """Why the member may neither see nor replace the character's links; nothing if they may."""
    is_allowed = member.may_run_combats or member.pk == character.owner_id
    if character.is_monster or not (member.is_active and is_allowed):
        return _("Only its player and game masters can see or replace a character's link.")
    return rival_reason(character) if is_rival(member, character) else ""


@transaction.atomic
def replace(character: Character, member: Member) -> None:
    """Who may do it is checked once it is done, and so under the lock of the link's row."""
    renew(character)
    character.refresh_from_db(fields=["owner"])
    if reason := why_withheld(character, Member.objects.get(pk=member.pk)):
        raise DeclinedError(reason, "not_allowed")


def follow_owner(characters: list[Character], author: Member | None, **signal: object) -> None:
    """`characters` still have their former owners. A first owner keeps the link, being usually its player."""
    for character in characters:
        if author and _was_rival(author, character):
            raise SheetRefusedError(Refusal.RIVAL, _owner_is_fixed(character))
    renew(*(one for one in characters if one.owner_id))


def rivals_keep_their_owners(author: Member, **signal: object) -> dict[int, str]:
    return {one.pk: _owner_is_fixed(one) for one in rivals_of(author)}


def _owner_is_fixed(character: Character) -> str:
    reason = _("You are in a challenge or a duel with {name}, so you cannot change this sheet's owner.")
    return reason.format(name=character.name)


@transaction.atomic
def _was_rival(member: Member, character: Character) -> bool:
    """Asked with the former owner put back, since who is a rival depends on owners."""
    Character.objects.filter(pk=character.pk).update(owner=character.owner_id)
    was_rival = is_rival(member, character)
    transaction.set_rollback(True)
    return was_rival


@transaction.atomic
def renew(*characters: Character) -> None:
    """Nothing may refuse this, so it takes no author. It raises no revision, so no form goes stale."""
    links = [PlayerLink(pk=link.pk, token=new_token()) for link in links_of(characters).values()]
    PlayerLink.objects.bulk_update(links, ["token"], batch_size=200)
    seats = list(Seat.objects.filter(character__in=characters, for_player=True).values_list("pk", "combat"))
    Seat.objects.bulk_update(
        [Seat(pk=pk, token=new_token()) for pk, _combat in seats], ["token"], batch_size=200
    )
    for combat in {combat for _pk, combat in seats}:
        announce_on_commit(combat)  # its feed closes the sockets


def renew_seat(seat: Seat) -> None:
    Seat.objects.filter(pk=seat.pk).update(token=new_token())
    announce_on_commit(seat.combat_id)  # its feed closes the sockets
