"""What a ruleset's stats, gauges, turn, steps and effects do, in sentences for its public page."""

from collections.abc import Iterable, Iterator

from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.rules.custom.definitions import Effect, Field, Gauge, Rule, Stat, Step
from rpgcombat.rules.formulas.parser import parse

from .wording import Wording


def any_of(names: Iterable[str]) -> str:
    return str(get_text_list(list(names), _("or")))


def sentence(clause: str) -> str:
    return f"{capfirst(clause)}."


def turns(words: Wording, rule: Rule) -> str:
    count = rule.formula.fixed
    if isinstance(count, int):
        return ngettext("{count} turn", "{count} turns", count).format(count=count)
    return _("{number} turns").format(number=words.term(rule))


def amount(words: Wording, rule: Rule, gauge: str) -> str:
    """ "3 HP", or "HP equal to 2 × Damage"."""
    phrase = _("{gauge} equal to {amount}") if rule.formula.names else "{amount} {gauge}"
    return phrase.format(amount=words.number(rule), gauge=words.rules.gauges[gauge].label)


def cell(words: Wording, field: Field, text: str) -> str:
    """What a row has in a column. Raises FormulaError or KeyError if it does not fit the rules."""
    if field.kind == "formula":
        return words.number(Rule(parse(text), ()))
    if field.kind == "choice":
        return field.choices[text]
    return words.rules.effects[text].label if text else ""


def steps(words: Wording, all_: Iterable[Step]) -> list[str]:
    return [sentence(_step(words, step)) for step in all_]


def _step(words: Wording, step: Step) -> str:
    phrases = {
        "lose": _("{fighter} loses {what}"),
        "gain": _("{fighter} gains {what}"),
        "add": _("{fighter} comes under {what}"),
        "remove": _("{fighter} is no longer under {what}"),
    }
    if step.amount:
        what = amount(words, step.amount, step.key)
    elif step.from_entry and words.move:
        what = _("the effect in the column “{column}”, if any").format(
            column=words.move.fields[step.key].label
        )
    else:
        what = _("the effect {effect}").format(effect=words.rules.effects[step.key].label)
    is_own = step.on_self or (words.move is not None and words.move.target == "self")
    clause = phrases[step.kind].format(fighter=_("the fighter") if is_own else words.other, what=what)
    if step.turns:
        clause = _("{step}, for {turns}").format(step=clause, turns=turns(words, step.turns))
    if step.condition:
        clause = _("if {condition}, {step}").format(condition=words.condition(step.condition), step=clause)
    return clause


def of_stat(words: Wording, stat: Stat) -> Iterator[str]:
    if stat.formula:
        yield _("Worked out for you: {formula}.").format(formula=words.number(stat.formula))
        return
    low, high = (None if bound is None else words.value(bound) for bound in (stat.minimum, stat.maximum))
    if stat.choices:
        yield sentence(any_of(stat.choices.values()))
    elif low and high:
        yield _("From {low} to {high}.").format(low=low, high=high)
    elif low or high:
        yield (_("At least {bound}.") if low else _("At most {bound}.")).format(bound=low or high)
    yield _("By default: {value}.").format(value=words.value(stat.default))


def of_gauge(words: Wording, gauge: Gauge) -> Iterator[str]:
    if gauge.maximum:
        yield _("Maximum: {formula}.").format(formula=words.number(gauge.maximum))
    else:
        yield _("Each sheet gives its own maximum ({value} by default).").format(value=gauge.default)
    if gauge.minimum:
        yield _("It never goes below {value}.").format(value=words.value(gauge.minimum))
    if gauge.start:
        yield _("It starts each combat at {formula}.").format(formula=words.number(gauge.start))
    else:
        yield _("It is carried from one combat to the next.")


def of_field(words: Wording, field: Field) -> Iterator[str]:
    if field.choices:
        yield sentence(any_of(field.choices.values()))
    if default := cell(words, field, field.default):
        yield _("By default: {value}.").format(value=default)


def of_order(words: Wording) -> Iterator[str]:
    played = words.rules.round
    if not played.order:
        yield _("Fighters act in the order in which they declared their actions.")
        return
    once = _("In its first round, each fighter gets a score, which it keeps: {formula}.")
    each = _("At the start of each round, each fighter gets a score: {formula}.")
    yield (once if played.keep_order else each).format(formula=words.number(played.order))
    yield _("The highest acts first. In a tie, it is the one who joined the combat first.")


def of_turn(words: Wording) -> Iterator[str]:
    """In the order in which they happen."""
    rules = words.rules
    yield from steps(words, rules.round.each_turn)
    if any(effect.each_turn or effect.skips for effect in rules.effects.values()):
        yield _("The fighter's effects do their work.")
    if rules.round.actions or any(action.points for action in rules.actions.values()):
        points = words.number(rules.round.actions) if rules.round.actions else "1"
        phrase = _("The fighter spends its action points: {formula}. An action takes one, unless it says so.")
        yield phrase.format(formula=points)
    else:
        yield _("The fighter plays one action.")
    if rules.effects or any(move.cooldown for move in (*rules.actions.values(), *rules.defences.values())):
        yield _("Its effects and cooldowns lose a turn, except those that have just begun.")


def of_going_out(words: Wording) -> Iterator[str]:
    rules = words.rules
    if rules.round.out:
        yield _("A fighter is out of the fight if {condition}.").format(
            condition=words.condition(rules.round.out)
        )
    else:
        phrase = _("A fighter is out of the fight at 0 {gauge} or less.")
        yield phrase.format(gauge=rules.gauges[rules.health].label)
    yield _("It then has no turn. It stands again as soon as that is no longer true.")


def of_effect(words: Wording, effect: Effect) -> Iterator[str]:
    rules = words.rules
    if effect.turns:
        yield _("It lasts {turns}.").format(turns=turns(words, effect.turns))
    else:
        yield _("It lasts until it is removed.")
    for stat, rule in effect.modifiers.items():
        change = words.number(rule)
        signed = change if change.startswith("−") else f"+{change}"
        yield _("{stat}: {change}.").format(stat=rules.stats[stat].label, change=signed)
    for step in effect.each_turn:
        yield _("At the start of each of its turns, {step}.").format(step=_step(words, step))
    if effect.skips and effect.skips.formula.fixed:
        yield _("The fighter loses its turns.")
    elif effect.skips:
        yield _("The fighter loses its turn if {condition}.").format(condition=words.condition(effect.skips))
    if effect.blocks:
        moves = rules.actions | rules.defences
        yield _("The fighter cannot use {moves}.").format(
            moves=any_of(moves[key].label for key in effect.blocks)
        )
    yield from _of_its_end(effect)


def _of_its_end(effect: Effect) -> Iterator[str]:
    again = {
        "refresh": _("Received again, it starts its duration afresh.") if effect.turns else "",
        "extend": _("Received again, its durations add up."),
        "stack": _("It stacks up to {count} times, each with its own duration.").format(
            count=effect.max_stacks
        ),
        "ignore": _("Receiving it again changes nothing."),
    }
    yield again[effect.again]
    if effect.ends_when_hurt:
        yield _("It ends as soon as a blow hurts the fighter.")
    if effect.lasting:
        yield _("It outlasts the combat, and stays on the sheet.")
