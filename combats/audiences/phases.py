"""The phases still to come. For the GM alone."""

from collections import Counter
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from characters.phase_words import PhaseWords, phase_words
from characters.registry import SYSTEMS

from ..models import CombatPhase, Seat
from ..scripts import joining_profile, phases_ahead
from .scene import Scene


@dataclass(frozen=True)
class PhaseRow:
    words: PhaseWords
    fighter: str
    waits_for: str
    """What must happen before it can begin at all."""
    problem: str
    is_a_wave: bool
    """Whether it is the whole combat's, and brings fighters in."""


def phase_rows(scene: Scene) -> list[PhaseRow]:
    """Without those of a fighter that has left."""
    history, state = scene.history, scene.state
    if not scene.gm or state.ended or not (rows := phases_ahead(history, state)):
        return []
    effects = SYSTEMS[scene.combat.system].effects_in(rows, scene.combat.version)
    waiting = history.reserves(state)
    names: dict[Seat | None, str] = {None: "", **{seat: seat.reserve_name for seat in waiting}}
    names |= {history.seat(one): one.name for one in state.present()}
    problems = {form: _problem(scene, form) for form in {row.becomes for row in rows} if form}
    return [
        PhaseRow(
            phase_words(
                row, effects, Counter(one.reserve_name for one in row.calls.all() if one in waiting).items()
            ),
            names[row.seat],
            _waits_for(row, rows, waiting),
            problems[row.becomes] if row.becomes else "",
            not row.seat and any(one in waiting for one in row.calls.all()),
        )
        for row in rows
        if row.seat in names
    ]


def _waits_for(row: CombatPhase, ahead: list[CombatPhase], waiting: list[Seat]) -> str:
    if earlier := next((one for one in ahead if one.pk == row.after_id), None):
        return _("Only once it has become {name}").format(name=earlier.becomes)
    return _("Only once it has entered") if row.seat in waiting else ""


def _problem(scene: Scene, form: Character) -> str:
    try:
        joining_profile(form, scene.combat.version)
    except ValidationError:
        return _("It cannot begin until the sheet of {name} is corrected.").format(name=form)
    return ""
