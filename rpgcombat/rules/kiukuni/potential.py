"""K1, K3 and K4: action potential (PA). It is counted in hundredths, so that rounds need only integers."""

from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

from msgspec import Struct

from .profile import Gear, Profile

SECOND_ACTION = 500
WINDED = 500

# A root is either exact or irrational, and then far enough from a half for 50 digits to round it right.
_PRECISE = Context(prec=50, rounding=ROUND_HALF_UP)

Place = Literal["weapon", "armour", "shield", "extra"]


class Load(Struct, frozen=True):
    place: Place
    name: str
    weight: Decimal


class Potential(Struct, frozen=True, kw_only=True):
    """A PA with its working. `might` and `burden` are rounded for show, so may miss `value` by 0.01."""

    value: Decimal
    second: Decimal | None
    """K3: the PA of the second action, if there is one."""
    might: Decimal
    """√(Strength × Agility)."""
    burden: Decimal
    """√(`carried`)."""
    carried: Decimal
    loads: tuple[Load, ...]

    @property
    def hundredths(self) -> int:
        return int(self.value.scaleb(2))


def action_potential(profile: Profile) -> Potential:
    """K1: the difference is rounded, not each root."""
    worn: list[tuple[Place, Gear | None]] = [
        ("weapon", profile.weapon),
        ("armour", profile.armour),
        ("shield", profile.shield),
    ]
    worn += [("extra", extra) for extra in profile.extras]
    loads = tuple(Load(place, gear.name, gear.weight) for place, gear in worn if gear and gear.weight)
    carried = sum((load.weight for load in loads), Decimal(0))
    might, burden = _PRECISE.sqrt(profile.strength * profile.agility), _PRECISE.sqrt(carried)
    first, *second = map(in_points, scores(_rounded(_PRECISE.subtract(might, burden))))
    return Potential(
        value=first,
        second=second[0] if second else None,
        might=in_points(_rounded(might)),
        burden=in_points(_rounded(burden)),
        carried=carried,
        loads=loads,
    )


def scores(hundredths: int) -> tuple[int, ...]:
    """K3: the PA of each action that this PA gives."""
    return (hundredths, divided(hundredths, 4)) if hundredths >= SECOND_ACTION else (hundredths,)


def divided(number: int, by: int) -> int:
    """Rounded as in K1: a half goes away from zero."""
    size = (2 * abs(number) + by) // (2 * by)
    return size if number >= 0 else -size


def in_points(hundredths: int) -> Decimal:
    """With two decimals."""
    return Decimal(hundredths).scaleb(-2)


def _rounded(value: Decimal) -> int:
    return int(_PRECISE.to_integral_value(_PRECISE.scaleb(value, 2)))
