"""What each seat's player is called on the forum: what a GM says, or else what their account says."""

from collections.abc import Mapping, Sequence

from characters.models import Character
from rpgcombat.community.models import MAX_PSEUDONYM

from ..models import Combat, Seat
from .authors import GM
from .locked import out_of_bounds
from .locking import lock


def forum_names(seats: Sequence[Seat]) -> dict[int, str]:
    """By seat. Empty if the site does not know."""
    given = given_names(seats)
    return {seat.pk: given[seat.pk] or owners_name(seat) for seat in seats}


def owners_name(seat: Seat) -> str:
    owner = seat.character.owner if seat.character else None
    return (owner.forum_name or owner.username) if owner else ""


def given_names(seats: Sequence[Seat]) -> dict[int, str]:
    """By seat. A character keeps the one that it last had, unless it has changed hands since."""
    sheets = {seat.character_id for seat in seats if seat.played_sheet}
    named = Seat.objects.filter(character__in=sheets, forum_name__isnull=False)
    carried = dict(named.order_by("pk").values_list("character", "forum_name"))
    return {
        seat.pk: (carried.get(seat.character_id or 0) if seat.forum_name is None else seat.forum_name) or ""
        for seat in seats
    }


def set_forum_names(combat: Combat, author: GM, names: Mapping[int, str]) -> None:
    """`names` is by fighter."""
    with lock(combat, author) as write:
        for fighter_id, name in names.items():
            if len(name) > MAX_PSEUDONYM:
                raise out_of_bounds()
            seat = write.history.seat(write.fighter(fighter_id))
            Seat.objects.filter(pk=seat.pk).update(forum_name=name.removeprefix("@"))


def forget_forum_name(characters: list[Character], **signal: object) -> None:
    Seat.objects.filter(character__in=characters).update(forum_name=None)
