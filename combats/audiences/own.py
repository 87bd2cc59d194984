"""What a player's page shows around the panel: where they stand, and what has just happened to them."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse

from characters.models import Character
from rpgcombat.rules.state import Fighter

from ..models import Kind
from ..services.declaring import why_paused
from . import overview
from .recap import Recap, recap
from .scene import Scene
from .status import Status, status


@dataclass(frozen=True)
class Own:
    status: Status
    recap: Recap
    sheet_url: str
    may_answer: bool
    is_played_by_post: bool
    """Nobody reads posts for a duel or a training, and a post would give a hidden declaration away."""
    sequel: overview.Listed | None


def own(scene: Scene, fighter: Fighter, characters_played: QuerySet[Character]) -> Own:
    """A seat's link gives only its own combat: the sequel is for whoever plays the character."""
    combat, seat = scene.combat, scene.history.seat(fighter)
    sheet, sequels = seat.played_sheet, []
    if combat.sequel and sheet:
        seats = sheet.seats.filter(combat=combat.sequel, character__in=characters_played)
        sequels = overview.played_in(seats, ended=bool(combat.sequel.ended_at))
    return Own(
        status=status(combat, scene.state, fighter, scene.awaited),
        recap=recap(scene, fighter),
        sheet_url=reverse("combats:player_sheet", args=[seat.token]) if sheet else "",
        may_answer=not why_paused(combat),
        is_played_by_post=combat.kind == Kind.RUN,
        sequel=next(iter(sequels), None),
    )
