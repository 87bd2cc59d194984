"""The working under a sentence: short groups, each with its subtotal, that lead to its amount in order."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from django.utils.formats import number_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check, Factor, Modifier, scaled
from rpgcombat.rules.state import A, F, S

from .lines import Part, Span, Text, fill, joined, text_of
from .writing import NO_BREAK, Writer, figure, signed


def term(amount: int, cause: str = "") -> Text:
    return text_of(f" {'−' if amount < 0 else '+'}{NO_BREAK}{abs(amount)} {cause}".rstrip())


def unknown(sign: str, cause: str) -> Text:
    """A term that a veil covers. Write it even when it is 0, or its absence would tell."""
    return text_of(f" {sign}{NO_BREAK}? {cause}")


def dice(roll: Roll) -> Text:
    if not roll.faces:
        return text_of(figure(roll.bonus))
    faces = joined((Span("die", str(face)) for face in roll.faces), " ")
    return faces + term(roll.bonus) if roll.bonus else faces


def summed(roll: Roll, terms: Sequence[Span] = (), added: int = 0) -> Text:
    """ "[4] [3] + 2 = 9", where `terms` come to `added`. A lone figure is its own subtotal."""
    text = text_of(dice(roll), list(terms))
    return text if len(text) == 1 else comes_to(text, roll.total + added)


def comes_to(text: Part, result: int, exact: Fraction | None = None) -> Text:
    if exact is None or exact == result:
        return text_of(text, f" ={NO_BREAK}{figure(result)}")
    return fill(_("{working}, rounded to {amount}"), working=text, amount=figure(result))


def leaving(text: Part, rest: int) -> Text:
    return fill(_("{working}, leaving {rest}"), working=text, rest=rest)


def _ratio(factor: Factor) -> str:
    if factor.times == 1 and factor.over > 1:
        return f"÷{NO_BREAK}{factor.over}"
    if 100 * factor.times % factor.over:  # two decimals would not be exact
        return f"×{NO_BREAK}{figure(factor.times)} ÷{NO_BREAK}{factor.over}"
    return f"×{NO_BREAK}{number_format(f'{factor.times / factor.over:g}')}".replace("-", "−")


class SumWriter(Writer[S, F, A]):
    """A group that has a veiled term has no subtotal, and nor has any that goes on from it."""

    def cause(self, key: str) -> str:
        """What a modifier or a factor is due to."""
        return self.words.effect_name(self.state, key)

    def modifiers(self, modifiers: Sequence[Modifier]) -> Text:
        return text_of(*(term(modifier.amount, self.cause(modifier.cause)) for modifier in modifiers))

    def total(self, roll: Roll, modifiers: Sequence[Modifier] = ()) -> Text:
        return summed(roll, self.modifiers(modifiers), sum(one.amount for one in modifiers))

    def work_factors(self, amount: int | None, factors: Sequence[Factor]) -> int | None:
        """C1: a group for each. The last says what `amount` has become, unless that is veiled: None."""
        groups = [text_of(f"{capfirst(self.cause(one.cause))} {_ratio(one)}") for one in factors]
        if groups and amount is not None:
            exact = prod((Fraction(one.times, one.over) for one in factors), start=Fraction(amount))
            amount = scaled(amount, tuple(factors))
            groups[-1] = comes_to(groups[-1], amount, exact)
        self.lines[-1].working += groups
        return amount

    def _against(self, label: Part, rolled: Text, number: str, why: Text | None) -> Text:
        text = fill(_("{label} {roll}, threshold {number}"), label=label, roll=rolled, number=number)
        return text_of(text, " (", why, ")") if why else text

    def at_least(self, label: Part, check: Check) -> Text:
        """A roll that had to reach a number."""
        why = joined((f"{self.cause(one.cause)} {signed(one.amount)}" for one in check.difficulty), ", ")
        return self._against(label, self.total(check.roll, check.modifiers), figure(check.number), why)

    def at_most(self, label: Part, check: Check, terms: Text | None = None, *, seen: bool = True) -> Text:
        """A roll that had to stay at or under a number, made of `terms`. Unless `seen`, it reads "?"."""
        return self._against(label, summed(check.roll), figure(check.number) if seen else "?", terms)
