"""What every sentence of the log is made of: names, amounts, dice and working."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Generic

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.reference.addresses import effect_address
from equipment.rulesets import RulesetVersion
from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check, Factor, Gained, Modifier
from rpgcombat.rules.state import A, F, S

from .lines import Change, Kind, Line, Part, Span, Text, Tone, fill, joined, text_of
from .words import SystemWords

NO_BREAK = "\u00a0"


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")


def figure(number: int) -> str:
    return str(number).replace("-", "−")


def times(action: str, count: int) -> str:
    return f"{action} ×{NO_BREAK}{count}" if count > 1 else action


def percent(chance: Fraction) -> int:
    """Rounded, but never to a certainty that it is not."""
    return int(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)


def as_percent(number: int) -> str:
    return pgettext("percentage", "{number}%").format(number=number)


class Writer(Generic[S, F, A]):
    """Unless `gm`, what a veil covers is left out: see `sees`."""

    def __init__(
        self, words: SystemWords[S, F, A], state: S, *, gm: bool, version: RulesetVersion | None = None
    ) -> None:
        self.words = words
        self.state = state
        self.gm = gm
        self.version = version
        """The combat's, if it has one: effects link to its rules."""
        self.lines: list[Line] = []
        self.round = 0

    def say(self, template: str, tone: Tone = "", /, **parts: Part) -> None:
        """The line is that of `{actor}`, or of the first fighter named. A list of `{names}` is nobody's."""
        sentence = fill(template, **parts)
        named = [] if "names" in parts else text_of(parts.get("actor", ""), sentence)
        actor = next((span.fighter for span in named if span.fighter), None)
        self.lines.append(Line(self.round, sentence, tone, actor=actor))

    def add(self, template: str, /, **parts: Part) -> None:
        """One more sentence on the last line."""
        if self.lines and self.lines[-1].round == self.round:
            self.lines[-1].sentence += text_of(" ", fill(template, **parts))
        else:
            self.say(template, **parts)

    def work(self, *parts: Part) -> None:
        self.lines[-1].working.append(text_of(*parts))

    # Parts of sentences

    def sees(self, fighter_id: int) -> bool:
        """Whether the reader may know this fighter's gauges, its sheet, or a share of its maximum."""
        return self.gm or not self.state.fighter(fighter_id).veiled

    def name(self, fighter_id: int) -> Span:
        return Span("name", self.state.fighter(fighter_id).name, fighter=fighter_id)

    @cached_property
    def _health(self) -> str:
        return self.words.system.gauges(self.state.fighters[0])[0].key

    def amount(self, fighter_id: int, amount: int, gauge: str = "") -> Span:
        """Of health, unless another gauge is named."""
        gauge, shown = gauge or self._health, signed(amount) if amount else "0"
        gain: Kind = "heal" if gauge == self._health else "magic"
        kind: Kind = "notable" if not amount else "harm" if amount < 0 else gain
        text = f"{shown}{NO_BREAK}{self.words.unit(self.state, gauge)}"
        return Span(kind, text, change=Change(fighter_id, gauge, amount))

    def work_cost(self, fighter_id: int, cost: int, gauge: str) -> None:
        if cost and self.sees(fighter_id):
            self.work(self.amount(fighter_id, -cost, gauge)._replace(kind="text"))

    def gain(self, fighter_id: int, amount: int, gained: Gained, gauge: str = "") -> Span:
        """What came of `amount`. Through a veil only "up to" it, since the room left would tell the gauge."""
        if gained is not None and self.sees(fighter_id):
            return self.amount(fighter_id, gained, gauge)
        offered = self.amount(fighter_id, amount, gauge)
        if amount <= 0:
            return offered
        change = Change(fighter_id, gauge or self._health, amount, up_to=True)
        return offered._replace(text=_("up to {amount}").format(amount=offered.text), change=change)

    def work_maximum(self, fighter_id: int, amount: int, gained: Gained, gauge: str = "") -> None:
        """Why a `gain` is less than its dice."""
        if gained is not None and gained < amount and self.sees(fighter_id):
            unit = self.words.unit(self.state, gauge or self._health)
            self.work(
                fill(
                    _("Maximum reached: {gained} of {amount} {unit}"), gained=gained, amount=amount, unit=unit
                )
            )

    def effect(self, key: str, name: str = "") -> Span:
        name = name or self.words.effect_name(self.state, key)
        return Span("notable", name, effect_address(self.words.system.key, key, self.version))

    def cause(self, key: str) -> str:
        """What a modifier or a factor is due to."""
        return self.words.effect_name(self.state, key)

    def dice(self, roll: Roll) -> Text:
        if not roll.faces:
            return text_of(roll.bonus)
        faces = joined((Span("die", str(face)) for face in roll.faces), " ")
        return faces + self._term(roll.bonus) if roll.bonus else faces

    def _term(self, amount: int, cause: str = "") -> Text:
        return text_of(f" {'−' if amount < 0 else '+'}{NO_BREAK}{abs(amount)} {cause}".rstrip())

    def modifiers(self, modifiers: Sequence[Modifier]) -> Text:
        return text_of(*(self._term(modifier.amount, self.cause(modifier.cause)) for modifier in modifiers))

    def unknown(self, sign: str, cause: str) -> Text:
        """A term that a veil covers. Write it even when it is 0, or its absence would tell."""
        return text_of(f" {sign}{NO_BREAK}? {cause}")

    def factors(self, factors: Sequence[Factor]) -> Text:
        return text_of(*(f" {self._ratio(factor)} {self.cause(factor.cause)}" for factor in factors))

    @staticmethod
    def _ratio(factor: Factor) -> str:
        if factor.times == 1 and factor.over > 1:
            return f"÷{NO_BREAK}{factor.over}"
        return f"×{NO_BREAK}{number_format(f'{factor.times / factor.over:g}')}".replace("-", "−")

    def at_least(self, label: str, check: Check) -> Text:
        """A roll that had to reach a number."""
        rolled = self.dice(check.roll)
        if check.modifiers:
            rolled += text_of(self.modifiers(check.modifiers), f" = {check.total}")
        text = fill(_("{label} {roll} for {number}+"), label=label, roll=rolled, number=check.number)
        for modifier in check.difficulty:
            text += text_of(f" ({self.cause(modifier.cause)} {signed(modifier.amount)})")
        return text

    def at_most(self, label: Part, check: Check, terms: Text | None = None, *, seen: bool = True) -> Text:
        """A roll that had to stay at or under a number, made of `terms`. Unless `seen`, it reads "?"."""
        template, number = _("{label} {roll} for {number} or less"), figure(check.number) if seen else "?"
        text = fill(template, label=label, roll=self.dice(check.roll), number=number)
        return text_of(text, " (", terms, ")") if terms else text
