"""A whole combat as the public may see it. It holds narrated lines, since events know what a veil covers."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

from django.utils.translation import get_language

from rpgcombat.rules.events import Transformed
from rpgcombat.rules.rollers import SealedDie
from rpgcombat.rules.state import Fighter

from ..audiences import log, roster
from ..audiences.scene import Scene
from ..models import Step
from ..narration.lines import Line, Span, Text
from . import format
from .addresses import Address, roll_of
from .digest import dice_of, digest_of


def without_steps(scene: Scene) -> format.Export:
    state, heading = scene.state, scene.heading
    dice, counts = dice_of(scene), log.interventions(scene)
    return format.Export(
        format=format.FORMAT,
        title=heading.title,
        system=scene.system.key,
        language=get_language() or "",
        round=state.round,
        ended=state.ended,
        undos=counts.undos,
        gm_changes=counts.changes,
        seal=heading.seal,
        secret=heading.secret or None,
        dice_count=len(dice),
        digest=digest_of(dice) if state.ended else None,
        fighters=[_fighter(scene, fighter) for fighter in state.fighters],
        steps=[],
    )


def steps(scene: Scene) -> Iterator[format.Step]:
    undone = log.undone_numbers(scene)
    return (_step(scene, step, undone) for step in scene.steps.iterator(chunk_size=50))


def _fighter(scene: Scene, fighter: Fighter) -> format.Fighter:
    card = roster.card(scene, fighter)
    gauges = scene.system.gauges(fighter) if card.bars else []
    return format.Fighter(
        id=card.id,
        name=card.name,
        side=fighter.side,
        veiled=card.veiled,
        removed=fighter.removed and not fighter.fled,
        fled=fighter.fled,
        health=card.health.text,
        level=card.level,
        gauges={gauge.key: format.Gauge(gauge.value, gauge.maximum) for gauge in gauges},
        marks=[chip.text for chip in card.chips],
    )


def _step(scene: Scene, step: Step, undone: set[int]) -> format.Step:
    dice = [SealedDie(*die) for die in step.dice]
    actors = set() if step.number in scene.withheld else {Address.read(die.address).actor for die in dice}
    # It may have rolled under another name than the one that it ends the step with.
    actors -= {one.fighter for one in scene.history.events(step) if isinstance(one, Transformed)}
    return format.Step(
        number=step.number,
        kind=step.kind,
        round=step.round,
        at=step.created_at.replace(microsecond=0),
        undone=step.number in undone,
        discards=step.discards,
        lines=with_addresses(log.lines_of(scene, step), dice),
        # A die's size can come from a veiled sheet, and is of no use without the secret.
        dice=[format.Die(die.address, die.sides if scene.state.ended else None, die.face) for die in dice],
        rollers={one["id"]: one["name"] for one in step.state["fighters"] if one["id"] in actors},
    )


def with_addresses(lines: Iterable[Line], dice: Iterable[SealedDie]) -> list[format.LogLine]:
    words = _Rolls(dice).words
    return [
        format.LogLine(line.round, line.tone, words(line.sentence), list(map(words, line.working)))
        for line in lines
    ]


class _Rolls:
    """Gives each die that a step's lines show its address, by finding the roll that has those faces."""

    def __init__(self, dice: Iterable[SealedDie]) -> None:
        self._by_faces: dict[tuple[int, ...], deque[list[str]]] = {}
        for _, group in groupby(dice, lambda die: roll_of(die.address)):
            roll = list(group)
            faces = tuple(die.face for die in roll)
            self._by_faces.setdefault(faces, deque()).append([die.address for die in roll])

    def words(self, text: Text) -> format.Words:
        addresses = iter([address for faces in _runs_of_dice(text) for address in self._addresses(faces)])
        words: format.Words = []
        for is_die, spans in groupby(text, lambda span: span.kind == "die"):
            if is_die:
                words += [format.ShownDie(next(addresses), int(span.text)) for span in spans]
            else:
                words.append("".join(span.text for span in spans))
        return words

    def _addresses(self, faces: tuple[int, ...]) -> list[str | None]:
        """Rolls with the same faces are taken in order. The last stays: one roll can hit a whole side."""
        for length in range(len(faces), 0, -1):
            if rolls := self._by_faces.get(faces[:length]):
                return [*(rolls.popleft() if len(rolls) > 1 else rolls[0]), *self._addresses(faces[length:])]
        return [None] * len(faces)


def _runs_of_dice(text: Text) -> list[tuple[int, ...]]:
    spans = (span for span in text if span != Span("text", " "))
    runs = groupby(spans, lambda span: span.kind == "die")
    return [tuple(int(span.text) for span in run) for is_die, run in runs if is_die]
