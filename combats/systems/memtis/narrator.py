"""The sentences for Memtis' events.

A veil covers a fighter's scores, what they are made of, its action points and the size of its initiative die.
"""

from collections.abc import Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from equipment.memtis.labels import CHARACTERISTICS
from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check, Modifier
from rpgcombat.rules.memtis import events, scores
from rpgcombat.rules.memtis.state import Action, Fighter, State

from ...narration.lines import Part, Span, Text, fill, joined, text_of
from ...narration.narrator import Narrator
from ...narration.sums import comes_to, dice, leaving, summed, term, unknown
from ...narration.writing import as_percent, figure


class MemtisNarrator(Narrator[State, Fighter, Action]):
    plain_refusals = (
        *Narrator.plain_refusals,
        *("target_dead", "target_unconscious", "not_dying", "out_of_reach", "no_such_fighter"),
    )

    def cause(self, key: str) -> str:
        causes = {
            "armour": pgettext("cause", "armour"),
            "override": pgettext("cause", "set on the sheet"),
            "passive": pgettext("cause", "passive"),
            "weapon": pgettext("cause", "weapon"),
            "mastery": pgettext("cause", "mastery"),
            "spell": pgettext("cause", "spell"),
        }
        return str(CHARACTERISTICS.get(key) or causes.get(key) or key.removeprefix(scores.STATE_CAUSE))

    # Workings

    def _sum(self, terms: Sequence[Modifier]) -> Text:
        """ "36 Strength + 15 mastery"; nothing for a figure that was simply typed on the sheet."""
        if all(one.cause in ("override", "survival", "search") for one in terms):
            return []
        return text_of(f"{figure(terms[0].amount)} {self.cause(terms[0].cause)}", self.modifiers(terms[1:]))

    def _work_check(self, label: str, check: Check, roller: int, terms: Text | None = None) -> None:
        seen = self.sees(roller)
        terms = terms or self._sum(check.difficulty)
        if terms and len(check.difficulty) == 1 and check.difficulty[0].amount == check.number:
            terms = text_of(self.cause(check.difficulty[0].cause))  # "40 (Strength)"
        self.work(self.at_most(label, check, terms if seen else None, seen=seen))

    def _score(self, terms: Sequence[Modifier]) -> Text:
        """ " (2 Strength + 1 Rage)", if the sheet's plain figure is not all there is to a score."""
        moved = len(terms) > 1 or any(one.cause.startswith(scores.STATE_CAUSE) for one in terms)
        return text_of(" (", self._sum(terms), ")") if moved else []

    def _with_bonus(self, roll: Roll, label: str, terms: Sequence[Modifier], owner: int) -> Text:
        """ "[4] + 2 PHYS+ = 6"."""
        if not self.sees(owner):
            return dice(roll) + unknown("+", label)
        bonus = scores.total(tuple(terms))
        return summed(roll, term(bonus, label) + self._score(terms) if terms else [], bonus)

    def _work_part(self, part: events.Part, event: events.Wounded) -> None:
        label, bonus, protection = (
            (_("Damage"), "PHYS+", self.cause("armour"))
            if part.kind == "physical"
            else (_("Magic damage"), "MAG+", pgettext("cause", "resistance"))
        )
        self.work(f"{label} ", self._with_bonus(part.roll, bonus, part.bonus, event.actor))
        if not self.sees(event.target):
            self.work(f"{capfirst(protection)} ?")
        elif part.protection:
            score = figure(scores.total(part.protection))
            stopped = text_of(f"{capfirst(protection)} {score}", self._score(part.protection))
            goes_on = event.parried or len(event.parts) > 1
            self.work(leaving(stopped, part.total) if goes_on and self.sees(event.actor) else stopped)

    def _stopped_by(self, event: events.Wounded) -> str:
        """For a blow that did nothing. Through a veil, only what the working lets anyone deduce."""
        if event.parried:
            return "parry" if event.parried == 100 else ""
        for part in event.parts:
            had_force = self.sees(event.actor) and part.roll.total + scores.total(part.bonus) > 0
            is_protected = self.sees(event.target) and scores.total(part.protection) > 0
            if had_force or (is_protected and not self.sees(event.actor)):
                return "armour" if part.kind == "physical" else "resistance"
        return ""

    # A deed is written without its full stop, so that its outcome can follow in the same breath.

    def _outcome(self, target: int, outcome: Part) -> None:
        deed = self.previous
        about = deed.actor if isinstance(deed, events.Defended) else getattr(deed, "target", 0)
        is_deed = isinstance(
            deed, events.Attacked | events.Cast | events.Used | events.Defended | events.Undefended
        )
        if is_deed and about == target:
            line = self.lines[-1]
            line.sentence = fill(_("{deed}: {outcome}."), deed=line.sentence[:-1], outcome=outcome)
        else:
            self.add(_("{deed}: {outcome}."), deed=self.name(target), outcome=outcome)

    def _deed(self, template: str, actor: int, target: int, what: str = "") -> Text:
        return fill(template, actor=self.name(actor), target=self.name(target), what=Span("magic", what))

    # A round

    def on_initiative_rolled(self, event: events.InitiativeRolled) -> None:
        if not event.order:
            return
        self.say(
            _("Initiative: {names}."), names=joined((self.name(one.fighter) for one in event.order), ", ")
        )
        for rank in event.order:
            name, (first, *again) = self.name(rank.fighter).text, rank.rolls
            rolled = text_of(f"{name} ", f"d{first.sides} " * self.sees(rank.fighter), dice(first))
            if again:
                rerolls = joined(map(dice, again), " ")
                rolled = fill(_("{roll}, tie broken by {again}"), roll=rolled, again=rerolls)
            self.work(rolled)

    def on_moved(self, event: events.Moved) -> None:
        moves, rounds = _("{actor} moves from {before} to {after}."), _("{actor} goes round an obstacle.")
        self.say(
            rounds if event.before == event.after else moves,
            "quiet",
            actor=self.name(event.actor),
            before=figure(event.before),
            after=figure(event.after),
        )

    def on_stayed(self, event: events.Stayed) -> None:
        self.say(_("{actor} no longer needs to close in."), "quiet", actor=self.name(event.actor))

    def on_switched(self, event: events.Switched) -> None:
        self.say(
            _("{actor} switches weapon: {weapon}."), "quiet", actor=self.name(event.actor), weapon=event.name
        )

    def on_gave(self, event: events.Gave) -> None:
        deed = self._deed(_("{actor} gives {what} to {target}"), event.actor, event.target, event.name)
        self.say("{deed}.", deed=deed)

    def on_used(self, event: events.Used) -> None:
        alone = event.actor == event.target
        template = _("{actor} uses {what}") if alone else _("{actor} uses {what} on {target}")
        self.say("{deed}.", deed=self._deed(template, event.actor, event.target, event.name))

    # Blows

    def on_attacked(self, event: events.Attacked) -> None:
        if not event.check.passed:
            template = _("{actor} misses {target}")
        elif event.finishing:
            template = _("{actor} strikes {target} on the ground")
        else:
            template = _("{actor} attacks {target}")  # not "hits": a dodge may follow
        self.say("{deed}.", deed=self._deed(template, event.actor, event.target))
        self._work_check(event.name or _("To hit"), event.check, event.actor)

    def on_cast(self, event: events.Cast) -> None:
        if event.check and not event.check.passed:
            template = _("{actor} casts {what}, and misses {target}")
        elif event.actor == event.target:
            template = _("{actor} casts {what}")
        else:
            template = _("{actor} casts {what} on {target}")
        self.say("{deed}.", deed=self._deed(template, event.actor, event.target, event.name))
        if event.check:
            self._work_check(_("To hit"), event.check, event.actor, self._mean(event.mean_of))
        self.work_cost(event.actor, event.cost, "actions")

    def _mean(self, precisions: Sequence[Sequence[Modifier]]) -> Text:
        if not precisions:
            return []
        physical, magic = (self._sum(terms) or figure(scores.total(tuple(terms))) for terms in precisions)
        return fill(_("mean of {physical} and {magic}"), physical=physical, magic=magic)

    def on_defended(self, event: events.Defended) -> None:
        if event.actor != event.target:
            done, failed = _("{actor} parries in place of {target}"), _("{actor} fails to parry for {target}")
        elif event.spell:
            dodges, parries = _("{actor} dodges with {what}"), _("{actor} parries with {what}")
            done, failed = dodges if event.how == "dodge" else parries, _("{actor} tries {what}, in vain")
        elif event.how == "dodge":
            done, failed = _("{actor} dodges"), _("{actor} fails to dodge")
        else:
            done, failed = _("{actor} parries"), _("{actor} fails to parry")
        deed = self._deed(done if event.check.passed else failed, event.actor, event.target, event.name)
        self.add("{deed}.", deed=deed)
        label = pgettext("roll", "Dodge") if event.how == "dodge" else pgettext("roll", "Parry")
        self._work_check(label, event.check, event.actor)

    def on_undefended(self, event: events.Undefended) -> None:
        if not event.refusal:
            self.add("{deed}.", deed=fill(_("{target} does not defend"), target=self.name(event.target)))
        elif self.sees(event.target):
            spent = event.refusal.code == "not_enough_actions"
            self.work(_("No action point left for a defence") if spent else _("No defence is possible"))

    def on_wounded(self, event: events.Wounded) -> None:
        self._outcome(event.target, self.loss(event.target, event.total, self._stopped_by(event)))
        for part in event.parts:
            self._work_part(part, event)
        seen, totals = self.sees(event.actor) and self.sees(event.target), [one.total for one in event.parts]
        if seen and len(totals) > 1:
            self.work(pgettext("sum", "Total"), " ", comes_to(joined(totals, " + "), sum(totals)))
        if event.parried:
            stops = _("The parry stops {share}").format(share=as_percent(event.parried))
            self.work(leaving(stops, event.total))

    def on_healed(self, event: events.Healed) -> None:
        self._outcome(event.target, self.gain(event.target, event.amount, event.gained))
        roll, caster = event.roll, event.caster
        rolled = self._with_bonus(roll, "MAG+", event.modifiers, caster) if caster else summed(roll)
        self.work(_("Healing"), " ", rolled)
        self.work_maximum(event.target, event.amount, event.gained)

    def on_no_effect(self, event: events.NoEffect) -> None:
        self._outcome(event.target, _("no effect"))

    # Dying

    def on_fell(self, event: events.Fell) -> None:
        dying, out = _("{target} lies on the ground, {fate}."), _("{target} {fate}.")
        fate = pgettext("fate", "dying") if event.dying else pgettext("fate", "falls unconscious")
        self.add(dying if event.dying else out, target=self.name(event.target), fate=Span("harm", fate))

    def on_died(self, event: events.Died) -> None:
        self.add(
            _("{target} {fate}."), target=self.name(event.target), fate=Span("harm", pgettext("fate", "dies"))
        )

    def on_bled(self, event: events.Bled) -> None:
        self.say(
            _("{target} bleeds: {amount}."),
            target=self.name(event.target),
            amount=self.amount(event.target, -1),
        )

    def on_aided(self, event: events.Aided) -> None:
        done, failed = (
            _("{actor} gives {target} first aid."),
            _("{actor} fails to give {target} first aid: {amount}."),
        )
        actor, target = self.name(event.actor), self.name(event.target)
        self.say(
            done if event.check.passed else failed,
            actor=actor,
            target=target,
            amount=self.amount(event.target, -1),
        )
        self._work_check(pgettext("roll", "Survival"), event.check, event.actor)

    def on_stabilised(self, event: events.Stabilised) -> None:
        self.add(_("{target} is out of danger, but does not wake."), target=self.name(event.target))

    def on_woke(self, event: events.Woke) -> None:
        shown, hidden = _("{target} comes round with 1 HP."), _("{target} comes round.")
        self.say(shown if self.sees(event.target) else hidden, target=self.name(event.target))

    # States

    def _under(self, fighter: int, effect: Span, rounds: int) -> Text:
        template = ngettext(
            "{fighter} is under {effect} for {count} round.",
            "{fighter} is under {effect} for {count} rounds.",
            rounds,
        )
        if not rounds:
            template = _("{fighter} is under {effect} until the next round.")
        return fill(template, fighter=self.name(fighter), effect=effect, count=rounds)

    def _freed(self, fighter: int, effect: Span) -> Text:
        template = _("{fighter} is no longer under {effect}.")
        return fill(template, fighter=self.name(fighter), effect=effect)

    def on_afflicted(self, event: events.Afflicted) -> None:
        self.add("{text}", text=self._under(event.target, self.effect(event.state, event.name), event.rounds))

    def on_ticked(self, event: events.Ticked) -> None:
        self.say(
            _("{effect} works on {target}: {amount}."),
            effect=self.effect(event.state, event.name),
            target=self.name(event.target),
            amount=self.gain(event.target, event.amount if event.heals else -event.amount, event.gained),
        )
        if event.roll.faces:
            self.work(self.effect(event.state, event.name).text, " ", summed(event.roll))
        self.work_maximum(event.target, event.amount, event.gained)

    def on_state_ended(self, event: events.StateEnded) -> None:
        self.say("{text}", "quiet", text=self._freed(event.target, self.effect(event.state, event.name)))

    # The GM

    def on_state_set(self, event: events.StateSet) -> None:
        fighter, effect = event.fighter, self.effect(event.state, event.name)
        text = self._under(fighter, effect, event.rounds) if event.on else self._freed(fighter, effect)
        self.say("{text}", "decision", text=text)

    def on_placed(self, event: events.Placed) -> None:
        sentence = _("{fighter} is now at position {position}.")
        parts: dict[str, Part] = {"fighter": self.name(event.fighter), "position": figure(event.after)}
        if isinstance(self.previous, events.Placed):
            self.add(sentence, **parts)
        else:
            self.say(sentence, "decision", **parts)

    def on_searched(self, event: events.Searched) -> None:
        found, nothing = (
            _("{actor} searches, and finds something: the GM will say what."),
            _("{actor} searches, and finds nothing."),
        )
        self.say(found if event.check.passed else nothing, actor=self.name(event.actor))
        self._work_check(pgettext("roll", "Search"), event.check, event.actor)
