"""What the last round did to one fighter: the lines of the public log that name it, shortened."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rpgcombat.rules.state import Fighter

from ..models import PLAYED, StepKind
from ..narration.amounts import is_amount, set_apart, trimmed
from ..narration.lines import Line, Span, Text, joined
from ..narration.second_person import said_to
from . import log
from .scene import Scene

SHOWN = 4
"""A round with more lines than this, and one to spare, folds what others did in vain."""


@dataclass(frozen=True)
class RecapLine:
    sentence: Text
    amount: Text
    """Set apart from the sentence."""


@dataclass(frozen=True)
class RoundRecap:
    number: int
    under_way: bool
    lines: list[RecapLine]
    folded: list[RecapLine]


@dataclass(frozen=True)
class Recap:
    """Both lists have the newest round first."""

    latest: list[RoundRecap]
    """The round under way, and the last whole one."""
    earlier: list[RoundRecap]
    """Those that the player has missed before that."""
    lost_earlier: Text


def recap(scene: Scene, fighter: Fighter) -> Recap:
    present, first = scene.state.round, _first_round(scene, fighter)
    told: dict[int, list[tuple[Span, Line]]] = {number: [] for number in range(present, first - 1, -1)}
    for name, line in _about(_lines(scene, fighter, first)):
        told.get(line.round, []).append((name, line))
    rounds = [
        _round(number, lines, under_way=number == present and not scene.state.ended)
        for number, lines in told.items()
        if lines or number == present - 1
    ]
    earlier = [one for one in rounds if one.number < present - 1]
    return Recap(
        latest=[one for one in rounds if one.number >= present - 1],
        earlier=earlier,
        lost_earlier=_lost(scene, fighter, first, present - 2) if earlier else [],
    )


def _lost(scene: Scene, fighter: Fighter, first: int, last: int) -> Text:
    events = [
        event for step in log.steps_in_force(scene, first, last) for event in scene.history.events(step)
    ]
    lost = sum(blow.amount for blow in scene.presenter.all_blows(events) if blow.target == fighter.id)
    unit = scene.presenter.unit(scene.state, scene.system.gauges(fighter)[0].key)
    return [Span("harm", f"−{lost}\u00a0{unit}")] if lost else []


def _first_round(scene: Scene, fighter: Fighter) -> int:
    """A combat that moves by itself may have played several rounds since the player last declared."""
    if scene.state.ended:
        return max(log.last_round_played(scene), 1)
    last = max(scene.state.round - 1, 1)
    if not scene.combat.moves_by_itself:
        return last
    earliest = log.first_live_round(scene)
    rows = scene.history.seat(fighter).declarations.filter(round__range=(earliest, last))
    return max((row.round for row in rows if row.is_chosen), default=earliest)


def _lines(scene: Scene, fighter: Fighter, first: int) -> Iterator[tuple[Span, Line]]:
    """Each with the name that the fighter had then. A round may open in a step of the round before."""
    is_answer = False
    for step in log.steps_in_force(scene, first - 1, scene.state.round):
        then = step.state["fighters"][fighter.id - 1 : fighter.id]
        lines = log.lines_of(scene, step) if then and step.kind != StepKind.JOIN else []
        if step.kind == StepKind.END:  # the status names the winner, whose side may have a fighter's name
            lines = [line for line in lines if line.tone != "critical"]
        if step.kind in PLAYED:
            if is_answer and lines:  # a ruling or a defence continues the deed that asked for it
                at = next((at for at, line in enumerate(lines) if line.tone != "follows"), 0)
                at = at if lines[at].tone == "story" else 0  # a ruling's sentence comes after its outcome
                lines[at] = replace(lines[at], tone="follows")
            is_answer = bool(step.state.get("question"))
        yield from ((Span("name", then[0]["name"], fighter=fighter.id), line) for line in lines)


def _about(lines: Iterable[tuple[Span, Line]]) -> Iterator[tuple[Span, Line]]:
    """A line that `follows` goes with the deed that it continues. A phase is about everyone."""
    deed, is_told, is_own = None, False, False
    for name, line in lines:
        is_named = line.of_a_phase or (name in line.sentence and not _lists_names(line.sentence))
        if line.tone != "follows":
            deed, is_told, is_own = line, is_named, line.sentence[:1] == [name]
        elif is_named and deed and not is_told:
            is_told = True
            yield name, deed
        if is_named or (is_own and line.tone == "follows"):
            yield name, line


def _lists_names(sentence: Text) -> bool:
    """As an order of play does, which tells nothing of any one fighter."""
    return any(one == Span("text", ", ") and other.kind == "name" for one, other in pairwise(sentence))


def _round(number: int, lines: list[tuple[Span, Line]], *, under_way: bool) -> RoundRecap:
    deeds: list[list[tuple[Span, Line]]] = []
    for name, line in lines:
        if line.tone != "follows" or not deeds:
            deeds.append([])
        deeds[-1].append((name, line))
    is_long = len(lines) > SHOWN + 1
    shown: list[RecapLine] = []
    folded: list[RecapLine] = []
    for deed in deeds:
        place = folded if is_long and _is_in_vain(deed) else shown
        place += [_shortened(said_to(name, line.sentence)) for name, line in deed]
    return RoundRecap(number, under_way, *((shown, folded) if shown else (folded, [])))


def _is_in_vain(deed: list[tuple[Span, Line]]) -> bool:
    """Whether it is another fighter's, and nothing came of it."""
    name, opening = deed[0]
    is_anothers = not opening.of_a_phase and any(
        span.kind == "name" and span != name for span in opening.sentence[:1]
    )
    return is_anothers and not any(_is_result(span) for _name, line in deed for span in line.sentence)


def _is_result(span: Span) -> bool:
    if is_amount(span):
        return not span.text.startswith("0")
    return span.kind in ("harm", "notable", "prose") or bool(span.explained_at)


def _shortened(sentence: Text) -> RecapLine:
    rest, amounts = set_apart(sentence)
    return RecapLine(trimmed(rest, "."), joined(amounts, " "))
