"""The parts of a ruleset's public page that have a heading each: actions, defences, tables and dice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.definitions import Die, Listed, Move, Named, Outcome
from rpgcombat.rules.custom.definitions import Table as Lookup
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.values import Value

from ..reference.system import Table
from . import sentences
from .odds import common_chances
from .sentences import any_of
from .wording import Wording


@dataclass(frozen=True)
class Pair:
    name: str
    lines: Sequence[str]
    chance: str = ""


@dataclass(frozen=True)
class Topic:
    anchor: str
    title: str
    help: str = ""
    lines: Sequence[str] = ()
    columns: Sequence[Pair] = ()
    """Those of its list in the catalogue."""
    values: Sequence[Pair] = ()
    outcomes: Sequence[Pair] = ()
    table: Table | None = None


def pair(named: Named, lines: Iterable[str]) -> Pair:
    return Pair(named.label, [line for line in (named.help, " ".join(lines)) if line])


def list_anchor(rules: Rules, key: str) -> str:
    return f"gear-{key}" if key in rules.gear else f"action-{key}"


def _columns(words: Wording, listed: Listed) -> list[Pair]:
    return [pair(field, sentences.of_field(words, field)) for field in listed.fields.values()]


def slot_topic(rules: Rules, slot: Listed) -> Topic:
    lines = [_("A sheet has one such piece of gear, from the catalogue. With none, the defaults count.")]
    return Topic(list_anchor(rules, slot.key), slot.label, slot.help, lines, _columns(Wording(rules), slot))


def move_topic(rules: Rules, move: Move) -> Topic:
    words, chances = Wording(rules, move), common_chances(rules, move.key)
    use = _answers(rules, move) if words.is_defence else _use(words, move)
    return Topic(
        f"defence-{move.key}" if words.is_defence else list_anchor(rules, move.key),
        move.label,
        move.help,
        [" ".join([*use, *_price(words, move)]), *_verbs(move)],
        _columns(words, move),
        [Pair(rules.value_label(move, key), [words.number(rule)]) for key, rule in move.values.items()],
        [
            Pair(
                outcome.label or _("Outcome {number}").format(number=index + 1),
                list(_outcome(words, outcome, is_first=not index)),
                _percent(words, chances.get(index, 0)) if chances and len(move.outcomes) > 1 else "",
            )
            for index, outcome in enumerate(move.outcomes)
        ],
    )


def _percent(words: Wording, chance: Fraction | int) -> str:
    shown = round(Fraction(chance) * 100, 1)
    figure = words.value(shown) if shown == chance * 100 else f"≈{words.value(shown)}"
    return pgettext("percentage", "{number}%").format(number=figure)


def _answers(rules: Rules, defence: Move) -> Iterator[str]:
    actions = [
        one.label
        for one in rules.actions.values()
        if any(defence.key in way.defences for way in one.outcomes)
    ]
    yield (
        _("It can answer {actions}.").format(actions=any_of(actions))
        if actions
        else _("No action allows it.")
    )


def _use(words: Wording, action: Move) -> Iterator[str]:
    yield {
        "enemy": _("It is aimed at an enemy."),
        "ally": _("It is aimed at an ally, or at oneself."),
        "self": _("It is used on oneself."),
        "fallen": _("It is aimed at an ally who is out of the fight."),
        "enemies": _("It reaches every enemy who stands."),
        "allies": _("It reaches every ally who stands, and oneself."),
    }[action.target]
    if action.entries == "known":
        yield _("Choose among those that your sheet knows.")
    elif action.entries:
        yield _("Choose an item from your bag: it is spent.")
    if asked := action.input:
        between, at_least = (
            _("Declare a number, {name}, from {low} to {high}."),
            _("Declare a number, {name}, of at least {low}."),
        )
        phrase = at_least if asked.maximum is None else between
        yield f"{phrase.format(name=asked.label, low=asked.minimum, high=asked.maximum)} {asked.help}".strip()
    if action.points:
        yield _("Action points: {formula}.").format(formula=words.number(action.points))
    if action.repeat:
        yield _("Blows at each target: {formula}.").format(formula=words.number(action.repeat))


def _price(words: Wording, move: Move) -> Iterator[str]:
    if move.requires:
        yield _("It can be used only if {condition}.").format(condition=words.condition(move.requires))
    if move.cost:
        costs = [sentences.amount(words, rule, gauge) for gauge, rule in move.cost.items()]
        yield _("It costs {amounts}.").format(amounts=get_text_list([*costs], _("and")))
    if move.uses:
        yield _("Uses in a combat: {formula}.").format(formula=words.number(move.uses))
    if move.cooldown:
        yield _("Turns to wait before using it again: {formula}.").format(formula=words.number(move.cooldown))
    if move.entries and (move.uses or move.cooldown):
        yield _("This is counted apart for each one in the list.")


def _verbs(move: Move) -> Iterator[str]:
    if move.verbs:
        verbs = any_of(_("“{text}”").format(text=verb) for verb in move.verbs)
        yield _("In a post, you can write {verbs}.").format(verbs=verbs)


def _outcome(words: Wording, outcome: Outcome, *, is_first: bool) -> Iterator[str]:
    if outcome.when:
        phrase = _("If {condition}:") if is_first else _("Otherwise, if {condition}:")
        yield phrase.format(condition=words.condition(outcome.when))
    elif not is_first:
        yield _("In any other case:")
    if words.is_defence:
        yield _through(words, outcome)
    elif not outcome.then:
        yield _("Nothing happens.")
    yield from sentences.steps(words, outcome.then)
    if outcome.defences:
        defences = any_of(words.rules.defences[key].label for key in outcome.defences)
        yield _("The target may first answer with {defences}.").format(defences=defences)


def _through(words: Wording, outcome: Outcome) -> str:
    if not outcome.through or outcome.through.formula.fixed == 1:
        return _("The whole blow gets through.")
    if outcome.through.formula.fixed == 0:
        return _("The blow is avoided, with its effects.")
    return _("Share of the blow that gets through: {formula}.").format(formula=words.number(outcome.through))


def table_topic(rules: Rules, lookup: Lookup) -> Topic:
    words, anchor = Wording(rules), f"table-{lookup.key}"

    def shown(value: Value | None) -> str:
        return "—" if value is None else words.value(value)

    if lookup.thresholds:
        columns = [pgettext("threshold", "From"), _("Result")]
        rows = [[shown(low), shown(value)] for low, value in lookup.thresholds]
    else:
        firsts, seconds = (list(dict.fromkeys(keys[part] for keys in lookup.rows)) for part in (0, -1))
        ends = [(second,) for second in seconds] if lookup.keys == 2 else [()]
        columns = [pgettext("a table's key", "For"), *(shown(end[0]) if end else _("Result") for end in ends)]
        rows = [
            [shown(one), *(shown(lookup.rows.get((one, *end), lookup.default)) for end in ends)]
            for one in firsts
        ]
    notes = (
        []
        if lookup.default is None
        else [_("For what is not listed: {value}.").format(value=shown(lookup.default))]
    )
    return Topic(
        anchor,
        lookup.label,
        lookup.help,
        table=Table(f"rows-{lookup.key}", lookup.label, columns, rows, notes),
    )


def die_topic(rules: Rules, die: Die) -> Topic:
    words = Wording(rules)
    rows = [
        [words.value(face), count, _percent(words, Fraction(count, len(die.faces)))]
        for face, count in Counter(die.faces).items()
    ]
    columns = [_("Result"), pgettext("of a die", "Faces"), _("Chance")]
    return Topic(
        f"die-{die.key}", die.label, die.help, table=Table(f"faces-{die.key}", die.label, columns, rows)
    )
