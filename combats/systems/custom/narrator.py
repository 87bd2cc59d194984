"""The sentences for a forum's own rules, made of its ruleset's labels.

A veil covers a fighter's stats, gear, costs and gauges but health, and any loss that comes from its gauges.
"""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from equipment.custom.mistakes import place_name, sentence
from rpgcombat.rules.custom import events
from rpgcombat.rules.custom.state import Action, Fighter, State
from rpgcombat.rules.formulas.working import Working

from ...narration.lines import Part, Span, Text, Tone, fill, joined, text_of
from ...narration.narrator import Narrator
from ...narration.workings import terms_text, working_text


class CustomNarrator(Narrator[State, Fighter, Action]):
    plain_refusals = (*Narrator.plain_refusals, "self_target", "not_an_ally", "not_fallen", "no_such_fighter")

    paid: events.Paid | None = None
    """The action whose first blow is still to be told."""
    ticked: events.Ticked | None = None
    """A list of steps that has changed nothing yet, and so has no line."""
    subject = 0
    """The fighter whom the last line is about: its changes need no name."""

    def effect(self, key: str, name: str = "") -> Span:
        return Span("notable", self.words.effect_name(self.state, key))

    # Workings

    def _working(self, working: Working) -> Text:
        if working.role in ("when", "if"):
            verdict = pgettext("condition", "yes") if working.result else pgettext("condition", "no")
            terms = terms_text(working.terms, self.sees)
            return fill(_("{condition}: {verdict}"), condition=terms, verdict=verdict)
        labels = {
            "through": _("Gets through"),
            "turns": _("Turns of {effect}").format(effect=working.label),
        }
        return working_text(working, labels.get(working.role, working.label), self.sees)

    def _show(self, workings: events.Workings) -> None:
        for working in workings:
            self.work(self._working(working))

    def _costs(self, payer: int, costs: Mapping[str, int]) -> None:
        paid = [self.amount(-cost, gauge).text for gauge, cost in costs.items() if cost]
        if paid and self.sees(payer):
            self.work(fill(_("Cost {amounts}"), amounts=", ".join(paid)))

    # Lines

    def _deed(self, paid: events.Paid, target: int) -> Text:
        action = self.state.ruleset.actions[paid.action]
        what: Part = Span("magic", paid.entry) if paid.entry else action.label
        if action.input and paid.input is not None:
            what = text_of(what, f" ({action.input.label} {paid.input})")
        alone = target in (0, paid.actor)
        template = _("{actor} uses {what}") if alone else _("{actor} uses {what} on {target}")
        return fill(template, actor=self.name(paid.actor), what=what, target=self.name(target or paid.actor))

    def _with_outcome(self, deed: Part, label: str) -> Text:
        if not label:
            return text_of(deed, ".")
        return fill(_("{deed}: {outcome}."), deed=deed, outcome=Span("notable", label.rstrip(".")))

    def _change(self, fighter: int, change: Part) -> None:
        self._open_tick()
        if fighter == self.subject:
            self.add("{change}.", change=change)
        else:
            self.add(_("{deed}: {outcome}."), deed=self.name(fighter), outcome=change)
            self.subject = 0

    def _open_tick(self) -> None:
        if ticked := self.ticked:
            name, self.ticked, self.subject = self.name(ticked.fighter), None, ticked.fighter
            if ticked.effect:
                self.say(_("{effect} works on {target}."), effect=self.effect(ticked.effect), target=name)
            else:
                self.say(_("{fighter} begins a turn."), "quiet", fighter=name)
            self._show(ticked.workings)

    def say(self, template: str, tone: Tone = "", /, **parts: Part) -> None:
        self.ticked = None
        super().say(template, tone, **parts)

    # A round

    def on_ordered(self, event: events.Ordered) -> None:
        names = joined(map(self.name, event.order or [rank.fighter for rank in event.ranks]), ", ")
        self.say(_("Initiative: {names}."), names=names)
        for rank in event.ranks:
            for working in rank.workings:
                self.work(working_text(working, self.name(rank.fighter).text, self.sees))

    def on_ticked(self, event: events.Ticked) -> None:
        self.ticked = event
        if any(term.roll for working in event.workings for term in working.terms):
            self._open_tick()

    def on_skip_tried(self, event: events.SkipTried) -> None:
        rolled = any(term.roll for working in event.workings for term in working.terms)
        if event.skipped or rolled:
            lost, kept = _("{fighter} loses this turn: {effect}."), _("{fighter} acts in spite of {effect}.")
            parts = {"fighter": self.name(event.fighter), "effect": self.effect(event.effect)}
            self.say(lost if event.skipped else kept, "" if event.skipped else "quiet", **parts)
            self._show(event.workings)

    def on_paid(self, event: events.Paid) -> None:
        self.say("{deed}.", deed=self._deed(event, event.target))
        self._costs(event.actor, event.costs)
        self.paid = event

    def on_struck(self, event: events.Struck) -> None:
        """An action's only blow shares its line."""
        label = self.state.ruleset.actions[event.action].outcomes[event.outcome].label
        paid, self.paid, self.subject = self.paid, None, event.target
        if paid and paid.target and self.previous is paid:
            self.lines[-1].sentence = self._with_outcome(self._deed(paid, event.target), label)
        elif self.lines:
            self.say("{text}", "follows", text=self._with_outcome(self.name(event.target), label))
        else:  # the action began in an earlier step
            again = events.Paid(event.actor, event.action, event.target, event.entry)
            self.say("{text}", text=self._with_outcome(self._deed(again, event.target), label))
        self._show(event.workings)

    def on_defended(self, event: events.Defended) -> None:
        defence = self.state.ruleset.defences[event.defence]
        deed = fill(_("{actor} answers with {what}"), actor=self.name(event.actor), what=defence.label)
        self.add("{text}", text=self._with_outcome(deed, defence.outcomes[event.outcome].label))
        self.subject = event.actor
        self._costs(event.actor, event.costs)
        self._show(event.workings)

    def on_undefended(self, event: events.Undefended) -> None:
        self.add("{deed}.", deed=fill(_("{target} does not defend"), target=self.name(event.fighter)))
        self.subject = event.fighter

    # Changes

    def on_gauge_moved(self, event: events.GaugeMoved) -> None:
        fighter, gauge = event.fighter, event.gauge
        is_health, seen = event.is_health, self.sees(fighter)
        if not event.by and not (event.moved if seen else is_health):
            return
        if not seen and not all(map(self.sees, event.tells_gauges)):
            unit = self.words.unit(self.state, gauge)
            self._change(
                fighter, Span("harm" if event.amount < 0 else "heal", f"{'−+'[event.amount > 0]}? {unit}")
            )
        elif event.amount > 0:
            self._change(fighter, self.gain(fighter, event.amount, event.moved, gauge))
            self.work_maximum(fighter, event.amount, event.moved, gauge)
        else:
            self._change(fighter, self.amount(event.amount, gauge))

    def on_effect_added(self, event: events.EffectAdded) -> None:
        self._open_tick()
        effect = self.effect(event.effect)
        if event.ignored:
            template = _("{fighter} is already under {effect}.")
        elif event.turns is None:
            template = _("{fighter} is now under {effect}.")
        else:
            template = ngettext(
                "{fighter} is under {effect} for {count} turn.",
                "{fighter} is under {effect} for {count} turns.",
                event.turns,
            )
        stacked = text_of(effect, f" ×\u00a0{event.stacks}" if event.stacks > 1 else "")
        self.add(template, fighter=self.name(event.fighter), effect=stacked, count=event.turns or 0)
        self.subject = self.subject if self.subject == event.fighter else 0

    def on_effect_ended(self, event: events.EffectEnded) -> None:
        template = _("{fighter} is no longer under {effect}.")
        parts = {"fighter": self.name(event.fighter), "effect": self.effect(event.effect)}
        if event.cause == "time":
            self.say(template, "quiet", **parts)
        else:
            self._open_tick()
            self.add(template, **parts)
            self.subject = self.subject if self.subject == event.fighter else 0

    def on_went_out(self, event: events.WentOut) -> None:
        fate = Span("harm", pgettext("fate", "is out of the fight"))
        self.add(_("{target} {fate}."), target=self.name(event.fighter), fate=fate)

    def on_stood_up(self, event: events.StoodUp) -> None:
        fate = Span("heal", pgettext("fate", "is back in the fight"))
        self.add(_("{target} {fate}."), target=self.name(event.fighter), fate=fate)

    def on_timed(self, event: events.Timed) -> None:
        self._show(event.workings)

    def on_recharged(self, event: events.Recharged) -> None:
        self.say(
            _("{fighter}: cooldowns and uses start afresh."), "decision", fighter=self.name(event.fighter)
        )

    def on_failed(self, event: events.Failed) -> None:
        """A veil covers why, which could tell a figure, and the name of a row."""
        mistake, is_seen = event.mistake, self.gm or not any(one.veiled for one in self.state.fighters)
        place = mistake.place if is_seen or mistake.place[:1] != ("catalogue",) else mistake.place[:2]
        self.say(
            _("{fighter}: the rule “{rule}” cannot be worked out, so the GM will rule."),
            "decision",
            fighter=self.name(event.fighter),
            rule=place_name(self.state.ruleset.definitions, place),
        )
        if is_seen:
            self.work(sentence(mistake))
        for roll in event.rolls:
            self.work(self.dice(roll))
