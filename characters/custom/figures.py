"""What a sheet's figures may be, and their words: for its form, its page and its spreadsheet alike."""

from decimal import Decimal
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from equipment.custom.labels import decimal_of, value_in_words
from rpgcombat.community.numbers import unambiguous
from rpgcombat.rules.custom.definitions import ASK, NEVER, Effect, Gauge, Stat
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.values import LIMIT, Number

MAX_DECIMALS = 6
STANCES = {NEVER: gettext_lazy("Never defend"), ASK: gettext_lazy("Ask me")}


def as_typed(number: Number) -> str:
    return unambiguous(number_format(decimal_of(number), use_l10n=True))


def first_value(stat: Stat) -> Number:
    """A new sheet's: the default, which may be 0 though the minimum is 1."""
    assert not isinstance(stat.default, str)
    low, high = _bounds(stat)
    return min(max(stat.default, low), high)


def _bounds(stat: Stat) -> tuple[Number, Number]:
    return -LIMIT if stat.minimum is None else stat.minimum, LIMIT if stat.maximum is None else stat.maximum


def check_between(number: Number, low: Number, high: Number) -> None:
    if number > high:
        raise ValidationError(_("This is above the maximum, {maximum}.").format(maximum=as_typed(high)))
    if number < low:
        raise ValidationError(_("This is below the minimum, {minimum}.").format(minimum=as_typed(low)))


def check_stat(stat: Stat, number: Decimal) -> None:
    check_between(Fraction(number), *_bounds(stat))
    if 10**MAX_DECIMALS % Fraction(number).denominator:
        raise ValidationError(_("Write at most {limit} decimals.").format(limit=MAX_DECIMALS))


def check_maximum(gauge: Gauge, number: int) -> None:
    check_between(number, gauge.minimum, LIMIT)


def bounds_in_words(rules: Rules, stat: Stat) -> str:
    low, high = (one if one is None else value_in_words(rules, one) for one in (stat.minimum, stat.maximum))
    if low and high:
        return _("From {low} to {high}.").format(low=low, high=high)
    if low:
        return _("At least {low}.").format(low=low)
    return _("At most {high}.").format(high=high) if high else ""


def most_stacks(effect: Effect) -> int:
    return effect.max_stacks if effect.again == "stack" else 1


def stance_name(rules: Rules, stance: str) -> str:
    """`stance` is `never`, `ask` or a defence's key."""
    return str(STANCES.get(stance) or rules.defences[stance].label)


def stance_help(*, is_monster: bool) -> str:
    if is_monster:
        return _(
            "What this monster does when it could defend. With “Never defend”, it takes every blow: "
            "choose a defence for it to use by itself."
        )
    return _("What the character does when it could defend. Its player can change this in each combat.")
