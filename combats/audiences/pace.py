"""How a combat moves on, as its pages tell it: the pace, the deadline, a pause, and what the absent do."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from ..awaiting import Need
from ..models import Absence, Kind, Pace, Pause
from ..naming import listed
from .scene import Scene
from .status import deadline_of


@dataclass(frozen=True)
class PaceNotice:
    pace: str
    moves_by_itself: bool
    deadline: datetime | None
    at_the_deadline: str
    pause: str
    """Why the combat is paused, if it is."""
    absence: str
    exceptions: list[tuple[str, str]]
    """The fighters that have an absence of their own, by name."""


def pace_notice(scene: Scene) -> PaceNotice | None:
    """A training is played at once, and so has none."""
    combat = scene.combat
    if scene.state.ended or (combat.kind == Kind.TRAINING and not combat.has_gm):
        return None
    is_current = scene.gm or not combat.is_held  # a pause could tell players of what is held back
    seats = ((one.name, scene.history.seat(one).absence) for one in scene.state.present())
    return PaceNotice(
        pace=str(Pace(combat.pace).label),
        moves_by_itself=combat.moves_by_itself,
        deadline=deadline_of(combat, scene.awaited),
        at_the_deadline=_at_the_deadline(scene) if combat.on_the_clock else "",
        pause=why_paused(scene) if is_current else "",
        absence=str(Absence(combat.absence).label),
        exceptions=[(name, str(Absence(own).label)) for name, own in seats if own and own != combat.absence],
    )


def _at_the_deadline(scene: Scene) -> str:
    if scene.state.question:
        return _("With no answer by then, the best defence is used.")
    if scene.awaited.need is Need.OPENING:
        return _("The round opens then, unless the GM opens it first.")
    if not scene.awaited.holding_up:
        return _("The round is played then.")
    names = listed(scene.state.fighter(one).name for one in scene.awaited.holding_up)
    return _("After that, play goes on without waiting for {names}.").format(names=names)


def why_paused(scene: Scene) -> str:
    if scene.combat.pause == Pause.BY_GM:
        return _("Paused by the GM. Nothing is played by itself until the GM resumes.")
    if not scene.combat.pause:
        return ""
    if scene.awaited.to_declare:
        return _("Paused, since nobody declared for two rounds. The next declaration resumes it.")
    return _("Paused, since nobody declared for two rounds. The GM can resume it.")
