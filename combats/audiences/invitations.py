"""The private links that a GM hands out."""

from dataclasses import dataclass

from rpgcombat.community.access import MemberRequest, absolute_url

from ..rivals import rival_reason, rivals_of
from ..services.links import links_of
from .scene import Scene


@dataclass(frozen=True)
class Invitation:
    id: int
    name: str
    url: str = ""
    is_characters: bool = False
    """If not, the fighter has no sheet, and the link is its seat's."""
    withheld: str = ""


def invitations(request: MemberRequest, scene: Scene) -> list[Invitation]:
    seats = [(one, seat) for one in scene.state.present() if (seat := scene.history.seat(one)).for_player]
    links = links_of(seat.played_sheet for _fighter, seat in seats if seat.played_sheet)
    rivals = set(rivals_of(request.user).values_list("pk", flat=True))
    found = []
    for fighter, seat in seats:
        sheet = seat.played_sheet
        if sheet and sheet.pk in rivals:
            found.append(Invitation(fighter.id, fighter.name, withheld=rival_reason(sheet)))
        else:
            url = absolute_url(request, (links[sheet.pk] if sheet else seat).get_absolute_url())
            found.append(Invitation(fighter.id, fighter.name, url, is_characters=bool(sheet)))
    return found
