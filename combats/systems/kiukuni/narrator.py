"""The sentences for Kiùkuni's events.

A veil covers a fighter's AP, energy, skills and armour, and so every rate that they are part of.
"""

from decimal import Decimal

from django.utils.formats import number_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.kiukuni.labels import DAMAGE_TYPES
from equipment.kiukuni.skills import RULES_SKILLS
from rpgcombat.rules.events import Check, EffectSet, Modifier, scaled
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.profile import BRAWLING, DEAD, OBSERVATION
from rpgcombat.rules.kiukuni.state import Action, Fighter, State
from rpgcombat.rules.state import Slot

from ...narration.lines import Span, Text, Tone, fill, joined, narration, text_of
from ...narration.narrator import Narrator
from ...narration.sums import dice, summed, unknown
from ...narration.writing import figure

_DEFENCES = ("dodge", "parry")


def decimal(number: Decimal) -> str:
    return number_format(number).replace("-", "−")


def potential(slot: Slot) -> str:
    return pgettext("Kiùkuni action potential", "AP {value}").format(value=decimal(Decimal(slot.score)))


def damage_type(key: str) -> str:
    return str(DAMAGE_TYPES[key])


class KiukuniNarrator(Narrator[State, Fighter, Action]):
    plain_refusals = (*Narrator.plain_refusals, "colossal_target", "not_an_ally", "not_an_enemy")

    def cause(self, key: str) -> str:
        return {
            "skill": pgettext("cause", "skill"),
            "dodge": pgettext("cause", "dodge"),
            "parry": pgettext("cause", "parry"),
            "gm": pgettext("cause", "GM's modifier"),
            "aim": pgettext("cause", "aiming"),
            "armour": pgettext("cause", "armour"),
            "pierce_guard": pgettext("cause", "armour"),
            "critical": pgettext("cause", "critical"),
            "composure": pgettext("cause", "composure"),
            "initiative_bonus": pgettext("cause", "initiative bonus"),
        }[key]

    # Workings

    def _sum(self, number: int, terms: tuple[Modifier, ...]) -> Text:
        """The base rate and what moved it; nothing if nothing did."""
        base = number - sum(term.amount for term in terms)
        return text_of(figure(base), self.modifiers(terms)) if terms else []

    def _check(self, label: str, check: Check, actor: int, defender: int = 0) -> Text:
        """K9 and K16: a base, the actor's skill, the defender's dodge or parry, then what the GM adds."""
        sees_skill, sees_defence = self.sees(actor), not defender or self.sees(defender)
        if sees_skill and sees_defence:
            return self.at_most(label, check, self._sum(check.number, check.difficulty))
        terms = check.difficulty
        skill = self.modifiers([term for term in terms if term.cause == "skill"])
        defence = self.modifiers([term for term in terms if term.cause in _DEFENCES])
        shown = text_of(
            check.number - sum(term.amount for term in terms),
            skill if sees_skill else unknown("+", self.cause("skill")),
            defence if sees_defence else unknown("−", pgettext("cause", "defence")),
            self.modifiers([term for term in terms if term.cause not in ("skill", *_DEFENCES)]),
        )
        return self.at_most(label, check, shown, seen=False)

    def _work_rate(self, template: str, number: int, modifiers: tuple[Modifier, ...]) -> None:
        terms = self._sum(number, modifiers)
        self.work(template.format(number=figure(number)), text_of(" (", terms, ")") if terms else "")

    def _work_attack(self, event: events.Missed | events.Struck) -> None:
        attack = event.attack
        self.work(self._check(_("To hit"), attack.check, event.actor, event.target))
        critical, fumble = attack.critical_rate, attack.fumble_rate
        # Each rate is told when it decided the blow, or when something had moved it.
        if isinstance(event, events.Missed):
            if (event.fumble or fumble.modifiers) and self.sees(event.target):
                lowered = tuple(Modifier(one.cause, -one.amount) for one in fumble.modifiers)
                self._work_rate(_("Critical failure above {number}"), 100 - fumble.value, lowered)
        elif (event.critical or critical.modifiers) and self.sees(event.actor) and self.sees(event.target):
            words = _("Critical up to {number}") if critical.value > 0 else _("No critical possible")
            self._work_rate(words, critical.value, critical.modifiers)

    def _work_damage(self, event: events.Struck, damage: events.Damage) -> None:
        if pierce := damage.pierce:
            seen = self.sees(event.actor) and self.sees(event.target)
            terms = self._sum(pierce.number, pierce.difficulty) if seen else None
            roll = self.at_most(_("Roll to pierce armour"), pierce, terms, seen=seen)
            self.work(
                fill(
                    _("{roll}: {outcome}"), roll=roll, outcome=_("success") if pierce.passed else _("failure")
                )
            )
        self.work(
            fill(_("Damage ({type}) {roll}"), type=damage_type(event.attack.type), roll=summed(damage.roll))
        )
        self.work_factors(damage.roll.total, damage.factors)
        if pierce and pierce.passed:
            self.work(capfirst(_("armour ignored")))
        elif damage.armour or not self.sees(event.target):
            self.work(
                f"{capfirst(self.cause('armour'))} ",
                figure(damage.armour) if self.sees(event.target) else "?",
            )

    def _loss(self, target: int, damage: events.Damage | None) -> Span:
        had_force = damage and scaled(damage.roll.total, damage.factors) > 0
        return self.loss(target, damage.total if damage else 0, "armour" if had_force else "")

    # Openings

    def on_observed(self, event: events.Observed) -> None:
        sees, misses = _("{actor} senses the danger."), _("{actor} notices nothing.")
        self.say(sees if event.check.passed else misses, actor=self.name(event.actor))
        self.work(self._check(str(RULES_SKILLS[OBSERVATION]), event.check, event.actor))

    def on_ambushed(self, event: events.Ambushed) -> None:
        unseen, spoiled = (
            _("Ambush! A free round for this side: {side}."),
            _("The ambush ({side}) is spoiled: everyone acts."),
        )
        tone: Tone = "decision" if event.by_gm else "critical"
        self.say(unseen if event.unseen else spoiled, tone, side=Span("name", event.side))

    def on_initiative_rolled(self, event: events.InitiativeRolled) -> None:
        if not isinstance(self.previous, events.InitiativeRolled):
            self.say(_("Both sides are taken by surprise."), "critical")
        if self.sees(event.actor):
            rolled = self.total(event.roll, event.modifiers)
        else:
            rolled = dice(event.roll) + unknown("+", pgettext("cause", "bonuses"))
        self.work(f"{self.name(event.actor).text} ", rolled)

    def on_mean_announced(self, event: events.MeanAnnounced) -> None:
        mean = Span("notable", decimal(event.mean))
        self.add(_("The mean initiative is {mean}: only those above it act."), mean=mean)

    def on_order_announced(self, event: events.OrderAnnounced) -> None:
        if not event.slots:
            self.say(_("Nobody acts in this round."))
            return
        self.say(_("Order: {names}."), names=joined(map(self._place, event.slots), ", "))
        for fighter in event.winded:
            self.work(_("{name}: −5 AP, after two actions").format(name=self.name(fighter).text))

    def _place(self, slot: Slot) -> Text:
        notes = [_("second action")] * bool(slot.nth) + [potential(slot)] * self.sees(slot.fighter)
        return text_of(self.name(slot.fighter), f" ({', '.join(notes)})" if notes else "")

    def on_declined(self, event: events.Declined) -> None:
        self.say(_("{actor} takes no second action."), "quiet", actor=self.name(event.actor))

    # Attacks

    def on_aimed(self, event: events.Aimed) -> None:
        plain, reasoned = (
            _("{actor} aims at {target} ({part})."),
            _("{actor} aims at {target} ({part}): {why}"),
        )
        self.say(
            reasoned if event.reason else plain,
            actor=self.name(event.actor),
            target=self.name(event.target),
            part=Span("prose", event.part),
            why=Span("prose", event.reason),
        )

    def on_aim_ruled(self, event: events.AimRuled) -> None:
        effect = narration(event.text or _("no further effect."), styled=event.styled)
        target, part = self.name(event.target), Span("prose", event.part)
        self.say(_("{target} ({part}): {effect}"), "decision", target=target, part=part, effect=effect)

    def on_intercepted(self, event: events.Intercepted) -> None:
        self.say(
            _("{guard} steps in front of {ward}."), guard=self.name(event.guard), ward=self.name(event.ward)
        )

    def _means(self, event: events.Missed | events.Struck) -> Text:
        """ " (Épée, taille)"; nothing for a weapon and a strike that have no name."""
        profile, attack = self.state.fighter(event.actor).profile, event.attack
        if attack.spell:
            spell = profile.spells.get(attack.spell)
            return text_of(" (", Span("magic", spell.name if spell else attack.spell), ")")
        names = ", ".join(dict.fromkeys(filter(None, (profile.weapon.name, attack.strike))))
        return text_of(f" ({names})") if names else []

    def on_missed(self, event: events.Missed) -> None:
        actor, target = self.name(event.actor), text_of(self.name(event.target), self._means(event))
        if event.fumble:
            sentence = _("{actor} misses {target}: {fumble}, for the GM to narrate.")
            if self.state.terms:  # such a fight may have no GM
                sentence = _("{actor} misses {target}: {fumble}.")
            self.say(
                sentence,
                "critical",
                actor=actor,
                target=target,
                fumble=Span("notable", _("critical failure")),
            )
        else:
            self.say(_("{actor} misses {target}."), actor=actor, target=target)
        self._work_attack(event)
        self.work_cost(event.actor, event.attack.cost, "energy")

    def on_struck(self, event: events.Struck) -> None:
        if not event.damage:
            sentence = _("{actor} lands a {critical} on {target}.")
        elif event.critical:
            sentence = _("{actor} lands a {critical} on {target}: {amount}.")
        else:
            sentence = _("{actor} hits {target}: {amount}.")
        self.say(
            sentence,
            "critical" if event.critical else "",
            actor=self.name(event.actor),
            target=text_of(self.name(event.target), self._means(event)),
            critical=Span("notable", _("critical hit")),
            amount=self._loss(event.target, event.damage),
        )
        self._work_attack(event)
        if event.damage:
            self._work_damage(event, event.damage)
        self.work_cost(event.actor, event.attack.cost, "energy")

    def on_fell(self, event: events.Fell) -> None:
        if not isinstance(self.previous, EffectSet):  # which has said it
            fate = pgettext("fate", "dies") if event.dead else pgettext("fate", "goes down")
            self.add(_("{target} {fate}."), target=self.name(event.target), fate=Span("harm", fate))

    # Spells that do no damage

    def _say_cast(self, actor: int, key: str, target: int) -> None:
        spell = self.state.fighter(actor).profile.spells.get(key)
        deed = fill(
            _("{actor} casts {what}") if actor == target else _("{actor} casts {what} on {target}"),
            actor=self.name(actor),
            what=Span("magic", spell.name if spell else key),
            target=self.name(target),
        )
        self.say("{deed}.", deed=deed)

    def on_bewitched(self, event: events.Bewitched) -> None:
        self._say_cast(event.actor, event.attack.spell, event.target)
        self.work(self._check(_("To hit"), event.attack.check, event.actor, event.target))
        self.work_cost(event.actor, event.attack.cost, "energy")

    def on_bound(self, event: events.Bound) -> None:
        held, free = (
            _("{fighter} is held, and will lose an action."),
            _("{fighter} is far too large to be held."),
        )
        self.add(held if event.held else free, fighter=self.name(event.target))

    def on_supported(self, event: events.Supported) -> None:
        self._say_cast(event.actor, event.spell, event.target)
        self.work_cost(event.actor, event.cost, "energy")

    # Anything else

    def on_rested(self, event: events.Rested) -> None:
        shown, hidden = _("{actor} rests: {amount}."), _("{actor} rests.")
        amount = self.gain(event.actor, event.amount, event.gained, "energy")
        self.say(shown if self.sees(event.actor) else hidden, actor=self.name(event.actor), amount=amount)
        self.work_maximum(event.actor, event.amount, event.gained, "energy")

    def on_used(self, event: events.Used) -> None:
        item = self.state.fighter(event.actor).profile.items.get(event.item)
        alone = event.actor == event.target
        deed = fill(
            _("{actor} uses {what}") if alone else _("{actor} uses {what} on {target}"),
            actor=self.name(event.actor),
            what=Span("magic", item.name if item else event.item),
            target=self.name(event.target),
        )
        self.say("{deed}.", deed=deed)

    def on_healed(self, event: events.Healed) -> None:
        """It follows the use of an item or a spell, whose sentence it completes."""
        line, amount = self.lines[-1], self.gain(event.target, event.amount, event.gained, event.gauge)
        if isinstance(self.previous, events.Healed):
            line.sentence[-1:-1] = text_of(", ", amount)
        else:
            line.sentence = fill(_("{deed}: {outcome}."), deed=line.sentence[:-1], outcome=amount)
        if event.roll.faces:
            self.work(f"{self.words.unit(self.state, event.gauge)} ", summed(event.roll))
        self.work_maximum(event.target, event.amount, event.gained, event.gauge)

    def on_guard_began(self, event: events.GuardBegan) -> None:
        self.say(_("{guard} guards {ward}."), guard=self.name(event.guard), ward=self.name(event.ward))

    def on_guard_ended(self, event: events.GuardEnded) -> None:
        guard, ward = self.name(event.guard), self.name(event.ward)
        self.say(_("{guard} no longer guards {ward}."), "quiet", guard=guard, ward=ward)

    def on_grappled(self, event: events.Grappled) -> None:
        held, free = _("{actor} restrains {target}."), _("{actor} fails to restrain {target}.")
        self.say(
            held if event.check.passed else free, actor=self.name(event.actor), target=self.name(event.target)
        )
        self.work(self._check(str(RULES_SKILLS[BRAWLING]), event.check, event.actor))

    def on_action_lost(self, event: events.ActionLost) -> None:
        self.say(_("{actor} breaks free, and loses this action."), actor=self.name(event.actor))

    # The GM

    def on_checked(self, event: events.Checked) -> None:
        outcome = Span("heal", _("success")) if event.check.passed else Span("harm", _("failure"))
        reasoned, plain = (
            _("{actor} makes a check ({reason}): {outcome}."),
            _("{actor} makes a check: {outcome}."),
        )
        actor, reason = self.name(event.actor), Span("prose", event.reason)
        self.say(reasoned if event.reason else plain, actor=actor, reason=reason, outcome=outcome)
        skill = RULES_SKILLS.get(event.skill) or event.name or event.skill or "d100"
        self.work(self._check(str(skill), event.check, event.actor))

    def on_revived(self, event: events.Revived) -> None:
        self.add(_("{target} gets back up."), target=self.name(event.target))

    def on_guard_set(self, event: events.GuardSet) -> None:
        guard = self.name(event.guard)
        if event.ward:
            self.say(_("{guard} guards {ward}."), "decision", guard=guard, ward=self.name(event.ward))
        else:
            self.say(_("{guard} no longer guards anyone."), "decision", guard=guard)

    def on_effect_set(self, event: EffectSet) -> None:
        if event.effect == DEAD:
            on, off = _("{fighter} dies."), _("{fighter} is only down, and lives.")
        else:
            on, off = _("{fighter} is held, and will lose an action."), _("{fighter} breaks free.")
        self.say(on if event.on else off, "decision", fighter=self.name(event.fighter))
