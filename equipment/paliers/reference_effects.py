"""The 25 effects as terms (P24)."""

from rpgcombat.rules.paliers.effects import EFFECTS

from ..reference.terms import Term
from .labels import EFFECT_HELP, EFFECT_NAMES


def anchor(key: str) -> str:
    return f"effect-{key}"


def term(key: str) -> Term:
    effect = EFFECTS[key]
    named = filter(None, (*effect.parts, effect.countdown_to))
    return Term(anchor(key), str(EFFECT_NAMES[key]), str(EFFECT_HELP[key]), tuple(map(term, named)))


def every_term() -> list[Term]:
    return [term(key) for key in EFFECT_NAMES]
