from collections.abc import Iterable, Iterator

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from rpgcombat.rules.custom import events
from rpgcombat.rules.custom.definitions import ASK, NEVER
from rpgcombat.rules.custom.state import Action, Fighter, State
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.events import Event

from ...forms.fields import retarget_field
from ...forum.reading.phrasebook import Phrasebook
from ...narration.words import Label
from ..presenter import Blow, Chip, Presenter
from .narrator import CustomNarrator


class OptionsForm(forms.Form):
    retarget = retarget_field()


class CustomPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM


class CustomPresenter(Presenter[State, Fighter, Action]):
    system = SYSTEM
    narrator = CustomNarrator
    phrasebook = CustomPhrasebook()
    options_form = OptionsForm
    tagline = gettext_lazy("your forum's own rules")
    sample_title = gettext_lazy("An ambush on the road")
    statuses = {"out": pgettext_lazy("status", "Out")}
    stances = {NEVER: gettext_lazy("Never defend"), ASK: gettext_lazy("Ask me")}
    reasons = {**Presenter.reasons, "expected_effect": gettext_lazy("the best expected effect")}
    refusals = {
        "self_target": gettext_lazy("Not on oneself."),
        "not_an_ally": gettext_lazy("Only for an ally."),
        "not_fallen": gettext_lazy("Only for an ally who is out of the fight."),
        "input_too_low": gettext_lazy("{name}: at least {number}."),
        "input_too_high": gettext_lazy("{name}: at most {number}."),
        "not_enough_points": gettext_lazy("Not enough action points: it takes {number}."),
        "blocked": gettext_lazy("{name} prevents it."),
        "cooling_down": gettext_lazy("Still cooling down. Turns left: {number}."),
        "uses_spent": gettext_lazy("No use is left in this fight."),
        "condition_unmet": gettext_lazy("Its condition of use is not met."),
        "cannot_pay": gettext_lazy("It costs {number} {name}."),
        "needs_a_duration": gettext_lazy("The rules give this effect no duration here. Give it one."),
    }

    def unit(self, state: State, gauge: str) -> str:
        return state.ruleset.gauges[gauge].label

    def stance_name(self, state: State, stance: str) -> str:
        defence = state.ruleset.defences.get(stance)
        return defence.label if defence else super().stance_name(state, stance)

    def kind_name(self, state: State, do: str) -> str:
        action = state.ruleset.actions.get(do)
        return action.label if action else ""

    def effect_name(self, state: State, key: str) -> str:
        return state.ruleset.effects[key].label

    def item_name(self, state: State, fighter: Fighter, key: str) -> str:
        return fighter.profile.items[key].name

    def label(self, state: State, fighter: Fighter, action: Action) -> Label:
        if not (move := state.ruleset.actions.get(action.do)):
            return super().label(state, fighter, action)
        entry = fighter.profile.entries(move).get(action.spell or action.item)
        return Label(entry.name if entry else move.label)

    def chips(self, state: State, fighter: Fighter, *, veiled: bool) -> list[Chip]:
        chips = []
        for effect in (one for one in state.ruleset.effects.values() if fighter.stacks(one.key)):
            held = [one.turns for one in fighter.effects if one.key == effect.key]
            turns = 0 if None in held else max(filter(None, held))
            left = ngettext("{count} turn left.", "{count} turns left.", turns).format(count=turns)
            text = effect.label + f" ×\u00a0{len(held)}" * (len(held) > 1) + f" · {turns}" * bool(turns)
            about = f"{effect.help} {left if turns else _('Until it is removed.')}".strip()
            chips.append(Chip(text, "good" if effect.helpful else "bad", about))
        return chips

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        for event in happened:
            if isinstance(event, events.GaugeMoved) and event.is_health and event.amount < 0:
                yield Blow(event.by, event.fighter, -event.amount, False, event.fighter in event.tells_gauges)


PRESENTER = CustomPresenter()
