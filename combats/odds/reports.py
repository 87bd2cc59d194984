"""A simulation's counts as figures and words, for the page and the terminal alike."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.rules.simulation import ROUND_LIMIT, Tally
from rpgcombat.rules.state import Fighter, State

from ..audiences.agenda import percent
from ..narration.writing import as_percent

MOST_BARS = 12
_DEATHS_TO_MENTION, _FALLS_TO_MENTION = 10, 25  # in percent


@dataclass(frozen=True)
class Share:
    name: str
    percent: int
    margin: int


@dataclass(frozen=True)
class Bar:
    rounds: str
    percent: int
    height: int
    """In percent of the tallest."""


@dataclass(frozen=True)
class Risk:
    name: str
    side: str
    down: bool
    """It is out of the fight already, but may yet die."""
    falls: int
    dies: int
    character: bool


@dataclass(frozen=True)
class Report:
    fights: int
    verdict: list[str]
    sides: list[Share]
    draws: Share | None
    length: str
    bars: list[Bar]
    risks: list[Risk]


def report(tally: Tally, state: State[Fighter], characters: Collection[int] = ()) -> Report:
    """Of at least one fight."""
    sides = [share_of(tally, side, wins) for side, wins in tally.wins.items()]
    risks = [
        Risk(
            name=fighter.name,
            side=fighter.side,
            down=not fighter.stands,
            falls=_percent(tally, tally.falls[fighter.id]) if fighter.stands else 100,
            dies=_percent(tally, tally.deaths[fighter.id]),
            character=fighter.id in characters,
        )
        for fighter in state.present()
        if fighter.stands or fighter.dying or tally.deaths.get(fighter.id)
    ]
    return Report(
        fights=tally.fights,
        verdict=[_outlook(tally), *_warning([risk for risk in risks if risk.character]), *_failures(tally)],
        sides=sides,
        draws=share_of(tally, _("Draw"), tally.draws) if tally.draws else None,
        length=_length(tally),
        bars=_bars(tally),
        risks=sorted(risks, key=lambda risk: not risk.character),
    )


def _percent(tally: Tally, count: int) -> int:
    return percent(Fraction(count, tally.fights))


def share_of(tally: Tally, name: str, count: int) -> Share:
    return Share(name, _percent(tally, count), ceil(100 * tally.margin(count)))


def _outlook(tally: Tally) -> str:
    if 2 * tally.unfinished > tally.fights:
        text = _("This fight drags on: most of the time, nobody has won after {limit} rounds.")
        return text.format(limit=ROUND_LIMIT)
    if 2 * tally.draws > tally.fights:
        return _("Most of the time, this fight ends in a draw.")
    side, *others = sorted(tally.wins, key=lambda one: -tally.wins[one])
    share = tally.wins[side] / tally.fights
    lead = share - max((tally.wins[other] for other in others), default=0) / tally.fights
    if share >= 0.95:
        return _("Victory is all but certain for “{side}”.").format(side=side)
    if share >= 0.75:
        return _("A clear advantage for “{side}”.").format(side=side)
    if lead >= max(0.15, 2 * tally.margin(tally.wins[side])):
        return _("An advantage for “{side}”, but the fight is open.").format(side=side)
    return _("An even fight: it could go either way.")


def _warning(risks: list[Risk]) -> list[str]:
    """Victory says nothing of its price."""
    worst = max(risks, key=lambda risk: risk.dies, default=None)
    if worst and worst.dies >= _DEATHS_TO_MENTION:
        text = _("{name} dies in {share} of the fights.")
        return [text.format(name=worst.name, share=as_percent(worst.dies))]
    worst = max((risk for risk in risks if not risk.down), key=lambda risk: risk.falls, default=None)
    if worst and worst.falls >= _FALLS_TO_MENTION:
        text = _("{name} falls in {share} of the fights.")
        return [text.format(name=worst.name, share=as_percent(worst.falls))]
    return []


def _failures(tally: Tally) -> list[str]:
    text = ngettext(
        "A rule could not be worked out {count} time, and was passed over: a GM would have had to rule.",
        "A rule could not be worked out {count} times, and was passed over: a GM would have had to rule.",
        tally.failures,
    )
    return [text.format(count=tally.failures)] if tally.failures else []


def rounds_within(tally: Tally, share: float) -> int:
    """The number of rounds within which that share of the fights are over."""
    lengths = sorted(tally.lengths)
    running = list(accumulate(tally.lengths[length] for length in lengths))
    return next(
        length for length, count in zip(lengths, running, strict=True) if count >= share * tally.fights
    )


def _length(tally: Tally) -> str:
    median, long = rounds_within(tally, 0.5), rounds_within(tally, 0.9)
    if median == long:
        text = ngettext(
            "Nine fights in ten are over within {long} round.",
            "Nine fights in ten are over within {long} rounds.",
            long,
        )
    else:
        text = ngettext(
            "Half of the fights are over within {median} round, and nine in ten within {long} rounds.",
            "Half of the fights are over within {median} rounds, and nine in ten within {long} rounds.",
            median,
        )
    return text.format(median=median, long=long)


def _bars(tally: Tally) -> list[Bar]:
    shortest, longest = min(tally.lengths), max(tally.lengths)
    width = ceil((longest - shortest + 1) / MOST_BARS)
    counts = {}
    for first in range(shortest, longest + 1, width):
        last = min(first + width - 1, longest)
        label = str(first) if last == first else f"{first}–{last}"
        counts[label] = sum(tally.lengths.get(length, 0) for length in range(first, last + 1))
    tallest = max(counts.values())
    return [
        Bar(label, _percent(tally, count), ceil(100 * count / tallest)) for label, count in counts.items()
    ]
