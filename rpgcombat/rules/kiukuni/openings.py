"""K2, K5 and K6: how a round opens."""

from ..dice import Dice
from . import checks, events, order
from .potential import divided
from .profile import OBSERVATION
from .state import Ambush, Fight, Fighter, Surprise

D20 = Dice(1, 20)


def open_round(fight: Fight) -> None:
    state = fight.state
    if isinstance(state.opening, Surprise):
        order.announce(fight, _above_the_mean(fight))
        return
    if state.opening and not _goes_unseen(fight, state.opening):
        state.opening = None
    order.announce(fight, order.places(state, state.fighters))


def _goes_unseen(fight: Fight, ambush: Ambush) -> bool:
    """K5: every victim rolls, even after a success."""
    if ambush.outcome == "rolled":
        noticed = [_observes(fight, one) for one in fight.state.standing() if one.side != ambush.side]
        unseen = not any(noticed)
    else:
        unseen = ambush.outcome == "unseen"
    fight.tell(events.Ambushed(ambush.side, unseen, by_gm=ambush.outcome != "rolled"))
    return unseen


def _observes(fight: Fight, victim: Fighter) -> bool:
    fight.actor = victim.id
    check = checks.roll(fight, checks.skill_rate(victim, OBSERVATION), "observation")
    fight.tell(events.Observed(victim.id, check))
    return check.passed


def _above_the_mean(fight: Fight) -> list[order.Place]:
    """K6. Totals are multiplied by the count, which keeps the mean exact."""
    rolled = [(fighter, _initiative(fight, fighter)) for fighter in fight.state.standing()]
    if not rolled:
        return []
    total, count = sum(initiative for _, initiative in rolled), len(rolled)
    fight.tell(events.MeanAnnounced(total, count))
    leads = [(fighter, initiative * count - total) for fighter, initiative in rolled]
    return [(fighter, 0, divided(100 * lead, count)) for fighter, lead in leads if lead > 0]


def _initiative(fight: Fight, fighter: Fighter) -> int:
    fight.actor = fighter.id
    roll, profile = fight.roll(D20, "initiative"), fighter.profile
    score = checks.rate(roll.total, composure=profile.composure, initiative_bonus=profile.initiative_bonus)
    fight.tell(events.InitiativeRolled(fighter.id, score.value, roll, score.modifiers))
    return score.value
