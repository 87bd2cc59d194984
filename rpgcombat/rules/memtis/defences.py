"""M9 and M11: choosing, paying for and rolling the answer to a blow."""

from typing import Literal

from ..events import Modifier
from ..refusals import Refusal
from ..state import Choice
from . import effects, events, scores
from .state import Blow, Defence, Fight, Fighter, State

DODGE, PARRY, NONE = Defence("dodge"), Defence("parry"), Defence("none")
COST, PROTECTING_COST = 1, 2


def by_stance(target: Fighter, blow: Blow, stance: str) -> Defence:
    """M11. A parry would do nothing against a spell with no damage."""
    if stance == "dodge":
        return DODGE
    if stance == "parry":
        return PARRY if blow.damages else NONE
    if stance == "best":
        dodge, parry = scores.total(scores.of(target, "dodge")), scores.total(scores.of(target, "parry"))
        return PARRY if blow.damages and parry > dodge else DODGE
    return NONE


def open_to(state: State, blow: Blow) -> list[Defence]:
    """Every defence that is allowed, can be paid for and can change something."""
    target = state.fighter(blow.target)
    defences = [
        DODGE,
        PARRY,
        *(Defence("spell", key) for key, spell in target.profile.spells.items() if spell.defence),
        *(Defence("protect", by=ally.id) for ally in state.allies(target)),
    ]
    return [
        defence
        for defence in defences
        if not why_not(state, blow, defence)
        and (lessens(target, blow, defence) or (defence.spell and target.profile.spells[defence.spell].state))
    ]


def lessens(defender: Fighter, blow: Blow, defence: Defence) -> bool:
    """Whether a success spares the target any of the blow. M9: a parry cuts only damage."""
    return blow.damages or defence.kind == "protect" or how(defender, defence) == "dodge"


def choices(state: State, blow: Blow) -> list[Choice]:
    rolled = []
    for defence in open_to(state, blow):
        defender = state.fighter(defence.by or blow.target)
        chance = scores.percent(scores.total(_score(defender, defence)))
        rolled.append(Choice(defence.key, defender.id, chance, lessens(defender, blow, defence)))
    return [*rolled, Choice(NONE.key, blow.target)]


def why_not(state: State, blow: Blow, defence: Defence) -> Refusal | None:
    target, defender = state.fighter(blow.target), state.fighter(defence.by or blow.target)
    if not defender.stands:
        return Refusal("cannot_act")
    if defence.kind == "protect":
        if defender is target or defender.side != target.side or defender.id == blow.actor:
            return Refusal("not_an_ally")
        if defender.position != target.position:
            return Refusal("out_of_reach")
    elif defence.kind == "spell":
        spell = defender.profile.spells.get(defence.spell)
        if not spell or not spell.defence:
            return Refusal("spell_not_known")
    return Refusal("not_enough_actions", cost(defence)) if defender.actions < cost(defence) else None


def attempt(fight: Fight, blow: Blow, defence: Defence) -> events.Defended | None:
    """Pay for the defence and roll it, unless it must be skipped. Returns it if it succeeds."""
    state = fight.state
    if refusal := why_not(state, blow, defence):
        fight.tell(events.Undefended(blow.target, refusal))
        return None
    defender, price = state.fighter(defence.by or blow.target), cost(defence)
    defender.actions -= price
    check = scores.roll_under(fight, "defence", _score(defender, defence), receiver=defender)
    spell = defender.profile.spells[defence.spell] if defence.spell else None
    way, name = how(defender, defence), spell.name if spell else ""
    defended = events.Defended(defender.id, blow.target, blow.actor, way, price, check, defence.spell, name)
    fight.tell(defended)
    if not check.passed:
        return None
    if spell and spell.state:
        bearer = defender if spell.state_on == "caster" else state.fighter(blow.actor)
        effects.afflict(fight, bearer, spell.state, defender.profile.states[spell.state])
    return defended


def cost(defence: Defence) -> int:
    return PROTECTING_COST if defence.kind == "protect" else COST


def how(defender: Fighter, defence: Defence) -> Literal["dodge", "parry"]:
    kind = defender.profile.spells[defence.spell].defence if defence.spell else defence.kind
    return "dodge" if kind == "dodge" else "parry"


def _score(defender: Fighter, defence: Defence) -> scores.Working:
    working = scores.of(defender, how(defender, defence))
    if defence.spell and (bonus := defender.profile.spells[defence.spell].bonus):
        working += (Modifier("spell", bonus),)
    return working
