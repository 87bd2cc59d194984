"""The mean damage of a turn for each kind of weapon and each tier, so that a slip in a table shows."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import count, pairwise

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules import odds
from rpgcombat.rules.paliers.figures import TIERS, Kind, Tier
from rpgcombat.rules.paliers.loadout import Gear, Loadout
from rpgcombat.rules.paliers.state import Fighter, State
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action, Condition

from .tables import Family, PaliersKind

SAMPLES = 1000
_ENDLESS_HP = 10**9
_MOST_LEVELS = 6

Figures = tuple[Kind, Tier]


class ArmourForm(forms.Form):
    armour = forms.ModelChoiceField(
        PaliersKind.objects.filter(family=Family.ARMOUR),
        label=_("Armour"),
        required=False,
        empty_label=pgettext_lazy("armour", "None"),
    )
    tier = forms.TypedChoiceField(
        label=_("Its tier"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", _("Same as the weapon's")), *((tier, tier) for tier in TIERS)],
    )


@dataclass(frozen=True)
class Point:
    """`x` and `y` are SVG percentages, which a template must not localise."""

    value: float
    x: str
    y: str


@dataclass(frozen=True)
class Curve:
    kind: PaliersKind
    points: list[Point]

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))


def chart(form: ArmourForm) -> dict[str, object]:
    """A template's context. An invalid choice shows its error, and no figures."""
    if not form.is_valid():
        return {"form": form}
    armour, tier = form.cleaned_data["armour"], form.cleaned_data["tier"]
    armours = _tiers_of(armour) if armour else {}
    means = {
        kind: [
            _mean_damage(weapon, armours.get(tier or number)) for number, weapon in _tiers_of(kind).items()
        ]
        for kind in PaliersKind.objects.filter(family=Family.WEAPON).prefetch_related("tiers")
    }
    levels = _levels(max((mean for row in means.values() for mean in row), default=0))

    def point(value: float, index: int = 0) -> Point:
        return Point(
            value, f"{100 * index / (len(TIERS) - 1):.1f}%", f"{100 - 100 * value / levels[-1]:.1f}%"
        )

    return {
        "form": form,
        "samples": SAMPLES,
        "levels": [point(level) for level in levels],
        "tiers": [(number, point(0, index)) for index, number in enumerate(TIERS)],
        "curves": [Curve(kind, list(map(point, row, count()))) for kind, row in means.items()],
    }


def _tiers_of(kind: PaliersKind) -> dict[int, Figures]:
    return {tier.number: (kind.as_rule(), tier.as_rule()) for tier in kind.tiers.all()}


def _levels(highest: float) -> range:
    """Round figures for the vertical axis, from 0 to `highest` or above."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_LEVELS >= highest)
    return range(0, int(highest) + step + 1, step)


@lru_cache(maxsize=1024)
def _mean_damage(weapon: Figures, armour: Figures | None) -> float:
    """One attack between two fighters of the same level, by the default options."""
    attacker = _fighter(1, Loadout(weapon=_gear(weapon)))
    target = _fighter(2, Loadout(armour=_gear(armour) if armour else None))
    attack = Action(do="attack", target=target.id)
    found = odds.estimate(SYSTEM, State(fighters=[attacker, target]), attacker.id, [attack], {}, SAMPLES)
    return found.outcomes[target.id].damage


def _gear(figures: Figures) -> Gear:
    return Gear(kind=figures[0], tier=figures[1])


def _fighter(number: int, loadout: Loadout) -> Fighter:
    start = Condition(gauges={"hp": _ENDLESS_HP, "mp": 0})
    profile = loadout.profile(level=1, max_hp=_ENDLESS_HP, max_mp=0, start=start, known={}, items={})
    return SYSTEM.enlist(number, str(number), str(number), profile)
