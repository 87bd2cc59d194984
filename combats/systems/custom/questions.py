"""What a round can stop on, in words: a blow that may be answered (X17), or a formula that failed (X19)."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from equipment.custom.mistakes import sentence
from rpgcombat.rules.custom import blows, veils
from rpgcombat.rules.custom.definitions import ASK, Move
from rpgcombat.rules.custom.state import Blow, Fighter, State
from rpgcombat.rules.state import Choice

from ...narration.writing import as_percent
from .labels import MoveWords, cost_text
from .narrator import in_a_sentence, rule_name


def question_text(state: State, *, gm: bool = False) -> str:
    """Nothing for a free action."""
    assert state.question
    if blow := state.question.blow:
        return _about_a_blow(state, blow)
    if not (mistake := state.question.mistake):
        return ""
    veiled = not gm and any(one.veiled for one in state.fighters)
    text = _("{fighter}: the rule “{rule}” cannot be worked out, so the GM will rule.").format(
        fighter=state.fighter(state.question.fighter).name, rule=rule_name(state, mistake, veiled=veiled)
    )
    return text if veiled else f"{text} {sentence(mistake)}"


def _about_a_blow(state: State, blow: Blow) -> str:
    action = state.ruleset.actions[blow.use.action]
    outcome = in_a_sentence(action.outcomes[blow.outcome].label) if action.outcomes[1:] else ""
    means = [blow.use.entry.name if blow.use.entry else action.label, outcome, *_harms(state, blow)]
    return _("{actor} is about to hit {target} ({means}). Which defence?").format(
        actor=state.fighter(blow.actor).name,
        target=state.fighter(blow.target).name,
        means=", ".join(filter(None, means)),
    )


def _harms(state: State, blow: Blow) -> Iterator[str]:
    rules, is_veiled = state.ruleset, state.fighter(blow.target).veiled
    for change in (one for one in blow.changes if one.fighter == blow.target):
        if change.kind == "lose":
            is_secret = is_veiled and any(state.fighter(one).veiled for one in change.tells_gauges)
            if is_secret or change.amount:
                yield f"−{'?' if is_secret else change.amount}\u00a0{rules.gauges[change.key].label}"
        elif change.kind == "add" and change.amount != 0:
            yield rules.effects[change.key].label


def choice_help(state: State, choice: Choice) -> str:
    """The cost is that against this very blow, unless it would tell of a veiled attacker."""
    assert state.question
    assert state.question.blow
    rules, blow = state.ruleset, state.question.blow
    if not (defence := rules.defences.get(choice.key)):
        return _("Take the blow")
    words = MoveWords(state, state.fighter(choice.fighter), defence)
    costs, price = words.costs(), blows.price_of_defence(state, blow, choice.key)
    tells = veils.tell_of_the_other(rules, veils.names_read(defence, defence.cost.values()))
    if price and not (tells and state.fighter(blow.actor).veiled):
        costs = cost_text(rules, price.costs)
    return " · ".join(filter(None, [*_gains(defence), costs, *words.limits(), defence.help]))


def _gains(defence: Move) -> Iterator[str]:
    """What it does at best, if the rules give that as a plain share."""
    shares = [one.through.formula.fixed for one in defence.outcomes if one.through]
    numbers = [one for one in shares if one is not None and not isinstance(one, str)]
    if (least := min(numbers, default=1)) <= 0:
        yield _("avoids the blow")
    elif least < 1 and len(numbers) == len(shares):
        yield _("stops {share}").format(share=as_percent(round(100 * (1 - least))))


def stance_help(state: State, fighter: Fighter, stance: str) -> str:
    if defence := state.ruleset.defences.get(stance):
        words = MoveWords(state, fighter, defence)
        notes = [_("At each blow that allows it"), words.costs(), *words.limits(), defence.help]
        return " · ".join(filter(None, notes))
    if stance == ASK and state.terms:  # such a fight may have no GM
        return _("The round stops at each blow that you can answer, until you choose.")
    if stance == ASK:
        return _("The round stops at each blow that you can answer, until you or the GM chooses.")
    return _("Every blow lands, and nothing is spent.")
