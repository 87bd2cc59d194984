from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from equipment.kiukuni.labels import DAMAGE_TYPES
from rpgcombat.community.names import NameField
from rpgcombat.community.prose import ProseField
from rpgcombat.rules.events import Event
from rpgcombat.rules.kiukuni import events, order
from rpgcombat.rules.kiukuni.actions import ATTACKS
from rpgcombat.rules.kiukuni.profile import DEAD
from rpgcombat.rules.kiukuni.state import EFFECT, PENALTY, Action, Ambush, Fighter, State
from rpgcombat.rules.kiukuni.system import SYSTEM
from rpgcombat.rules.state import Slot

from ...forms.ruling import AnswerForm
from ...narration.words import Label
from ...narration.writing import as_percent, percent, signed
from ..presenter import Blow, Chip, Detail, Presenter
from . import forms, labels
from .narrator import KiukuniNarrator, potential
from .phrases import KiukuniPhrasebook


class KiukuniPresenter(Presenter[State, Fighter, Action]):
    system = SYSTEM
    narrator = KiukuniNarrator
    phrasebook = KiukuniPhrasebook()
    options_form = forms.OptionsForm
    adjust_form = forms.AdjustForm
    ruling_form = forms.RulingForm
    opening_form = forms.OpeningForm
    tools = {**Presenter.tools, "narrate": forms.NarrateForm, "check": forms.CheckForm}
    has_criticals = True
    tagline = gettext_lazy("d100, action potential, energy, lethal criticals")
    sample_title = gettext_lazy("Trouble at the ford")
    units = {"hp": gettext_lazy("HP"), "energy": pgettext_lazy("Kiùkuni energy", "EP")}
    statuses = {"down": pgettext_lazy("status", "Down"), "dead": pgettext_lazy("status", "Dead")}
    kinds = {
        **Presenter.kinds,
        "support": Presenter.kinds["cast"],
        "rest": pgettext_lazy("action", "Rest"),
        "guard": pgettext_lazy("action", "Guard"),
        "restrain": pgettext_lazy("action", "Restrain"),
    }
    reasons = {**Presenter.reasons, "out_of_energy": gettext_lazy("too little energy to strike")}
    refusals = {
        "not_enough_energy": gettext_lazy("It takes {number} EP."),
        "unknown_strike": gettext_lazy("The weapon in hand does not strike that way."),
        "cannot_aim": gettext_lazy("Only a strike or a spell can be aimed at a body part."),
        "self_target": gettext_lazy("Not on oneself."),
        "not_an_ally": gettext_lazy("Only for an ally."),
        "not_an_enemy": gettext_lazy("Only against an enemy."),
        "colossal_target": gettext_lazy("Far too large to restrain."),
        "bad_penalty": gettext_lazy("A penalty goes from 0 to {number}."),
        "already_begun": gettext_lazy("The combat has already begun."),
        "needs_two_sides": gettext_lazy("An ambush or a surprise takes two sides: add the foes first."),
        "no_such_side": gettext_lazy("Nobody stands on that side."),
    }

    # Fighters

    def effect_name(self, state: State, key: str) -> str:
        return str(self.statuses["dead"]) if key == DEAD else pgettext("status", "Restrained")

    def protection_name(self, state: State, kind: str) -> str:
        return f"{super().protection_name(state, kind)} ({DAMAGE_TYPES[kind]})"

    def chips(self, state: State, fighter: Fighter, *, veiled: bool) -> list[Chip]:
        chips = []
        if fighter.profile.colossal and not veiled:
            spared, unheld = (
                _("A critical doubles the damage instead of killing."),
                _("It cannot be restrained."),
            )
            help_text = f"{spared} {unheld}" if state.options.lethal_criticals else unheld
            chips.append(Chip(pgettext("status", "Colossal"), help=help_text))
        if fighter.restrained:
            chips.append(Chip(pgettext("status", "Restrained"), "bad", _("Loses its next action.")))
        if fighter.ward and (ward := state.find(fighter.ward)):
            chips.append(Chip(_("Guards {ward}").format(ward=ward.name), "good", _("Until its next action.")))
        if fighter.winded and fighter.stands:
            chips.append(
                Chip(
                    pgettext("Kiùkuni action potential", "−5 AP"),
                    "warn",
                    _("It took two actions last round."),
                )
            )
        if fighter.stands and self.why_idle(state, fighter):
            chips.append(Chip(_("No action this round"), "warn"))
        if fighter.fumbled_in and self.flag(state, fighter):
            narrated = "" if state.terms else _("The GM will narrate it.")
            chips.append(Chip(_("Critical failure"), "warn", narrated))
        return chips

    def flag(self, state: State, fighter: Fighter) -> str:
        flagged = any(one.id == fighter.id for one in state.fumblers())
        return _("Critical failure to narrate") if flagged else ""

    def score(self, slot: Slot, *, veiled: bool) -> str:
        return "" if veiled else potential(slot)

    # Declaring

    def why_idle(self, state: State, fighter: Fighter) -> str:
        if not fighter.stands:
            words = _("{name} has died.") if fighter.dead else _("{name} is down, and cannot act.")
        elif order.count_slots(state, fighter):
            return ""
        elif isinstance(state.opening, Ambush):
            words = _("Ambush! Only the other side acts in this round: {name} will act in the next.")
        else:
            words = _(
                "Surprise! Only those who rolled above the mean act: {name} will act in the next round."
            )
        return words.format(name=fighter.name)

    def label(self, state: State, fighter: Fighter, action: Action) -> Label:
        return labels.label(fighter, action) or super().label(state, fighter, action)

    def describe(self, state: State, fighter: Fighter, action: Action) -> str:
        notes = [_("aimed: {part}").format(part=action.part)] if action.part else []
        notes += [_("modifier {amount}").format(amount=signed(action.modifier))] if action.modifier else []
        return super().describe(state, fighter, action) + (f" ({', '.join(notes)})" if notes else "")

    def details(self, state: State, fighter: Fighter, *, gm: bool) -> dict[str, Detail]:
        fold = _("Aim at a body part")
        part = NameField(label=_("Where"), max_length=60, required=False)
        why = ProseField(
            label=_("Why"),
            max_length=500,
            required=False,
            rows=2,
            help_text=_("The GM sets a penalty before the roll, and the effect after a hit."),
        )
        details = super().details(state, fighter, gm=gm) | {
            "part": Detail(part, ATTACKS, fold=fold, needs_ruling=True),
            "why": Detail(why, ATTACKS, sets="text", fold=fold, needs_ruling=True),
        }
        if gm:
            details["modifier"] = Detail(forms.modifier_field(), (*ATTACKS, "restrain"))
        return details

    def prospects(
        self, state: State, fighter: Fighter, action: Action, chance: Fraction | None, nth: int, *, gm: bool
    ) -> list[str]:
        if chance is None:
            return []
        if action.do in ATTACKS:
            notes = labels.against(state, fighter, action, chance, nth, gm=gm)
        else:
            notes = [_("{chance} to succeed").format(chance=as_percent(percent(chance)))]
        return notes + self.caveats(state, fighter, action, nth)

    def caveats(self, state: State, fighter: Fighter, action: Action, nth: int) -> list[str]:
        notes = labels.doubts(state, fighter, action, nth) if action.do in ATTACKS else []
        if fighter.restrained and all(state.is_played(fighter, earlier) for earlier in range(nth)):
            notes.append(_("the restraint will cost this action"))
        return notes

    def summary(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> str:
        if fighter.restrained:
            return _("Restraint: the next action will be lost")
        if order.count_slots(state, fighter) > 1:
            if sum(action.do != "wait" for action in actions) > 1:
                return _("Two actions: −5 AP next round")
            return _("A second action is possible, for −5 AP next round")
        return ""

    # Aiming

    def question_text(self, state: State) -> str:
        question, turn = state.question, state.turn
        if not (question and turn and turn.aimed):
            return super().question_text(state)
        if question.kind == EFFECT:
            words = _("{actor} has hit {target} ({part}). The GM sets the effect.")
        else:
            words = _("{actor} aims at {target} ({part}). The GM sets the penalty.")
        actor, target = state.fighter(turn.fighter).name, state.fighter(question.fighter).name
        asked = words.format(actor=actor, target=target, part=question.text)
        why = _("Why: {reason}").format(reason=turn.aimed.text)
        return f"{asked}\n{why}" if turn.aimed.text else asked

    def answer_form(self, state: State) -> type[AnswerForm]:
        aimed: dict[str, type[AnswerForm]] = {PENALTY: forms.PenaltyForm, EFFECT: forms.EffectForm}
        return aimed.get(state.question.kind if state.question else "") or super().answer_form(state)

    # Summaries and posts

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        for event in happened:
            if isinstance(event, events.Struck):
                yield Blow(
                    event.actor, event.target, event.damage.total if event.damage else 0, event.critical
                )


PRESENTER = KiukuniPresenter()
