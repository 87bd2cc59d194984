"""What every sentence of the log is made of: names, amounts and effects."""

from fractions import Fraction
from typing import Generic

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.reference.addresses import effect_address
from equipment.rulesets import RulesetVersion
from rpgcombat.rules.events import Gained
from rpgcombat.rules.state import A, F, S

from .amounts import in_place_of_nothing
from .lines import Change, Face, Kind, Line, Part, Span, Tone, fill, text_of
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
        actor = next((self.state.fighter(span.fighter) for span in named if span.fighter), None)
        face = Face(actor.id, actor.name, actor.profile_id) if actor else None
        self.lines.append(Line(self.round, sentence, tone, face=face))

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

    def loss(self, fighter_id: int, amount: int, stopped_by: str = "") -> Span:
        """Of health. In place of a 0, it says what stopped the blow, if that is given."""
        if amount:
            return self.amount(fighter_id, -amount)
        return Span("text", in_place_of_nothing()[stopped_by or "harmless"])

    def work_cost(self, fighter_id: int, cost: int, gauge: str) -> None:
        if cost and self.sees(fighter_id):
            self.work(self.amount(fighter_id, -cost, gauge)._replace(kind="text"))

    def gain(self, fighter_id: int, amount: int, gained: Gained, gauge: str = "") -> Span:
        """What came of `amount`. Through a veil only "up to" it, since the room left would tell the gauge."""
        if gained == 0 < amount and self.sees(fighter_id):
            unit = self.words.unit(self.state, gauge or self._health)
            return Span("text", in_place_of_nothing()["full"].format(unit=unit))
        if gained is not None and self.sees(fighter_id):
            return self.amount(fighter_id, gained, gauge)
        offered = self.amount(fighter_id, amount, gauge)
        if amount <= 0:
            return offered
        change = Change(fighter_id, gauge or self._health, amount, up_to=True)
        return offered._replace(text=_("up to {amount}").format(amount=offered.text), change=change)

    def work_maximum(self, fighter_id: int, amount: int, gained: Gained, gauge: str = "") -> None:
        """Why a `gain` is less than its dice."""
        if gained and gained < amount and self.sees(fighter_id):
            unit = self.words.unit(self.state, gauge or self._health)
            self.work(
                fill(
                    _("Maximum reached: {gained} of {amount} {unit}"), gained=gained, amount=amount, unit=unit
                )
            )

    def effect(self, key: str, name: str = "") -> Span:
        name = name or self.words.effect_name(self.state, key)
        return Span("notable", name, effect_address(self.words.system.key, key, self.version))
