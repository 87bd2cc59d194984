"""The sentences for a forum's own rules, made of its ruleset's labels.

A veil covers a fighter's stats, gear, costs and gauges but health, and any loss that comes from its gauges.
"""

from collections.abc import Iterable, Mapping, Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from msgspec.structs import replace

from equipment.custom.mistakes import place_name, sentence
from rpgcombat.rules.custom import events, veils
from rpgcombat.rules.custom.definitions import Outcome
from rpgcombat.rules.custom.state import Action, Fighter, State
from rpgcombat.rules.events import Event, Refused
from rpgcombat.rules.formulas.mistakes import Mistake

from ...narration.lines import Line, Part, Span, Text, Tone, fill, joined, plain, text_of
from ...narration.narrator import Narrator
from ...narration.sums import summed
from .labels import is_called_attack
from .workings import workings_text


def rule_name(state: State, mistake: Mistake, *, veiled: bool) -> str:
    """A veil covers the name of a row."""
    place = mistake.place[:2] if veiled and mistake.place[:1] == ("catalogue",) else mistake.place
    return place_name(state.ruleset.definitions, place)


def in_a_sentence(label: str) -> str:
    """ "Touché" becomes "touché", but "KO" and "Coup de Grâce" stay as they are."""
    label = label.rstrip(". ")
    return label[0].lower() + label[1:] if label[1:].islower() else label


class CustomNarrator(Narrator[State, Fighter, Action]):
    plain_refusals = (*Narrator.plain_refusals, "self_target", "not_an_ally", "not_fallen", "no_such_fighter")

    ticked: events.Ticked | None = None
    """A list of steps that has changed nothing yet, and so has no line."""
    subject = 0
    """The fighter whom the last line is about: its changes need no name."""
    routines: dict[int, list[Text]]
    """By index, the lines that tell no more than a turn's regeneration. Each becomes working for the next."""
    zero_at = 0
    """Where the last sentence says that nothing was lost or gained. An effect takes the place of that."""

    def narrate(self, happened: Iterable[Event], first_round: int) -> list[Line]:
        self.routines = {}
        lines = super().narrate(happened, first_round)
        for index, working in reversed(self.routines.items()):
            if index + 1 < len(lines) and lines[index + 1].round == lines[index].round:
                del lines[index]
                told = [fill(_("Start of turn {change}"), change=joined(working, ", "))]
                lines[index].working[:0] = told if working else []
        return lines

    def effect(self, key: str, name: str = "") -> Span:
        """Outside a combat, as for a draft or a file, the rules have no page to link to."""
        linked = super().effect(key, name)
        return linked if self.version else linked._replace(explained_at="")

    # Workings

    def _show(self, workings: events.Workings, outcomes: Sequence[Outcome] = ()) -> None:
        self.lines[-1].working += workings_text(workings, self.state.ruleset, self.sees, outcomes)

    def _costs(self, payer: int, costs: Mapping[str, int]) -> None:
        for gauge, cost in costs.items():
            self.work_cost(payer, cost, gauge)

    # Lines

    def _deed(self, paid: events.Paid, target: int) -> Text:
        action = self.state.ruleset.actions[paid.action]
        what: Part = Span("magic", paid.entry) if paid.entry else action.label
        if action.input and paid.input is not None:
            what = text_of(what, f" ({action.input.label} {paid.input})")
        template = _("{actor} uses {what} on {target}")
        if target in (0, paid.actor):
            template = _("{actor} uses {what}")
        elif is_called_attack(action) and not action.input:
            template = _("{actor} attacks {target}")
        return fill(template, actor=self.name(paid.actor), what=what, target=self.name(target or paid.actor))

    def _with_outcome(self, deed: Part, label: str) -> Text:
        if not (label := in_a_sentence(label)):
            return text_of(deed, ".")
        stop = -1 if label[-1] in "!?…" else None
        return fill(_("{deed}: {outcome}.")[:stop], deed=deed, outcome=Span("notable", label))

    def _change(self, event: events.GaugeMoved, change: Span, *, is_routine: bool = False) -> None:
        self._open_tick()
        index = len(self.lines) - 1
        routine = self.routines.get(index)
        if event.fighter == self.subject:
            self.add("{change}.", change=change._replace(text=capfirst(change.text)))
        else:
            self.add(_("{deed}: {outcome}."), deed=self.name(event.fighter), outcome=change)
            self.subject = 0
        if routine is not None and is_routine:
            unit = self.words.unit(self.state, event.gauge)
            at = next((at for at, text in enumerate(routine) if plain(text).endswith(unit)), None)
            if at is None:
                routine.append([change._replace(kind="text")])
            else:  # its working already ends with the amount
                routine[at] = [*routine[at][:-1], routine[at][-1]._replace(change=change.change)]
            self.routines[index] = routine

    def _open_tick(self) -> None:
        if not (ticked := self.ticked):
            return
        name, self.subject = self.name(ticked.fighter), ticked.fighter
        if ticked.effect:
            self.say(_("{effect} works on {target}."), effect=self.effect(ticked.effect), target=name)
        else:
            self.say(_("{fighter} begins a turn."), "quiet", fighter=name)
        self._show(ticked.workings)
        if not ticked.effect:
            rolled = [text for text in self.lines[-1].working if any(span.kind == "die" for span in text)]
            self.routines[len(self.lines) - 1] = rolled

    def say(self, template: str, tone: Tone = "", /, **parts: Part) -> None:
        self.ticked, self.zero_at = None, 0
        super().say(template, tone, **parts)

    def add(self, template: str, /, **parts: Part) -> None:
        self.routines.pop(len(self.lines) - 1, None)
        self.zero_at = 0
        super().add(template, **parts)

    # A round

    def on_refused(self, event: Refused) -> None:
        """Its figure may be a veiled target's."""
        action = Action(do=event.do, target=event.target, spell=event.spell, item=event.item)
        actor = self.state.fighter(event.actor)
        if not self.gm and veils.covers_refusal(self.state, actor, action, event.refusal):
            event = replace(event, refusal=replace(event.refusal, code="not_on_this_target"))
        super().on_refused(event)

    def on_ordered(self, event: events.Ordered) -> None:
        names = joined(map(self.name, event.order or [rank.fighter for rank in event.ranks]), ", ")
        self.say(_("Initiative: {names}."), names=names)
        for rank in event.ranks:
            self._show(tuple(replace(one, label=self.name(rank.fighter).text) for one in rank.workings))

    def on_ticked(self, event: events.Ticked) -> None:
        self.ticked = event
        if any(working.has_dice for working in event.workings):
            self._open_tick()

    def on_skip_tried(self, event: events.SkipTried) -> None:
        rolled = any(working.has_dice for working in event.workings)
        if event.skipped or rolled:
            lost, kept = _("{fighter} loses this turn: {effect}."), _("{fighter} acts in spite of {effect}.")
            parts = {"fighter": self.name(event.fighter), "effect": self.effect(event.effect)}
            self.say(lost if event.skipped else kept, "" if event.skipped else "quiet", **parts)
            self._show(event.workings)

    def on_paid(self, event: events.Paid) -> None:
        self.say("{deed}.", deed=self._deed(event, event.target))
        self._costs(event.actor, event.costs)

    def on_struck(self, event: events.Struck) -> None:
        """An action's only blow shares its line. An only outcome is not named if its steps speak for it."""
        outcomes, before = self.state.ruleset.actions[event.action].outcomes, self.previous
        label, self.subject = outcomes[event.outcome].label, event.target
        is_one_of_many = isinstance(before, events.Paid) and before.blows > 1
        told = "" if len(outcomes) == 1 and outcomes[0].then and not is_one_of_many else label
        if isinstance(before, events.Paid) and before.target:
            self.lines[-1].sentence = self._with_outcome(self._deed(before, event.target), told)
        elif self.lines and self.lines[-1].tone not in ("decision", "critical", "story"):
            self.say("{text}", "follows", text=self._with_outcome(self.name(event.target), label))
        else:  # the action began before a question
            again = events.Paid(event.actor, event.action, event.target, event.entry)
            self.say("{text}", text=self._with_outcome(self._deed(again, event.target), told))
        self._show(event.workings, outcomes)

    def _answer(self, defender: int, text: Text) -> None:
        """It has a line of its own if it was asked for."""
        (self.add if isinstance(self.previous, events.Struck) else self.say)("{text}", text=text)
        self.subject = defender

    def on_defended(self, event: events.Defended) -> None:
        defence = self.state.ruleset.defences[event.defence]
        deed = fill(_("{actor} defends ({what})"), actor=self.name(event.actor), what=defence.label)
        self._answer(event.actor, self._with_outcome(deed, defence.outcomes[event.outcome].label))
        working = self.lines[-1].working
        of_the_blow = len(working)
        self._costs(event.actor, event.costs)
        self._show(event.workings, defence.outcomes)
        if 0 < of_the_blow < len(working):
            working[of_the_blow] = fill(
                _("{label}: {value}"), label=defence.label, value=working[of_the_blow]
            )

    def on_undefended(self, event: events.Undefended) -> None:
        deed = fill(_("{target} does not defend"), target=self.name(event.fighter))
        self._answer(event.fighter, text_of(deed, "."))

    # Changes

    def on_gauge_moved(self, event: events.GaugeMoved) -> None:
        fighter, gauge, seen = event.fighter, event.gauge, self.sees(event.fighter)
        if not event.by and not (event.moved if seen else event.is_health):
            return
        is_routine = not event.by and (event.amount > 0 or not event.is_health)
        if not seen and not all(map(self.sees, event.tells_gauges)):
            unknown = f"{'+' if event.is_gain else '−'}?\u00a0{self.words.unit(self.state, gauge)}"
            self._change(event, Span("heal" if event.is_gain else "harm", unknown))
        elif event.amount > 0:
            self._change(event, self.gain(fighter, event.amount, event.moved, gauge), is_routine=is_routine)
            self.work_maximum(fighter, event.amount, event.moved, gauge)
        elif event.amount:
            self._change(event, self.amount(fighter, event.amount, gauge), is_routine=is_routine)
        elif event.by and event.is_health:
            end = len(self.lines[-1].sentence) if self.lines and fighter == self.subject else 0
            self._change(event, Span("text", _("no effect")) if event.is_gain else self.loss(fighter, 0))
            self.zero_at = end

    def _make_way_for_an_effect(self) -> None:
        self._open_tick()
        if self.zero_at:
            del self.lines[-1].sentence[self.zero_at :]

    def on_effect_added(self, event: events.EffectAdded) -> None:
        self._make_way_for_an_effect()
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
            self._make_way_for_an_effect()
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
        """A veil covers why, which could tell a figure."""
        mistake, is_seen = event.mistake, self.gm or not any(one.veiled for one in self.state.fighters)
        self.say(
            _("{fighter}: the rule “{rule}” cannot be worked out, so the GM will rule."),
            "critical",
            fighter=self.name(event.fighter),
            rule=rule_name(self.state, mistake, veiled=not is_seen),
        )
        if is_seen:
            self.work(sentence(mistake))
        for roll in event.rolls:
            self.work(f"{len(roll.faces)}d{roll.sides} ", summed(roll))
