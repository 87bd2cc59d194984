"""X19 and X20: what can be wrong with a ruleset, beyond its formulas' own mistakes."""

from collections.abc import Sequence

from ..formulas import mistakes
from ..formulas.mistakes import Mistake, Place, Translate, advise, gettext_noop

MOST_MISTAKES = 50
"""Reading stops there."""

MESSAGES = mistakes.MESSAGES | {
    # The file
    "file_too_large": gettext_noop("A ruleset's file has at most {limit} bytes."),
    "not_toml": gettext_noop("This is not a valid TOML file: {detail}"),
    "format": gettext_noop(
        "A ruleset starts with format = {limit}. A higher format needs a newer rpgcombat."
    ),
    "unknown_key": gettext_noop("The format has no key “{word}” here."),
    "missing": gettext_noop("“{word}” is missing."),
    "wants_table": gettext_noop("This must be a table of keys and values."),
    "wants_list": gettext_noop("This must be a list."),
    "wants_text": gettext_noop("This must be a text."),
    "wants_number": gettext_noop("This must be a number."),
    "wants_whole": gettext_noop("This must be a whole number."),
    "wants_yes_or_no": gettext_noop("This must be true or false."),
    "not_among": gettext_noop("“{word}” is not one of: {detail}."),
    "text_too_long": gettext_noop("This has at most {limit} characters."),
    "too_many": gettext_noop("There can be at most {limit} of these."),
    "too_many_formulas": gettext_noop("A ruleset's formulas have at most {limit} characters in all."),
    "too_few": gettext_noop("There must be at least one."),
    "twice": gettext_noop("“{word}” is there twice. Capitals and accents make no difference."),
    # Keys
    "bad_key": gettext_noop(
        "“{word}” cannot be a key: a key has only a to z, digits and _, and starts with a letter."
    ),
    "reserved": gettext_noop(
        "“{word}” already has a meaning in formulas or in combats. Choose another name."
    ),
    "like_dice": gettext_noop("“{word}” would be read as dice. Choose another name."),
    "taken": gettext_noop("“{word}” already names something else. Choose another name."),
    "no_gauge": gettext_noop("There is no gauge “{word}”."),
    "no_effect": gettext_noop("There is no effect “{word}”."),
    "no_defence": gettext_noop("There is no defence “{word}”."),
    "no_move": gettext_noop("There is no action or defence “{word}”."),
    "no_number_stat": gettext_noop("There is no stat “{word}” that is a number."),
    "no_field": gettext_noop("There is no field “{word}”."),
    "no_list": gettext_noop("“{word}” is neither a gear slot nor an action with entries."),
    # Definitions
    "exclusive": gettext_noop("“{word}” does not go with “{detail}”."),
    "one_of": gettext_noop("This needs exactly one of: {detail}."),
    "needs_entries": gettext_noop("Only an action with entries has fields."),
    "bounds": gettext_noop("The minimum is above the maximum."),
    "out_of_bounds": gettext_noop("“{word}” is not between the minimum and the maximum."),
    "at_least": gettext_noop("This is at least {limit}."),
    "mixed": gettext_noop("These must be all numbers or all texts."),
    "not_rising": gettext_noop("Each threshold must be higher than the one before."),
    "wants_pair": gettext_noop("This must be a threshold and its value, such as [5, 1]."),
    "last_has_when": gettext_noop("The last outcome has no condition: it is what happens otherwise."),
    "needs_when": gettext_noop("Every outcome but the last needs a condition."),
    "only_the_bearer": gettext_noop("At each turn, a step can only be for the fighter whose turn it is."),
    # Names in their context
    "circle": gettext_noop("These depend on each other in a circle: {detail}."),
    "needs_field": gettext_noop("“{word}” needs one of its fields after a dot."),
    "is_table": gettext_noop("“{word}” is a table. Look it up like this: {word}(…)."),
    "is_effect_field": gettext_noop(
        "“{word}” is an effect, which a step can add or remove. It has no value."
    ),
    "no_target_here": gettext_noop("“{word}” depends on a target, and there is none here."),
    "many_targets": gettext_noop(
        "“{word}” depends on the target, but this is worked out once for all the action's targets."
    ),
    "only_in_defence": gettext_noop("“{word}” has a meaning only in a defence."),
    "only_in_action": gettext_noop("“{word}” has a meaning only in an action that has entries."),
    "lacks_value": gettext_noop("“{word}” is not a value of “{detail}”, which this defence can answer."),
    "no_dice_here": gettext_noop("“{word}” rolls dice, and this must be known before any roll."),
    "dice_need_a_value": gettext_noop(
        "“{word}” rolls dice. Give the roll a name among the values, and use that name here."
    ),
    "moves": gettext_noop(
        "“{word}” changes during a fight, but a maximum or a start is worked out once, on joining."
    ),
    # Worked examples
    "example_needs_dice": gettext_noop("It gives too few dice: the rules also roll {word}."),
    "example_face": gettext_noop("It gives {word} for a die that has {limit} faces."),
    "example_expects_nothing": gettext_noop("It expects nothing. Give it an outcome or an amount."),
    "example_outcome": gettext_noop("The outcome is “{word}”, not “{detail}”."),
    "example_loses": gettext_noop("The target loses {word}, not {detail}."),
    "example_gains": gettext_noop("The target gains {word}, not {detail}."),
    # On saving, or in play
    "too_many_times": gettext_noop("An action repeats at most {limit} times."),
    "too_many_points": gettext_noop("A turn has at most {limit} action points."),
    # In play
    "no_match": gettext_noop("The table “{word}” has no row for {detail}, and no default."),
    "below_minimum": gettext_noop("The maximum is below the minimum."),
}
"""By code. Combats store the codes, so never rename one."""


class RulesetError(ValueError):
    def __init__(self, found: Sequence[Mistake]) -> None:
        super().__init__("; ".join(map(located, found)))
        self.mistakes = tuple(found)


def describe(mistake: Mistake, translate: Translate = str) -> str:
    """What is wrong, without its place or its mends."""
    return mistakes.describe(mistake, translate, MESSAGES)


def path(place: Place) -> str:
    """As in the file, with lists counted from 1: `actions.attaque.outcomes[2].when`."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key[:80]}" for key in place).lstrip(".")


def located(mistake: Mistake, translate: Translate = str) -> str:
    """For someone who has the file before them."""
    sentences = f"{describe(mistake, translate)} {advise(mistake, translate)}".strip()
    return f"{path(mistake.place)}: {sentences}" if mistake.place else sentences
