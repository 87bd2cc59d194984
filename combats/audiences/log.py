"""The log: steps narrated for one audience, round by round."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from ..models import Step
from ..narration.lines import Line, text_of
from ..narration.steps import step_title
from .scene import Scene

ROUNDS_A_PAGE = 20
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


def first_live_round(scene: Scene) -> int:
    """Where the part of the log that is pushed begins."""
    return max(scene.state.round - LIVE_ROUNDS, 1)


def rounds(scene: Scene, first: int, last: int | None = None) -> list[RoundLog]:
    """Those of these rounds that have lines. Rounds after the present one hold only what was undone."""
    last = last or scene.state.round + LIVE_ROUNDS
    visible = scene.combat.steps.filter(number__lte=scene.step.number)
    # A step ends in its own round or the next, which keeps this to one range of the index.
    steps = sorted(
        visible.filter(round_after__range=(first, last + 1)).order_by(), key=lambda step: step.number
    )
    if not steps:
        return []
    undos = visible.filter(kind=Step.UNDO, number__gt=steps[0].number).values_list("discards", flat=True)
    undone = {number for discards in undos for number in discards}
    found: dict[int, RoundLog] = {}
    for step in steps:
        by_round: dict[int, list[Line]] = {}
        for line in lines_of(scene, step):
            by_round.setdefault(line.round, []).append(line)
        for number, lines in by_round.items():
            if first <= number <= last:
                entry = Entry(step.number, lines, step_title(step) if step.number in undone else "")
                found.setdefault(number, RoundLog(number)).entries.append(entry)
    return [found[number] for number in sorted(found)]


def lines_of(scene: Scene, step: Step) -> list[Line]:
    if step.kind == Step.UNDO:
        discarded = scene.combat.steps.filter(number__in=step.discards).only("kind", "round", "combat")
        titles = ", ".join(dict.fromkeys(map(step_title, discarded)))
        return [Line(step.round, text_of(_("Undone: {steps}.").format(steps=titles)), "decision")]
    state = scene.state if step.pk == scene.step.pk else scene.history.state(step)
    return scene.presenter.narrate(scene.history.events(step), state, step.round, gm=scene.gm)
