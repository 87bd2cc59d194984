"""Which steps a post tells.

What the GM does between two rounds, such as narrating, ends the post of the first if that post is copied
afterwards. Otherwise it begins the next post. Either way the forum gets it once.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import takewhile

from ...audiences import log
from ...audiences.scene import Scene
from ...models import Step
from ...services.undoing import PLAYED


@dataclass(frozen=True)
class Chapter:
    steps: list[Step]
    after: list[Step] = field(default_factory=list)
    """What followed the round, and ends its post."""
    left_out: list[Step] = field(default_factory=list)
    """What came before the round, and has already ended another post."""

    @property
    def bookmarks(self) -> list[int]:
        """The steps to remember once this is copied: its last turn, and what followed."""
        turns = [step for step in self.steps if step.kind in PLAYED]
        return [step.number for step in (*turns[-1:], *self.after)]


def _interlude(steps: list[Step]) -> list[Step]:
    return list(takewhile(lambda step: step.kind not in (*PLAYED, "end"), steps))


def of_opening(scene: Scene) -> Chapter:
    """What came before the first turn. Once a turn is played, it belongs to the post of round 1 too."""
    steps = log.steps_in_force(scene, 1, 1)
    start = _interlude(steps)
    return Chapter([], start) if start == steps else Chapter(start)


def of_round(scene: Scene, number: int, copied: Collection[int], *, repeat: bool = False) -> Chapter:
    """`copied` has the numbers of the steps that have ended a post."""
    steps = log.steps_in_force(scene, number, number + 1)
    own = [step for step in steps if step.round == number and step.kind != "end"]
    following = [step for step in steps if step.round > number]
    after = _interlude(following)
    if len(after) < len(following):
        after = [step for step in after if step.number in copied]
    before = _interlude(own)
    left_out = [] if repeat else [step for step in before if step.number in copied]
    # The first arrivals are the roster, which every post has.
    arrivals = [step for step in before if step.kind in ("create", "join")] if number == 1 else []
    return Chapter(
        [step for step in own if step not in left_out and step not in arrivals],
        after,
        [step for step in left_out if step not in arrivals],
    )


def of_ending(scene: Scene, copied: Collection[int], *, repeat: bool = False) -> Chapter:
    """The rounds played since the last that was copied, and what followed the last turn.

    If nothing is known to have been copied, the GM may be on another browser: only the last round is told.
    """
    steps = log.steps_in_force(scene, 1, scene.state.round)
    turns = [step for step in steps if step.kind in PLAYED]
    untold = list(takewhile(lambda step: step.number not in copied, reversed(turns)))
    if not copied or (repeat and not untold):
        untold = turns[-1:]
    last = list(takewhile(lambda step: step.kind not in PLAYED, reversed(steps)))[::-1]
    left_out = [] if repeat else [step for step in last if step.number in copied]
    told = {step for step in last if step not in left_out}
    for number in {step.round for step in untold}:
        chapter = of_round(scene, number, copied, repeat=repeat)
        told.update(chapter.steps)
        left_out += chapter.left_out
    return Chapter(
        [step for step in steps if step in told], left_out=left_out if untold else left_out + turns[-1:]
    )


def of_correction(scene: Scene) -> tuple[list[Step], Chapter]:
    """The last undos in a row, and what has replaced the steps that they discarded."""
    undos: list[Step] = []
    for undo in log.visible_steps(scene).filter(kind=Step.UNDO).reverse().iterator(chunk_size=20):
        if undos and undo.number != undos[0].number - 1:
            break
        undos.insert(0, undo)
    if not undos:
        return [], Chapter([])
    discarded = scene.combat.steps.filter(number__in=undos[0].discards).values_list("round", flat=True)
    since = log.steps_in_force(scene, undos[-1].round, max(discarded))
    return undos, Chapter([step for step in since if step.number > undos[-1].number])
