"""P25: resistance and weakness to an element."""

from ..events import Factor
from .profile import Profile
from .state import Fighter

RESISTANCE, WEAKNESS = "resistance", "weakness"


def affinities(profile: Profile) -> dict[str, Factor]:
    """By element. Each factor's cause reads "resistance:fire"."""
    return {element: Factor(f"{RESISTANCE}:{element}", 1, 2) for element in profile.resists} | {
        element: Factor(f"{WEAKNESS}:{element}", 3, 2) for element in profile.weak_to
    }


def known_affinities(fighter: Fighter, *, veiled: bool) -> dict[str, Factor]:
    """A veil covers each of them until a blow has met it."""
    return {
        element: factor
        for element, factor in affinities(fighter.profile).items()
        if not veiled or factor.cause in fighter.revealed
    }


def expected_share(target: Fighter, element: str) -> float:
    """How much of a blow should get through. A proposal must not tell what the target's veil covers."""
    factor = known_affinities(target, veiled=target.veiled).get(element) if element else None
    return factor.times / factor.over if factor else 1


def meet(target: Fighter, element: str) -> tuple[Factor, ...]:
    """The factor for a blow that lands now. The log shows it, so it is no secret any more."""
    if not (factor := affinities(target.profile).get(element)):
        return ()
    if factor.cause not in target.revealed:
        target.revealed += (factor.cause,)
    return (factor,)
