"""The sentences for the events that all systems share. Each system's narrator adds its own."""

from collections.abc import Iterable
from typing import ClassVar

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from equipment.rulesets import RulesetVersion
from rpgcombat.rules import events
from rpgcombat.rules.dice import Dice, Roll
from rpgcombat.rules.events import Event
from rpgcombat.rules.formulas.free_rolls import Result
from rpgcombat.rules.formulas.mistakes import describe
from rpgcombat.rules.state import A, F, Fighter, S, State

from .lines import Change, Line, Span, Text, joined, narration, text_of
from .sums import SumWriter, dice, summed
from .words import SystemWords
from .workings import result_text, working_text
from .writing import as_percent, figure, times


def victory(state: State[Fighter]) -> str:
    """A sentence about `{side}`. The losers of a duel may still be standing."""
    return _("Winner: {side}.") if state.terms else _("Last side standing: {side}.")


def _lone_die(roll: Roll) -> Span | None:
    """A die that is its own total stands in the sentence, and needs no working."""
    return Span("die", str(roll.total)) if len(roll.faces) == 1 and not roll.bonus else None


def _lone_die_of(result: Result) -> Span | None:
    terms = result.working.terms if result.working else ()
    return _lone_die(terms[0].roll) if len(terms) == 1 and terms[0].roll else None


class Narrator(SumWriter[S, F, A]):
    """Tells one step's events, each through the method `on_<its kind>`. `state` is the one after them."""

    plain_refusals: ClassVar[tuple[str, ...]] = ("target_down", "no_target")
    """The reasons that tell nothing of the actor's sheet or gauges, and so are given through a veil."""

    def __init__(
        self, words: SystemWords[S, F, A], state: S, *, gm: bool, version: RulesetVersion | None = None
    ) -> None:
        super().__init__(words, state, gm=gm, version=version)
        self.later_states: list[S] = []
        """The one that follows each transformation."""
        self.previous: Event | None = None
        self.refused_times = 0
        self.ruled_events = 0
        """How many of the next events are the outcome of a ruling."""
        self.phase_events = 0
        """And how many belong to a phase. Neither kind is told as a decision of the GM's."""

    def narrate(self, happened: Iterable[Event], first_round: int) -> list[Line]:
        self.round = first_round
        for event in happened:
            told, is_ruled, is_of_a_phase = len(self.lines), self.ruled_events > 0, self.phase_events > 0
            self.ruled_events -= is_ruled
            self.phase_events -= is_of_a_phase
            getattr(self, f"on_{event.__struct_config__.tag}")(event)
            for line in self.lines[told:] if is_ruled else ():
                line.tone = "follows"
            for line in self.lines[told:] if is_of_a_phase else ():
                line.tone, line.of_a_phase = "" if line.tone == "decision" else line.tone, True
            self.previous = event
        return self.lines

    def on_round_opened(self, event: events.RoundOpened) -> None:
        self.round = event.round

    def on_waited(self, event: events.Waited) -> None:
        self.say(_("{actor} waits."), "quiet", actor=self.name(event.actor))

    def on_refused(self, event: events.Refused) -> None:
        """The same action, refused again at once, is counted on the same line."""
        last, action = self.previous, self._refused_action(event)
        again = (
            isinstance(last, events.Refused)
            and last.actor == event.actor
            and self._refused_action(last) == action
        )
        self.refused_times = self.refused_times + 1 if again else 1
        reasons = self.lines.pop().working if again else []
        named, bare = (
            _("{actor} cannot do what was declared: {action}."),
            _("{actor} cannot do what was declared."),
        )
        counted = times(action, self.refused_times)
        self.say(named if action else bare, actor=self.name(event.actor), action=counted)
        if self.sees(event.actor) or event.refusal.code in self.plain_refusals:
            reason = text_of(self._why_refused(event))
            reasons += [] if reason in reasons else [reason]
        self.lines[-1].working = reasons

    def _why_refused(self, event: events.Refused) -> str:
        if event.refusal.code == "target_down" and any(
            one.id == event.target and one.fled for one in self.state.fighters
        ):
            return _("The target has fled.")
        return self.words.refusal_text(event.refusal)

    def _refused_action(self, event: events.Refused) -> str:
        """A veil covers which spell or item it was."""
        title, target = self.words.kind_name(self.state, event.do), self.state.find(event.target)
        aim = target.name if target and target.id != event.actor else ""
        if (event.spell or event.item) and self.sees(event.actor):
            actor, aimed = self.state.fighter(event.actor), target.id if target else 0
            action = self.words.system.action_type(
                do=event.do, target=aimed, spell=event.spell, item=event.item
            )
            title = self.words.label(self.state, actor, action).title
            aim = self.words.target_name(self.state, actor, action)
        return f"{title} → {aim}" if title and aim else title

    def on_retargeted(self, event: events.Retargeted) -> None:
        self.say(
            _("{fallen} has fled: {actor} turns to {target}.")
            if event.fled
            else _("{fallen} is out of the fight: {actor} turns to {target}."),
            "quiet",
            fallen=self.name(event.fallen),
            actor=self.name(event.actor),
            target=self.name(event.target),
        )

    def on_attempted(self, event: events.Attempted) -> None:
        sentence = _("{actor} declares: “{text}”")
        self.say(sentence, actor=self.name(event.actor), text=Span("prose", event.text))

    def on_ruled(self, event: events.Ruled) -> None:
        self.say("{text}", "story", text=narration(event.text, styled=event.styled))

    def on_ruling_applied(self, event: events.RulingApplied) -> None:
        self.ruled_events = event.count

    def on_ruling_rolled(self, event: events.RulingRolled) -> None:
        total = self._result(event.result)
        self.say(_("Roll of {dice}: {total}."), "follows", dice=event.formula, total=total)
        self._work_result(event.result)

    def on_ruling_hurt(self, event: events.RulingHurt) -> None:
        target, stopped = event.target, event.stopped
        loss = self.loss(target, event.amount)
        self.say(_("{deed}: {outcome}."), deed=self.name(target), outcome=loss)
        if stopped and self.sees(target) and not (stopped.amount or stopped.rolls):
            stopped = None
        if stopped or event.roll.faces:
            self.work(_("Damage"), " ", summed(event.roll))
        if stopped:
            label = capfirst(self.words.protection_name(self.state, stopped.kind))
            self.work(f"{label} ", self._stopped(stopped, seen=self.sees(target)))

    @staticmethod
    def _stopped(stopped: events.Stopped, *, seen: bool) -> Text:
        if seen and [roll.total for roll in stopped.rolls] == [stopped.amount]:
            return summed(stopped.rolls[0])
        rolls = (text_of(" (", dice(roll if seen else Roll(0, roll.faces)), ")") for roll in stopped.rolls)
        return text_of(stopped.amount if seen else "?", *rolls)

    def on_ruling_healed(self, event: events.RulingHealed) -> None:
        gain = self.gain(event.target, event.amount, event.gained)
        self.say(_("{deed}: {outcome}."), deed=self.name(event.target), outcome=gain)
        if event.roll.faces:
            self.work(_("Healing"), " ", summed(event.roll))
        self.work_maximum(event.target, event.amount, event.gained)

    def on_got_up(self, event: events.GotUp) -> None:
        self.add(_("{target} gets back up."), target=self.name(event.fighter))

    def on_joined(self, event: events.Joined) -> None:
        if isinstance(self.previous, events.Joined):
            self.lines[-1].sentence[-1:-1] = text_of(", ", self.name(event.fighter))
        else:
            self.say(_("Entering the fight: {names}."), names=self.name(event.fighter))

    def on_left(self, event: events.Left) -> None:
        self.say(_("{fighter} leaves the fight."), "decision", fighter=self.name(event.fighter))

    def on_fled(self, event: events.Fled) -> None:
        self.say(_("{actor} flees the fight."), "critical", actor=self.name(event.actor))

    def on_refreshed(self, event: events.Refreshed) -> None:
        self.say(
            _("{fighter} now fights with an up-to-date sheet."), "decision", fighter=self.name(event.fighter)
        )

    def on_veil_set(self, event: events.VeilSet) -> None:
        hidden, shown = (
            _("{fighter}: figures hidden from players."),
            _("{fighter}: figures revealed to players."),
        )
        self.say(hidden if event.veiled else shown, "decision", fighter=self.name(event.fighter))

    def on_side_set(self, event: events.SideSet) -> None:
        self.say(
            _("{fighter} changes sides: {side}."),
            "decision",
            fighter=self.name(event.fighter),
            side=event.side,
        )

    def on_renamed(self, event: events.Renamed) -> None:
        before, after = (Span("name", name, fighter=event.fighter) for name in (event.before, event.after))
        self.say(_("{before} is now called {after}."), "decision", before=before, after=after)

    def on_gauge_set(self, event: events.GaugeSet) -> None:
        shown, hidden = (
            _("{fighter} goes from {before} to {after} {unit}."),
            _("{fighter}: {unit} set by hand."),
        )
        change = Change(event.fighter, event.gauge, event.after - event.before)
        self.say(
            shown if self.sees(event.fighter) else hidden,
            "decision",
            fighter=self.name(event.fighter),
            before=figure(event.before),
            after=Span("text", figure(event.after), change=change),
            unit=self.words.unit(self.state, event.gauge),
        )

    def on_effect_set(self, event: events.EffectSet) -> None:
        on, off = _("{fighter} is now under {effect}."), _("{fighter} is no longer under {effect}.")
        self.say(
            on if event.on else off,
            "decision",
            fighter=self.name(event.fighter),
            effect=self.effect(event.effect),
        )

    def on_reordered(self, event: events.Reordered) -> None:
        self.say(_("New order: {names}."), "decision", names=joined(map(self.name, event.order), ", "))

    def on_amended(self, event: events.Amended) -> None:
        sentence = _("{fighter}: action changed after this round's dice had been seen.")
        self.say(sentence, "decision", fighter=self.name(event.fighter))

    def on_absent(self, event: events.Absent) -> None:
        sentences = {
            "wait": _("Nothing was declared for {fighter}."),
            "repeat": _("Nothing was declared for {fighter}, who repeats the last action."),
            "tactics": _("Nothing was declared for {fighter}, who follows the proposed tactics."),
        }
        self.say(sentences[event.instead], "quiet", fighter=self.name(event.fighter))

    def on_unanswered(self, event: events.Unanswered) -> None:
        sentence = _("No defence was chosen for {fighter}, who takes the best chance.")
        self.say(sentence, fighter=self.name(event.fighter))

    def on_tossed(self, event: events.Tossed) -> None:
        ties, lead = (
            _("{side} wins the toss. It only settles ties that the rules leave open."),
            _("{side} wins the toss and plays first. The lead then changes with each round."),
        )
        self.say(ties if event.ties_only else lead, side=Span("name", event.sides[event.roll.total - 1]))
        faces = ", ".join(f"{face} → {side}" for face, side in enumerate(event.sides, 1))
        self.work(f"d{event.roll.sides} ", dice(event.roll), f" ({faces})")

    def on_forfeited(self, event: events.Forfeited) -> None:
        self.say(_("{fighter} gives up."), fighter=self.name(event.fighter))

    def on_worn_down(self, event: events.WornDown) -> None:
        sentence = _("{side} is down to {share} health or less, which ends the duel.")
        self.say(sentence, side=Span("name", event.side), share=as_percent(event.percent))

    def on_rolled(self, event: events.Rolled) -> None:
        roll = event.roll
        die, formula = _lone_die(roll), str(Dice(len(roll.faces), roll.sides, roll.bonus))
        self._free_roll(formula, event.reason, die or Span("notable", figure(roll.total)))
        if not die:
            self.work(summed(roll))

    def on_formula_rolled(self, event: events.FormulaRolled) -> None:
        self._free_roll(event.formula, event.reason, self._result(event.result))
        self._work_result(event.result)

    @staticmethod
    def _result(result: Result) -> Span:
        total = result_text(result.working) if result.working else _("no result")
        return _lone_die_of(result) or Span("notable", total)

    def _work_result(self, result: Result) -> None:
        if result.working and not _lone_die_of(result):
            self.work(working_text(result.working, self.sees))
        for roll in result.rolls:
            self.work(summed(roll))
        if result.mistake:
            self.work(describe(result.mistake, _))

    def _free_roll(self, formula: str, reason: str, total: Span) -> None:
        why, bare = _("The GM rolls {dice} ({reason}): {total}."), _("The GM rolls {dice}: {total}.")
        self.say(why if reason else bare, dice=formula, reason=reason, total=total)

    def on_narrated(self, event: events.Narrated) -> None:
        self.say("{text}", "story", text=narration(event.text, styled=event.styled))

    def on_phase_began(self, event: events.PhaseBegan) -> None:
        self.phase_events = event.consequences
        if event.text:
            told = narration(event.text, styled=event.styled)
            self.lines.append(Line(self.round, [told], "story", of_a_phase=True))

    def on_transformed(self, event: events.Transformed) -> None:
        before, self.state = self.name(event.fighter), self.later_states.pop(0)
        self.say(_("{before} becomes {after}!"), "critical", before=before, after=self.name(event.fighter))

    def on_refilled(self, event: events.Refilled) -> None:
        self.say(_("{fighter} is back at full strength."), fighter=self.name(event.fighter))

    def on_rewarded(self, event: events.Rewarded) -> None:
        gains = [_("{xp} XP").format(xp=event.xp)] if event.xp else []
        if event.levels:
            gains.append(ngettext("{count} level", "{count} levels", event.levels).format(count=event.levels))
        won = joined((Span("heal", gain) for gain in (*gains, *event.loot)), ", ")
        self.say(_("{fighter} gains {rewards}."), fighter=self.name(event.fighter), rewards=won)

    def on_ended(self, event: events.Ended) -> None:
        self.say(_("The combat is over."), "critical")
        if event.winner:
            self.add(victory(self.state), side=Span("name", event.winner))
