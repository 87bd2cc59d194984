"""The fighters as the public sees them: sides face to face, with what the last round did to each."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil

from rpgcombat.rules.state import Fighter

from ..naming import without_mark
from ..narration.lines import Change
from . import log
from .roster import HEALTH_STEPS, Card, card
from .round_html import changes_in
from .scene import Scene

COLUMNS = 9
"""How many cards a wide screen holds in a row. A boss takes two places."""
CROWD_COLUMNS = 6
"""A fight that would take more than two rows is a crowd, whose cards are low and wide."""
FEW = 4


@dataclass(frozen=True)
class StageCard:
    card: Card
    gauges: list[str]
    """The key of each of its bars, by which the lines of the log name it."""
    is_boss: bool
    lost: int
    gained: int
    up_to: bool
    """A veil covers how much of the gain there was room for."""

    @property
    def steps(self) -> list[bool]:
        return [step < self.card.health_steps for step in range(HEALTH_STEPS)]


@dataclass(frozen=True)
class StageSide:
    name: str
    cards: list[StageCard]
    columns: int


@dataclass(frozen=True)
class Stage:
    sides: list[StageSide]
    size: str
    """`few`, `crowd` or nothing."""
    health: str
    """The key of that gauge."""
    round: int
    """The one whose gains and losses the cards show."""

    @property
    def is_one_row(self) -> bool:
        return all(sum(1 + one.is_boss for one in side.cards) <= side.columns for side in self.sides)


def stage(scene: Scene) -> Stage:
    sides = _sides(scene)
    bosses = _bosses(scene, sides)
    places = {name: sum(1 + (one.id in bosses) for one in side) for name, side in sides.items()}
    total = sum(places.values())
    size = "crowd" if total > 2 * COLUMNS else "few" if total <= FEW else ""
    columns = _columns(places, CROWD_COLUMNS if size == "crowd" else COLUMNS)
    health = scene.system.gauges(scene.state.fighters[0])[0].key if sides else ""
    changes: dict[int, list[Change]] = defaultdict(list)
    latest = log.latest_round(scene)
    for change in changes_in(scene, latest):
        changes[change.fighter] += [change] if change.gauge == health else []
    shown = []
    for name, side in sides.items():
        # Outside a crowd, the fallen keep their place, so that no card moves when one falls.
        side.sort(key=lambda one: (one.id not in bosses, size == "crowd" and not one.stands))
        cards = [_card(scene, one, one.id in bosses, changes[one.id]) for one in side]
        shown.append(StageSide(name, cards, max(columns[name], 1 + cards[0].is_boss)))
    return Stage(shown, size, health, latest)


def _sides(scene: Scene) -> dict[str, list[Fighter]]:
    """Those that have players come first."""
    sides: dict[str, list[Fighter]] = {}
    for fighter in scene.state.present_or_fled():
        sides.setdefault(fighter.side, []).append(fighter)
    return dict(sorted(sides.items(), key=lambda side: not _has_players(scene, side[1])))


def _has_players(scene: Scene, side: list[Fighter]) -> bool:
    return any(scene.history.seat(one).for_player for one in side)


def _columns(places: dict[str, int], room: int) -> dict[str, int]:
    """For each side, so that all fit side by side in as few rows as can be."""
    rows = 1
    while sum(ceil(count / rows) for count in places.values()) > max(room, 2 * len(places)):
        rows += 1
    return {name: min(ceil(count / rows), room) for name, count in places.items()}


def _card(scene: Scene, fighter: Fighter, is_boss: bool, changes: list[Change]) -> StageCard:
    shown = card(scene, fighter)
    return StageCard(
        shown,
        gauges=[gauge.key for gauge in scene.system.gauges(fighter) if gauge.maximum and shown.bars],
        is_boss=is_boss,
        lost=sum(-one.amount for one in changes if one.amount < 0),
        gained=sum(one.amount for one in changes if one.amount > 0),
        up_to=any(one.up_to for one in changes),
    )


def _bosses(scene: Scene, sides: dict[str, list[Fighter]]) -> set[int]:
    """Told only from what players have seen: never from a phase to come, nor from a veiled figure."""
    everyone = [one for side in sides.values() for one in side]
    foes = [side for side in sides.values() if not _has_players(scene, side)]
    bosses = {one.id for side in foes if (one := _leader(side, len(everyone) - len(side)))}
    bosses |= {one.id for one in everyone if scene.history.form(one)}
    quick = [one for one in everyone if one.profile.turns > 1 and one.id not in bosses]
    return bosses | _seen_playing_again(scene, quick)


def _leader(side: list[Fighter], against: int) -> Fighter | None:
    """The first of its side, if only packs follow it; or one who is alone against several."""
    if len(side) == 1 and against < 2:
        return None
    kinds = Counter(without_mark(one.name) for one in side)
    named = [one for one in side if kinds[without_mark(one.name)] == 1]
    return side[0] if named == side[:1] else None


def _seen_playing_again(scene: Scene, quick: list[Fighter]) -> set[int]:
    """Of those with several turns. A veil covers that until one has stood through a whole round."""
    seen = {one.id for one in quick if not one.veiled or one.extra_turns}
    veiled = [one for one in quick if one.id not in seen and one.stands]
    if veiled and scene.state.round > 1:
        then = log.scene_before(scene, scene.state.round - 1).state
        stood = {one.id for one in then.fighters if one.stands and one.profile.turns > 1}
        seen |= {one.id for one in veiled} & stood
    return seen
