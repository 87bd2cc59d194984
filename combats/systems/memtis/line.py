"""M7: the line along which fighters stand, made short enough to draw."""

from dataclasses import dataclass, field

from rpgcombat.rules.memtis.state import State

from ...narration.writing import figure

SHAPES = "●▲■◆"
"""One for each side, so that colour is not all that tells them apart."""
MOST_VACANT = 2
CROWD = 3


@dataclass(frozen=True)
class Token:
    name: str
    side: str
    look: int
    stands: bool

    @property
    def shape(self) -> str:
        return SHAPES[self.look]


@dataclass(frozen=True)
class Spot:
    """A position, or else a stretch left out, which is `distance` long."""

    position: str = ""
    tokens: list[Token] = field(default_factory=list)
    distance: int = 0

    @property
    def crowded(self) -> bool:
        return len(self.tokens) > CROWD


def spots(state: State) -> list[Spot]:
    sides = list(dict.fromkeys(fighter.side for fighter in state.present()))
    taken: dict[int, list[Token]] = {}
    for one in state.present():
        look = sides.index(one.side) % len(SHAPES)
        taken.setdefault(one.position, []).append(Token(one.name, one.side, look, one.stands))
    line: list[Spot] = []
    last = min(taken, default=0)
    for position in sorted(taken):
        vacant = range(last + 1, position)
        if len(vacant) > MOST_VACANT:
            line.append(Spot(distance=position - last))
        else:
            line += [Spot(figure(one)) for one in vacant]
        line.append(Spot(figure(position), taken[position]))
        last = position
    return line
