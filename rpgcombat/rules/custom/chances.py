"""The chances of whatever formulas work out: exact where there are few ways to roll, else sampled."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, inf, prod
from time import thread_time
from typing import Generic, TypeVar

from ..dice import Dice, totals
from ..formulas.mistakes import FormulaError, Mistake
from .scopes import Throw

T = TypeVar("T", bound=Hashable)
Ways = list[tuple[tuple[int, ...], int]]
"""What some dice can show, each with its number of ways."""
_FEWEST_SAMPLES = 20


@dataclass(frozen=True)
class Chances(Generic[T]):
    results: dict[T, Fraction]
    failures: dict[Mistake, Fraction]
    is_exact: bool


class _TooManyError(Exception):
    pass


def chances(work: Callable[[Throw], T], most_ways: int, samples: int, seconds: float = inf) -> Chances[T]:
    """`work` must depend only on the dice that it throws. The samples are seeded, so that they repeat.

    Past `seconds` of the processor's time, it makes do with fewer of them.
    """
    try:
        found, is_exact = _every_way(work, most_ways, thread_time() + seconds), True
    except _TooManyError:
        found, is_exact = _sampled(work, samples, thread_time() + seconds), False
    failures = {one: chance for one, chance in found.items() if isinstance(one, Mistake)}
    results = {one: chance for one, chance in found.items() if not isinstance(one, Mistake)}
    return Chances(results, failures, is_exact)


def _result(work: Callable[[Throw], T], throw: Throw) -> T | Mistake:
    try:
        return work(throw)
    except FormulaError as error:
        return error.mistake


def _sampled(work: Callable[[Throw], T], samples: int, deadline: float) -> dict[T | Mistake, Fraction]:
    """The first die of each sample runs evenly through its faces: it is most often the one that decides."""
    draw, first = random.Random(0).random, list[float]()

    def throw(count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
        return [int((first.pop() if first else draw()) * sides) + 1 for _ in range(count)]

    counts = Counter[T | Mistake]()
    for number in range(samples):
        if number >= _FEWEST_SAMPLES and thread_time() >= deadline:
            return _sampled(work, number, inf)  # afresh: the first die has shown only its low faces
        first[:] = [(number + draw()) / samples]
        counts[_result(work, throw)] += 1
    return {result: Fraction(count, samples) for result, count in counts.items()}


class _Path:
    """One way through the rolls. `advance` moves to the next, as an odometer does."""

    def __init__(self, most_ways: int) -> None:
        self.most_ways = most_ways
        self.picks: list[tuple[int, Ways]] = []
        self.depth, self.ways, self.out_of = 0, 1, 1

    def throw(self, count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
        if self.depth == len(self.picks):
            branches = count * (sides - 1) + 1 if summed else comb(sides + count - 1, count)
            counting = branches * count * sides if count > 1 else 0
            if branches * prod(len(ways) for _, ways in self.picks) > self.most_ways or counting > 10**6:
                raise _TooManyError
            self.picks.append((0, _ways(count, sides, summed)))
        index, ways = self.picks[self.depth]
        faces, number = ways[index]
        self.depth, self.ways, self.out_of = self.depth + 1, self.ways * number, self.out_of * sides**count
        return faces

    def advance(self) -> bool:
        self.depth, self.ways, self.out_of = 0, 1, 1
        while self.picks:
            index, ways = self.picks.pop()
            if index + 1 < len(ways):
                self.picks.append((index + 1, ways))
                return True
        return False


def _every_way(work: Callable[[Throw], T], most_ways: int, deadline: float) -> dict[T | Mistake, Fraction]:
    path, counts = _Path(most_ways), Counter[tuple[T | Mistake, int]]()
    while True:
        result = _result(work, path.throw)
        counts[result, path.out_of] += path.ways
        if not path.advance():
            break
        if thread_time() >= deadline:
            raise _TooManyError
    found: dict[T | Mistake, Fraction] = {}
    for (result, out_of), ways in counts.items():
        found[result] = found.get(result, 0) + Fraction(ways, out_of)
    return found


@lru_cache(maxsize=128)
def _ways(count: int, sides: int, summed: bool) -> Ways:
    """If `summed`, each total stands as a single face."""
    if summed:
        return [((total,), ways) for total, ways in totals(Dice(count, sides)).items()]
    hands = combinations_with_replacement(range(1, sides + 1), count)
    return [(hand, factorial(count) // prod(map(factorial, Counter(hand).values()))) for hand in hands]
