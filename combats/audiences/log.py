"""The log: steps narrated for one audience, round by round."""

from dataclasses import dataclass, field, replace
from itertools import groupby

from django.utils.translation import gettext as _

from rpgcombat.rules.rollers import SealedDie

from ..history import undone_among
from ..models import PLAYED, Step, StepKind
from ..narration.lines import Line, Span, joined, text_of
from ..narration.steps import step_title
from ..records.addresses import roll_of
from .scene import Scene

ROUNDS_A_PAGE = 50
LIVE_ROUNDS = 3


@dataclass(frozen=True)
class Entry:
    """The lines that one step has in one round. `undone` names the step if it was."""

    step: int
    lines: list[Line]
    undone: str = ""


@dataclass(frozen=True)
class RoundLog:
    number: int
    entries: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Interventions:
    undos: int
    changes: int


def first_live_round(scene: Scene) -> int:
    """Where the part of the log that is pushed begins."""
    return max(scene.state.round - LIVE_ROUNDS, 1)


def interventions(scene: Scene) -> Interventions:
    counts = dict(scene.interventions)
    return Interventions(counts.pop(StepKind.UNDO, 0), sum(counts.values()))


def undone_numbers(scene: Scene, after: int = 0) -> set[int]:
    """The steps discarded by the undos that came after step `after`."""
    return undone_among(scene.steps.filter(number__gt=after)) if scene.has_undos else set()


def _steps_ending_in(scene: Scene, first: int, last: int) -> tuple[list[Step], set[int]]:
    """A step ends in its own round or the next, which keeps this to one range of the index."""
    found = scene.steps.filter(round_after__range=(first, last)).order_by()
    steps = sorted(found, key=lambda step: step.number)
    return steps, undone_numbers(scene, steps[0].number) if steps else set()


def steps_in_force(scene: Scene, first: int, last: int) -> list[Step]:
    """The steps begun in these rounds, without the undos and what they discarded."""
    steps, undone = _steps_ending_in(scene, first, last + 1)
    return [
        step
        for step in steps
        if first <= step.round <= last and step.kind != StepKind.UNDO and step.number not in undone
    ]


def last_round_played(scene: Scene) -> int:
    """It may still be under way. 0 before the first turn."""
    return scene.state.round if scene.state.acted else scene.state.round - 1


def latest_round(scene: Scene) -> int:
    """The one that the log opens on."""
    return max(last_round_played(scene), 1)


def scene_before(scene: Scene, number: int) -> Scene:
    """As that round began, which it has. The first begins with its first turn, once everyone has entered."""
    if number > 1:
        step = steps_in_force(scene, number - 1, number - 1)[-1]
    else:
        turns = (one for one in steps_in_force(scene, 1, 1) if one.kind in PLAYED)
        step = next((one.parent for one in turns if one.parent), scene.step)
    return scene.back_at(step)


def rounds(scene: Scene, first: int, last: int | None = None) -> list[RoundLog]:
    """Those of these rounds that have lines. Rounds after the present one hold only what was undone."""
    last = last or scene.last_round
    steps, undone = _steps_ending_in(scene, first, last + 1)
    found: dict[int, RoundLog] = {}
    for step in steps:
        if step.round < first and not scene.history.opens_a_round(step):
            continue  # it only led up to the first
        by_round: dict[int, list[Line]] = {}
        for line in lines_of(scene, step):
            by_round.setdefault(line.round, []).append(line)
        for number, lines in by_round.items():
            if first <= number <= last:
                entry = Entry(step.number, lines, step_title(step) if step.number in undone else "")
                found.setdefault(number, RoundLog(number)).entries.append(entry)
    return [found[number] for number in sorted(found)]


def lines_of(scene: Scene, step: Step) -> list[Line]:
    if step.kind == StepKind.UNDO:
        discarded = scene.combat.steps.filter(number__in=step.discards).only("kind", "round", "combat")
        titles = ", ".join(dict.fromkeys(map(step_title, discarded)))
        return [Line(step.round, text_of(_("Undone: {steps}.").format(steps=titles)), "decision")]
    if step.number in scene.withheld:
        return [_withheld_line(step)]
    return narrated(scene, step)


def narrated(scene: Scene, step: Step) -> list[Line]:
    """Even if the log withholds it."""
    state, events, version = scene.state_after(step), scene.history.events(step), scene.combat.version
    lines = scene.presenter.narrate(
        events, state, step.round, gm=scene.gm, version=version, profiles=scene.history.profile
    )
    portraits = scene.history.portraits({line.face.profile_id for line in lines if line.face})
    for line in lines:
        if face := line.face:
            line.face = face._replace(portrait=portraits[face.profile_id])
    # Before the first turn, taking a monster out is part of setting the fight up.
    return [replace(line, tone="") for line in lines] if step.kind == StepKind.BALANCE else lines


def _withheld_line(step: Step) -> Line:
    """Its dice still show, or a GM could hide a roll by undoing an arrival with it."""
    if not step.dice:
        return Line(step.round, text_of(_("Undone before it was published, with no die rolled.")), "quiet")
    rolls = groupby((SealedDie(*die) for die in step.dice), lambda die: roll_of(die.address))
    faces = [joined((Span("die", str(die.face)) for die in dice), " ") for _roll, dice in rolls]
    sentence = _(
        "Undone before it was published. Only its dice are shown: its text could give away a secret."
    )
    return Line(step.round, text_of(sentence), "quiet", faces)
