"""Lays out the chart of HP by round, for templates/combats/records/chart.html."""

from dataclasses import dataclass
from itertools import count, groupby

from .summary import Record, Summary

LEFT, RIGHT, TOP, BOTTOM = 40, 348, 10, 170
COLOURS, DASHES = 5, 3


@dataclass(frozen=True)
class Curve:
    name: str
    path: str
    colour: int
    dash: int


@dataclass(frozen=True)
class Chart:
    curves: list[Curve]
    rounds: list[tuple[int, int]]
    """Each mark of an axis, and where it is drawn."""
    levels: list[tuple[int, int]]
    table: list[tuple[int, list[int | None]]]
    """The same figures, for those who cannot see the curves."""


def chart(summary: Summary) -> Chart | None:
    shown = [record for record in summary.records if record.hp]
    if not shown or not summary.rounds:
        return None
    values = [hp for record in shown for hp in record.hp.values()]
    low, high = min(*values, 0), max(*values, 1)
    step = _step(high - low)
    high += -high % step

    def x(number: int) -> int:
        return LEFT + round((RIGHT - LEFT) * number / summary.rounds)

    def y(hp: int) -> int:
        return BOTTOM - round((BOTTOM - TOP) * (hp - low) / (high - low))

    def path(record: Record) -> str:
        # A gap while the fighter was away; "h0" keeps a lone point visible.
        stretches = groupby(enumerate(sorted(record.hp)), lambda pair: pair[1] - pair[0])
        return " ".join(
            "M" + " ".join(f"{x(n)},{y(record.hp[n])}" for _, n in one) + "h0" for _, one in stretches
        )

    return Chart(
        curves=[Curve(one.name, path(one), nth % COLOURS, nth % DASHES) for nth, one in enumerate(shown)],
        rounds=[(number, x(number)) for number in range(0, summary.rounds + 1, _step(summary.rounds))],
        levels=[(hp, y(hp)) for hp in range(low + -low % step, high + 1, step)],
        table=[(number, [one.hp.get(number) for one in shown]) for number in range(summary.rounds + 1)],
    )


def _step(span: int) -> int:
    """The smallest of 1, 2, 5, 10, 20… that marks an axis at most eight times."""
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if span <= 7 * step)
