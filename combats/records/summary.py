"""What a combat came to, as the public may see it: damage, criticals, and HP round by round."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rpgcombat.rules.state import Fighter, State

from ..audiences import log
from ..audiences.scene import Scene
from ..models import Step, StepKind
from ..systems.presenter import Blow


@dataclass
class Record:
    name: str
    veiled: bool
    portrait: str = ""
    dealt: int = 0
    taken: int = 0
    criticals: int = 0
    hp: dict[int, int] = field(default_factory=dict)
    """At the end of each round, 0 being the start. Only while the fighter was there and unveiled."""


@dataclass(frozen=True)
class Summary:
    rounds: int
    records: list[Record]
    has_criticals: bool
    unit: str

    @property
    def has_veils(self) -> bool:
        return any(record.veiled for record in self.records)


def summary(scene: Scene) -> Summary:
    """Reads the whole combat, so it is never part of the log's own page or of a push."""
    rounds = log.last_round_played(scene)
    records = {
        one.id: Record(one.name, one.veiled, scene.history.portrait(one)) for one in scene.state.fighters
    }
    start = None
    for step in _steps(scene):
        state = scene.history.state(step)
        for blow in scene.presenter.all_blows(scene.history.events(step)):
            _count(blow, state, records)
        if step.round_after == 1 and not state.acted and not state.ended:
            start = state
        elif step.round <= rounds and not state.ended:
            _note_hp(step.round, state, records)
    if start:
        _note_hp(0, start, records)
    return Summary(
        rounds,
        list(records.values()),
        scene.presenter.has_criticals,
        scene.presenter.health_unit(scene.state),
    )


def _steps(scene: Scene) -> Iterator[Step]:
    """Those in force, a few at a time."""
    undone = log.undone_numbers(scene)
    steps = scene.steps.exclude(kind=StepKind.UNDO).iterator(chunk_size=50)
    return (step for step in steps if step.number not in undone)


def _count(blow: Blow, state: State[Fighter], records: dict[int, Record]) -> None:
    target = records[blow.target]
    if blow.share_of_maximum and (target.veiled or state.fighter(blow.target).veiled):
        return
    target.taken += blow.amount
    if blow.actor in records and blow.actor != blow.target:
        records[blow.actor].dealt += blow.amount
        records[blow.actor].criticals += blow.critical


def _note_hp(number: int, state: State[Fighter], records: dict[int, Record]) -> None:
    for fighter in state.present_or_fled():
        if not fighter.veiled and not records[fighter.id].veiled:
            records[fighter.id].hp[number] = fighter.hp
