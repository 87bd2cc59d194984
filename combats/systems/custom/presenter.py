from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from django.forms import Field
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from equipment.custom.rows import ids_of
from equipment.rulesets import RulesetVersion
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules import state as shared
from rpgcombat.rules.custom import events, forecasts, menus, order, prices, veils
from rpgcombat.rules.custom.definitions import ASK, NEVER, Input
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.custom.ruleset import BLANK
from rpgcombat.rules.custom.state import Action, Fighter, State
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.events import Event
from rpgcombat.rules.formulas.values import LIMIT
from rpgcombat.rules.refusals import Refusal

from ...narration.words import Label
from ...narration.writing import as_percent, percent, times
from ..presenter import Blow, Chip, Detail, OutcomeChance, Presenter, lasting
from . import forms, questions, versions
from .labels import MoveWords, entry_of
from .narrator import CustomNarrator
from .phrases import CustomPhrasebook, phrasebook_of


class CustomPresenter(Presenter[State, Fighter, Action]):
    system = SYSTEM
    narrator = CustomNarrator
    phrasebook = CustomPhrasebook(BLANK)
    options_form = forms.OptionsForm
    adjust_form = forms.AdjustForm
    ruling_form = forms.RulingForm
    tactics_template = "systems/custom/choices.html"
    tagline = gettext_lazy("your forum's own rules")
    sample_title = gettext_lazy("An ambush on the road")
    statuses = {"out": pgettext_lazy("status", "Out")}
    stances = {NEVER: gettext_lazy("Never defend"), ASK: gettext_lazy("Ask me")}
    reasons = {**Presenter.reasons, "expected_effect": gettext_lazy("the best expected effect")}
    refusals = {
        "self_target": gettext_lazy("Not on oneself."),
        "not_an_ally": gettext_lazy("Only for an ally."),
        "not_fallen": gettext_lazy("Only for an ally who is out of the fight."),
        "not_on_this_target": gettext_lazy("The rules do not allow it on this target now."),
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

    # Names

    def unit(self, state: State, gauge: str) -> str:
        return state.ruleset.gauges[gauge].label

    def health_unit(self, state: State) -> str:
        return self.unit(state, state.ruleset.health)

    def stance_name(self, state: State, stance: str) -> str:
        defence = state.ruleset.defences.get(stance)
        return defence.label if defence else super().stance_name(state, stance)

    def kind_name(self, state: State, do: str) -> str:
        action = state.ruleset.actions.get(do)
        return action.label if action else ""

    def effect_name(self, state: State, key: str) -> str:
        return state.ruleset.effects[key].label

    def protection_name(self, state: State, kind: str) -> str:
        rules, (key, _dot, field) = state.ruleset, kind.partition(".")
        return (
            f"{rules.gear[key].label} › {rules.gear[key].fields[field].label}"
            if field
            else rules.stats[key].label
        )

    def item_name(self, state: State, fighter: Fighter, key: str) -> str:
        return fighter.profile.items[key].name

    def phrasebook_for(self, state: State) -> CustomPhrasebook:
        return phrasebook_of(state.ruleset)

    # Fighters

    def figure_fields(self, state: State) -> dict[str, Field]:
        return forms.figure_fields(state.ruleset)

    def improvised(self, state: State, given: Mapping[str, Any]) -> Profile:
        return forms.improvised(state.ruleset, given)

    def upgraded(self, profile: shared.Profile, old: RulesetVersion, new: RulesetVersion) -> Profile:
        assert isinstance(profile, Profile)
        return versions.upgraded(profile, ids_of(old), ids_of(new))

    def chips(self, state: State, fighter: Fighter, *, veiled: bool) -> list[Chip]:
        return [*_effect_chips(state, fighter), *(() if veiled else _cooldown_chips(state, fighter))]

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        for event in happened:
            if isinstance(event, events.GaugeMoved) and event.is_health and event.amount < 0:
                yield Blow(event.by, event.fighter, -event.amount, False, bool(event.tells_gauges))

    # Declaring

    def label(self, state: State, fighter: Fighter, action: Action) -> Label:
        if not (move := state.ruleset.actions.get(action.do)):
            return super().label(state, fighter, action)
        words = MoveWords(state, fighter, move, action)
        if move.entries and not words.entry:  # it has left the sheet since it was declared
            return Label(move.label)
        title = words.entry.name if words.entry else move.label
        if move.input and action.input is not None:
            title += f" ({move.input.label} {action.input})"
        notes = [*words.deeds(), words.costs(), *words.limits()]
        return Label(title, " · ".join(filter(None, notes)), "" if move.entries else move.help)

    def after(self, state: State, fighter: Fighter, queued: Sequence[Action]) -> Fighter:
        return menus.Ahead(state, fighter, queued).fighter if queued else fighter

    def details(self, state: State, fighter: Fighter, *, gm: bool) -> dict[str, Detail]:
        return super().details(state, fighter, gm=gm) | {
            f"input_{key}": Detail(_input_field(move.input), (key,), sets="input")
            for key, move in state.ruleset.actions.items()
            if move.input
        }

    def why_idle(self, state: State, fighter: Fighter) -> str:
        if order.has_place(state, fighter):
            return ""
        words = _("The order of this round was settled without {name}, who has no turn in it.")
        return words.format(name=fighter.name)

    def summary(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> str:
        if (whole := menus.Ahead(state, fighter).points) < 2:
            return ""
        left = menus.Ahead(state, fighter, actions).points
        return _("Action points left: {left} of {whole}").format(left=left, whole=whole)

    # Chances

    def veils_chance(self, state: State, fighter: Fighter, action: Action) -> bool:
        return veils.covers_chances(state, fighter, action)

    def prospects(
        self, state: State, fighter: Fighter, action: Action, chance: Fraction | None, nth: int, *, gm: bool
    ) -> list[str]:
        notes = super().prospects(state, fighter, action, chance, nth, gm=gm)
        if notes and chance is not None and SYSTEM.aims_at(state, fighter, action) != "enemy":
            return [_("{chance} to succeed").format(chance=as_percent(percent(chance)))]
        return notes

    def reached_by(self, state: State, fighter: Fighter, action: Action) -> list[Fighter]:
        move = state.ruleset.actions.get(action.do)
        reached = prices.targets_of(state, fighter, move, fighter) if move else []
        return [] if isinstance(reached, Refusal) else reached

    def outcome_chances(
        self, state: State, fighter: Fighter, action: Action, before: Sequence[Action]
    ) -> list[OutcomeChance]:
        """Not over a whole side, if they may differ from one target to the next."""
        aim = menus.aim_of(state, fighter, action, before)
        if not aim or len(outcomes := aim.action.outcomes) < 2:
            return []
        names = veils.names_read(aim.action, (one.when for one in outcomes), aim.use.entry)
        if not action.target and any(name.owner == "target" for name in names):
            return []
        found = forecasts.outcome_chances(aim, forecasts.THOROUGH)
        return [
            OutcomeChance(outcomes[index].label, percent(chance), found.is_exact)
            for index, chance in sorted(found.results.items())
            if outcomes[index].label
        ]

    # Defences and rulings

    def stance_help(self, state: State, fighter: Fighter, stance: str) -> str:
        return questions.stance_help(state, fighter, stance)

    def question_text(self, state: State) -> str:
        return questions.question_text(state) or super().question_text(state)

    def question_for_gm(self, state: State) -> str:
        return questions.question_text(state, gm=True) or super().question_text(state)

    def choice_label(self, state: State, choice: shared.Choice) -> str:
        defence = state.ruleset.defences.get(choice.key)
        return defence.label if defence else _("Do nothing")

    def choice_help(self, state: State, choice: shared.Choice) -> str:
        return questions.choice_help(state, choice)


def _input_field(asked: Input) -> NumberField:
    least, most = asked.minimum, asked.maximum
    bounds = _("{least} or more.") if most is None else _("From {least} to {most}.")
    field = NumberField(
        label=asked.label,
        help_text=escape(f"{asked.help} {bounds.format(least=least, most=most)}".strip()),
        required=False,
        min_value=least,
        max_value=LIMIT if most is None else most,
    )
    field.widget.attrs["placeholder"] = least
    return field


def _effect_chips(state: State, fighter: Fighter) -> Iterator[Chip]:
    for effect in (one for one in state.ruleset.effects.values() if fighter.stacks(one.key)):
        held = [one.turns for one in fighter.effects if one.key == effect.key]
        turns = 0 if None in held else max(filter(None, held))
        left = ngettext("{count} turn left.", "{count} turns left.", turns).format(count=turns)
        text = lasting(times(effect.label, len(held)), turns)
        about = f"{effect.help} {left if turns else _('Until it is removed.')}".strip()
        yield Chip(text, "good" if effect.helpful else "bad", about)


def _cooldown_chips(state: State, fighter: Fighter) -> Iterator[Chip]:
    rules = state.ruleset
    for tally, turns in fighter.cooldowns.items():
        key, _slash, entry = tally.partition("/")
        if move := rules.actions.get(key) or rules.defences.get(key):
            row = entry_of(fighter, move, Action(do=key, spell=entry))
            name = _("{action}: cooldown").format(action=row.name if row else move.label)
            yield Chip(lasting(name, turns), "", _("It cannot be used again until then."))


PRESENTER = CustomPresenter()
