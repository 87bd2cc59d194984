"""The sentences for Paliers' events."""

from collections.abc import Sequence
from fractions import Fraction

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from equipment.paliers.labels import element_name
from rpgcombat.rules.events import Check, EffectSet, Factor, scaled
from rpgcombat.rules.paliers import events
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.paliers.elements import RESISTANCE
from rpgcombat.rules.paliers.state import Fighter, State
from rpgcombat.rules.state import Action

from ...narration.lines import Line, Span, Text, fill, joined, text_of
from ...narration.narrator import Narrator
from ...narration.sums import comes_to, dice, leaving, summed


def affinity_name(cause: str) -> str:
    """P25."""
    kind, _colon, element = cause.partition(":")
    words = _("resistance: {element}") if kind == RESISTANCE else _("weakness: {element}")
    return words.format(element=element_name(element))


class PaliersNarrator(Narrator[State, Fighter, Action]):
    drains: tuple[events.Drained, ...] = ()
    """Those of the present spell that `drain_line` tells."""
    drain_line: Line | None = None
    sweeps = False
    """Whether the present spell reaches a whole side."""

    def cause(self, key: str) -> str:
        if ":" in key:
            return affinity_name(key)
        causes = {
            "armour": pgettext("cause", "armour"),
            "shield": pgettext("cause", "shield"),
            "enchantment": pgettext("cause", "enchantment"),
            "trophy": pgettext("cause", "trophy"),
            "staff": pgettext("cause", "staff"),
            "grimoire": pgettext("cause", "grimoire"),
            "critical": pgettext("cause", "critical"),
            "concentration": pgettext("cause", "concentration"),
        }
        return causes.get(key) or super().cause(key)

    def _loss(self, target: int, damage: events.Damage) -> Span:
        stopped = max(damage.armour.total, 0) if damage.armour else 0
        return self.loss(target, damage.total, "armour" if 0 < _dealt(damage) <= stopped else "")

    def _work_damage(self, label: str, damage: events.Damage) -> None:
        """P11, step by step."""
        if count := damage.dice_removed:
            removed = ngettext("The armour removes {count} die", "The armour removes {count} dice", count)
            self.work(removed.format(count=count))
        self.work(f"{label} ", self.total(damage.roll, damage.modifiers))
        self.work_factors(_rolled(damage), damage.dealt)
        rest = max(_dealt(damage) - (max(damage.armour.total, 0) if damage.armour else 0), 0)
        if damage.armour:
            armour = text_of(f"{capfirst(self.cause('armour'))} ", summed(damage.armour))
            self.work(leaving(armour, rest) if rest and damage.taken else armour)
        if rest:
            self.work_factors(rest, damage.taken)

    def _work_hit(self, check: Check, shield: Check | None) -> None:
        if shield:
            self.work(self.at_least(_("Shield"), shield))
        self.work(self.at_least(_("To hit"), check))

    def _work_extra(self, hand: events.Hand, check: Check) -> None:
        self.work(self.at_least(_("Second strike") if hand == "again" else _("Off hand"), check))

    # Weapons

    def on_missed(self, event: events.Missed) -> None:
        self.say(_("{actor} misses {target}."), actor=self.name(event.actor), target=self.name(event.target))
        self._work_hit(event.check, event.shield)

    def on_struck(self, event: events.Struck) -> None:
        parts = {
            "actor": self.name(event.actor),
            "target": self.name(event.target),
            "critical": Span("notable", _("critical hit")),
            "amount": self._loss(event.target, event.damage)
            if event.damage
            else Span("harm", _("the ice shatters")),
        }
        if event.critical:
            self.say(_("{actor} lands a {critical} on {target}: {amount}."), "critical", **parts)
        elif event.hand == "main":
            self.say(_("{actor} hits {target}: {amount}."), **parts)
        elif event.hand == "again":
            self.say(_("{actor} hits {target} a second time: {amount}."), "follows", **parts)
        else:
            self.say(_("{actor} hits {target} with the other hand: {amount}."), "follows", **parts)
        if event.hand == "main":
            self._work_hit(event.check, event.shield)
        else:
            self._work_extra(event.hand, event.check)
        if event.damage:
            profile = self.state.fighter(event.actor).profile
            weapon = profile.off_hand if event.hand == "off" and profile.off_hand else profile.weapon
            self._work_damage(event.weapon or weapon.name or _("Damage"), event.damage)

    def on_no_extra_strike(self, event: events.NoExtraStrike) -> None:
        self._work_extra(event.hand, event.check)

    def on_untouched(self, event: events.Untouched) -> None:
        self.say(
            _("{actor} strikes at thin air: {target} is under {effect}."),
            actor=self.name(event.actor),
            target=self.name(event.target),
            effect=self.effect(event.effect),
        )

    def on_diverted(self, event: events.Diverted) -> None:
        self.drains = ()  # the caster may be hurt between two of them
        target = self.name(event.target) if event.target else Span("text", _("nobody"))
        if event.cause == "wild":
            self.say(_("The spell goes wild, and falls on {target}."), "follows", target=target)
        else:
            bounces = EFFECTS[event.cause].reflects
            self.say(
                _("{effect}: the spell bounces off {bearer} towards {target}.")
                if bounces
                else _("{effect}: {bearer} turns on {target}."),
                "follows" if bounces else "",
                effect=self.effect(event.cause),
                bearer=self.name(event.bearer),
                target=target,
            )
        if event.roll:
            self.work(fill(_("Draw {roll} among {count}"), roll=dice(event.roll), count=event.roll.sides))

    # Options

    def on_guard_began(self, event: events.GuardBegan) -> None:
        self.say(_("{guard} guards {ward}."), guard=self.name(event.guard), ward=self.name(event.ward))

    def on_intercepted(self, event: events.Intercepted) -> None:
        self.say(
            _("{guard} steps in front of {ward}."), guard=self.name(event.guard), ward=self.name(event.ward)
        )

    def on_switched(self, event: events.Switched) -> None:
        words = _("{actor} switches weapon: {weapon}.") if event.weapon else _("{actor} switches weapon.")
        self.say(words, actor=self.name(event.actor), weapon=event.weapon)

    # Spells and items

    def _announce(self, event: events.Cast | events.Used, outcome: Span | None = None) -> Text:
        """ "A casts S on B.", or with its `outcome` when that can be told in the same breath."""
        actor, target = self.state.fighter(event.actor), self.state.fighter(event.target)
        on: Span | None = self.name(target.id) if target is not actor else None
        if isinstance(event, events.Used):
            what = actor.profile.items[event.item].name
            template = _("{actor} uses {what} on {target}") if on else _("{actor} uses {what}")
        else:
            what = actor.profile.spells[event.spell].name
            template = _("{actor} casts {what} on {target}") if on else _("{actor} casts {what}")
            if event.whole_side:
                template, on = _("{actor} casts {what} on a whole side, {target}"), Span("name", target.side)
        deed = fill(template, actor=self.name(actor.id), what=Span("magic", what), target=on or "")
        return fill(_("{deed}: {outcome}."), deed=deed, outcome=outcome) if outcome else text_of(deed, ".")

    def _outcome(self, target: int, outcome: Span) -> None:
        cause = self.previous
        direct = isinstance(cause, events.Used) or (isinstance(cause, events.Cast) and not cause.whole_side)
        if direct and isinstance(cause, events.Cast | events.Used) and cause.target == target:
            self.lines[-1].sentence = self._announce(cause, outcome)
        else:
            self.say(_("{deed}: {outcome}."), "follows", deed=self.name(target), outcome=outcome)

    def on_cast(self, event: events.Cast) -> None:
        self.drains, self.sweeps = (), event.whole_side
        self.say("{deed}", deed=self._announce(event))
        concentration = event.concentration
        grades = {
            "bonus": _("with a bonus"),
            "penalty": _("with a penalty"),
            "plain": _("a double: normal"),
            "wild": _("a double six: wild"),
        }
        is_double = concentration.grade in ("plain", "wild")
        rolled = (
            dice(concentration.roll) if is_double else self.total(concentration.roll, concentration.modifiers)
        )
        self.work(fill(_("Concentration {roll}, {grade}"), roll=rolled, grade=grades[concentration.grade]))
        if not event.by_trophy:
            self.work_cost(event.actor, event.cost, "mp")
        elif self.sees(event.actor):
            self.work(self.cause("trophy"))

    def on_used(self, event: events.Used) -> None:
        self.say("{deed}", deed=self._announce(event))

    def on_blasted(self, event: events.Blasted) -> None:
        target, loss = event.target, self._loss(event.target, event.damage)
        if isinstance(self.previous, events.Cast) or self.sweeps:
            self._outcome(target, loss)
        else:  # after a weapon's blow, or a bounce
            sentence = _("The spell strikes {target}: {amount}.")
            self.say(sentence, "follows", target=self.name(target), amount=loss)
        self._work_damage(_("Damage"), event.damage)

    def on_healed(self, event: events.Healed) -> None:
        self._outcome(event.target, self.gain(event.target, event.amount, event.gained, event.gauge))
        if event.factors or event.roll.faces:
            self.work(_("Healing"), " ", summed(event.roll))
        # An effect that turns healing to harm comes last, and applies to an amount already rounded.
        swayed = [one for one in event.factors if one.cause not in EFFECTS]
        healing = self.work_factors(max(event.roll.total, 0), swayed)
        self.work_factors(healing, event.factors[len(swayed) :])
        self.work_maximum(event.target, event.amount, event.gained, event.gauge)

    def on_drained(self, event: events.Drained) -> None:
        """Told once for a whole side, after its last victim."""
        drains = (*self.drains, event)
        if self.drains:
            self.lines[:] = [line for line in self.lines if line is not self.drain_line]
        amount = sum(one.amount for one in drains)
        gained = None if event.gained is None else sum(one.gained or 0 for one in drains)
        single, many = _("{actor} feeds on the wound: {amount}."), _("{actor} feeds on the wounds: {amount}.")
        gain = self.gain(event.actor, amount, gained)
        self.say(many if self.drains else single, "follows", actor=self.name(event.actor), amount=gain)
        if self.drains:
            parts = comes_to(joined((one.amount for one in drains), " + "), amount)
            self.work(fill(_("{share}% of each: {parts}"), share=event.percent, parts=parts))
        else:
            self._work_share(event.percent, event.dealt, event.factors)
        self.work_maximum(event.actor, amount, gained)
        # One that an effect turns to harm keeps its line, which may go on to tell of a fall.
        self.drains, self.drain_line = () if event.factors else drains, self.lines[-1]

    def on_no_effect(self, event: events.NoEffect) -> None:
        self._outcome(event.target, Span("text", _("no effect")))

    def on_revived(self, event: events.Revived) -> None:
        self.say(_("{target} comes round."), "follows", target=self.name(event.target))
        if self.sees(event.target):
            self.add("{amount}.", amount=self.amount(event.target, event.hp))
            maximum = self.state.fighter(event.target).profile.max_hp
            self._work_share(event.percent, maximum, least=1)

    def _work_share(
        self, percent: int, whole: int | None, factors: Sequence[Factor] = (), least: int = 0
    ) -> None:
        """`whole` is None for a veiled maximum."""
        text = fill(
            _("{share}% of {whole}"), share=percent, whole=_("the maximum") if whole is None else whole
        )
        share = None
        if whole is not None:
            share = max(whole * percent // 100, least)
            text = comes_to(text, share, Fraction(whole * percent, 100))
        self.work(text)
        self.work_factors(share, factors)

    # Effects

    def on_ticked(self, event: events.Ticked) -> None:
        if self.sees(event.target):
            sentence = _("{effect} works on {target}: {amount}.")
        elif event.gained == 0:  # players know who is unhurt
            sentence = _("{effect} does nothing to {target} this turn.")
        else:
            sentence = _("{effect} weakens {target}.") if event.amount < 0 else _("{effect} heals {target}.")
        target, effect = self.name(event.target), self.effect(event.effect)
        amount = self.gain(event.target, event.amount, event.gained)
        self.say(sentence, effect=effect, target=target, amount=amount)
        maximum = self.state.fighter(event.target).profile.max_hp if self.sees(event.target) else None
        self.work(f"{effect.text} ", summed(event.roll))
        self._work_share(event.roll.total, maximum, event.factors, least=1)
        self.work_maximum(event.target, event.amount, event.gained)

    def on_shared(self, event: events.Shared) -> None:
        self.say(
            _("{effect}: {target} shares the blow taken by {bearer}, {amount}."),
            "follows",
            effect=self.effect("trouble"),
            target=self.name(event.target),
            bearer=self.name(event.bearer),
            amount=self.loss(event.target, event.amount),
        )

    def on_fell(self, event: events.Fell) -> None:
        self.add(
            _("{target} is {ko}."), target=self.name(event.target), ko=Span("harm", self.effect("ko").text)
        )

    def on_afflicted(self, event: events.Afflicted) -> None:
        sentences = {
            "landed": _("{fighter} is now under {effect}."),
            "resisted": _("{fighter} resists {effect}."),
            "immune": _("{effect} has no hold on {fighter}."),
        }
        # A KO that lands is told by the fall that follows.
        if (event.effect, event.outcome) != ("ko", "landed"):
            self.add(
                sentences[event.outcome], fighter=self.name(event.target), effect=self.effect(event.effect)
            )
        if event.check:
            label = _("Affliction of {target}").format(target=self.name(event.target).text)
            self.work(self.at_least(label, event.check))

    def on_effect_set(self, event: EffectSet) -> None:
        if not (count := event.duration):
            super().on_effect_set(event)
            return
        turns = ngettext(
            "{fighter} is under {effect} for {count} turn.",
            "{fighter} is under {effect} for {count} turns.",
            count,
        )
        actions = ngettext(
            "{fighter} is under {effect}, with {count} action left.",
            "{fighter} is under {effect}, with {count} actions left.",
            count,
        )
        self.say(
            actions if EFFECTS[event.effect].countdown_to else turns,
            "decision",
            fighter=self.name(event.fighter),
            effect=self.effect(event.effect),
            count=count,
        )

    def on_effect_ended(self, event: events.EffectEnded) -> None:
        fighter, effect = self.name(event.target), self.effect(event.effect)
        if event.cured:
            self.add(_("{fighter} is no longer under {effect}."), fighter=fighter, effect=effect)
        elif EFFECTS[event.effect].countdown_to:
            self.say(_("The count of {effect} runs out for {fighter}."), fighter=fighter, effect=effect)
        else:
            self.say(_("{fighter} is no longer under {effect}."), "quiet", fighter=fighter, effect=effect)

    def on_effect_rolled(self, event: events.EffectRolled) -> None:
        on_six = {
            "lose_turn": _("{effect}: {target} loses this turn."),
            "act_again": _("{effect}: {target} will act twice."),
            "": _("{effect} overcomes {target}."),
        }
        six = event.check.passed
        sentence = (
            on_six[EFFECTS[event.effect].on_six] if six else _("{effect} does nothing to {target} this turn.")
        )
        self.say(
            sentence, "" if six else "quiet", effect=self.effect(event.effect), target=self.name(event.target)
        )
        self.work(self.at_least(self.effect(event.effect).text, event.check))

    def on_turn_lost(self, event: events.TurnLost) -> None:
        self.say(
            _("{effect}: {target} loses this turn."),
            effect=self.effect(event.effect),
            target=self.name(event.actor),
        )


def _rolled(damage: events.Damage) -> int:
    return damage.roll.total + sum(modifier.amount for modifier in damage.modifiers)


def _dealt(damage: events.Damage) -> int:
    """Before the armour."""
    return scaled(_rolled(damage), damage.dealt)
