"""X8 to X10: from what a sheet says to a profile, and from a profile to a fighter."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError, Mistake
from ..formulas.values import Value, stored
from ..state import Condition
from .definitions import NEVER, Row, Rule
from .profile import Profile
from .ruleset import Rules
from .scopes import Reckoning, Scope
from .state import Fighter


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """By the ruleset's keys. What it leaves out has its default, and what the ruleset lacks is ignored."""

    level: int = 1
    stats: Mapping[str, Value] = field(default_factory=dict)
    maxima: Mapping[str, int] = field(default_factory=dict)
    """They count even for a gauge whose `max` is a formula, so give only those that should."""
    gauges: Mapping[str, int] = field(default_factory=dict)
    """They count even for a gauge that has a `start`. They are brought within their bounds."""
    gear: Mapping[str, Row] = field(default_factory=dict)
    """By slot."""
    spells: Mapping[str, Row] = field(default_factory=dict)
    items: Mapping[str, Row] = field(default_factory=dict)
    """By the key that actions will name them by, like `spells` and `counts`."""
    counts: Mapping[str, int] = field(default_factory=dict)
    effects: tuple[str, ...] = ()
    stance: str = NEVER


class _Joining(Scope):
    """A maximum may read another, so each is worked out when it is first needed."""

    forgiving = False

    def figure(self, rule: Rule, otherwise: int) -> int:
        try:
            return self.rounded(self.work(rule))
        except FormulaError:
            if self.forgiving:
                return otherwise
            raise

    def maximum(self, gauge: str) -> int:
        maxima, defined = self.me.profile.maxima, self.rules.gauges[gauge]
        if gauge not in maxima:
            maxima[gauge] = (
                self.figure(defined.maximum, defined.default) if defined.maximum else defined.default
            )
        if maxima[gauge] < defined.minimum and not self.forgiving:
            raise FormulaError(Mistake("below_minimum", place=("gauges", gauge, "max")))
        return max(maxima[gauge], defined.minimum)


def profile_of(rules: Rules, sheet: Sheet, *, forgiving: bool = False) -> Profile:
    """Raises FormulaError if a maximum or a start fails.

    If `forgiving`, the gauge's default stands in. That is for a fighter with no sheet that could be mended.
    """
    draft = Profile(
        level=sheet.level,
        max_hp=0,
        start=Condition(gauges={}),
        stats={key: stored(_stat(rules, sheet, key)) for key, one in rules.stats.items() if not one.formula},
        maxima={key: value for key, value in sheet.maxima.items() if key in rules.gauges},
        minima={key: gauge.minimum for key, gauge in rules.gauges.items() if gauge.minimum},
        gear=dict(sheet.gear),
        spells=dict(sheet.spells),
        items=dict(sheet.items),
        stance=sheet.stance,
    )
    scope = _Joining(Reckoning(rules, 0), Fighter(id=0, name="", side="", profile=draft, hp=0, gauges={}))
    scope.forgiving = forgiving
    maxima = {key: scope.maximum(key) for key in rules.gauges}

    def within(key: str, value: int) -> int:
        return min(max(value, rules.gauges[key].minimum), maxima[key])

    starts = {key: within(key, scope.figure(one.start, 0)) for key, one in rules.gauges.items() if one.start}
    gauges = {key: within(key, sheet.gauges.get(key, starts.get(key, top))) for key, top in maxima.items()}
    start = Condition(
        gauges=gauges,
        effects=tuple(key for key in sheet.effects if key in rules.effects),
        items={key: count for key, count in sheet.counts.items() if count and key in sheet.items},
    )
    return replace(draft, max_hp=maxima[rules.health], maxima=maxima, starts=starts, start=start)


def _stat(rules: Rules, sheet: Sheet, key: str) -> Value:
    """The default stands for a value that no longer fits, such as a choice that was removed."""
    stat, value = rules.stats[key], sheet.stats.get(key)
    fits = value in stat.choices if stat.choices else not isinstance(value, str)
    return value if value is not None and fits else stat.default


def fighter_of(profile: Profile, fighter_id: int = 0, name: str = "", side: str = "") -> Fighter:
    """Without the effects that it brings, since their durations may need dice."""
    gauges = {key: profile.start.gauges[key] for key in profile.maxima}
    hp, items = next(iter(gauges.values())), dict(profile.start.items)
    return Fighter(id=fighter_id, name=name, side=side, profile=profile, hp=hp, gauges=gauges, items=items)


def stats_of(rules: Rules, fighter: Fighter, round_number: int = 0) -> dict[str, Value | Mistake]:
    """Every stat as it is now, with its modifiers, or why it cannot be worked out."""
    scope = Reckoning(rules, round_number).scope(fighter)
    found: dict[str, Value | Mistake] = {}
    for key in rules.stats:
        scope.reckoning.operations = 0
        try:
            found[key] = scope.stat(key)
        except FormulaError as error:
            found[key] = error.mistake
    return found
