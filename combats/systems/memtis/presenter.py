from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from equipment.memtis.labels import STANCE_NAMES
from rpgcombat.rules.commands import Command
from rpgcombat.rules.events import Event
from rpgcombat.rules.memtis import checks, defences, events, initiative, scores
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.memtis.profile import Score
from rpgcombat.rules.memtis.state import Action, Borne, Defence, Fighter, State
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.state import Choice, Gauge, Slot

from ...narration.words import Label
from ...narration.writing import as_percent, figure, percent
from ..presenter import NOBODY, Blow, Chip, Presenter
from . import labels, line
from .forms import AdjustForm, OptionsForm, PlaceForm, RulingForm, SearchForm
from .narrator import MemtisNarrator
from .phrases import MemtisPhrasebook

MOST_PIPS = 12
SAMPLE_DISTANCE = 2


class MemtisPresenter(Presenter[State, Fighter, Action]):
    system = SYSTEM
    narrator = MemtisNarrator
    phrasebook = MemtisPhrasebook()
    options_form = OptionsForm
    adjust_form = AdjustForm
    ruling_form = RulingForm
    tools = {**Presenter.tools, "place": PlaceForm, "search": SearchForm}
    tagline = gettext_lazy("d100, action points, dodges and parries")
    sample_title = gettext_lazy("Two wolves in the forest")
    units = {"hp": gettext_lazy("HP"), "actions": pgettext_lazy("Memtis action points", "AP")}
    statuses = {
        "unconscious": pgettext_lazy("status", "Unconscious"),
        "dead": pgettext_lazy("status", "Dead"),
    }
    kinds = {
        **Presenter.kinds,
        "move": pgettext_lazy("action", "Move"),
        "switch": pgettext_lazy("action", "Switch weapon"),
        "give": pgettext_lazy("action", "Give an item"),
        "aid": gettext_lazy("First aid"),
    }
    stances = {str(key): name for key, name in STANCE_NAMES.items()}
    refusals = {
        "cannot_act": gettext_lazy("The unconscious can do nothing."),
        "not_enough_actions": gettext_lazy("It takes {number} AP."),
        "out_of_reach": gettext_lazy("Out of reach."),
        "too_far": gettext_lazy("A move covers one distance."),
        "spell_not_known": gettext_lazy("That spell is not on the sheet."),
        "defence_spell": gettext_lazy("That spell only answers a blow."),
        "weapon_not_in_bag": gettext_lazy("That weapon is not in the bag."),
        "self_target": gettext_lazy("Not on oneself."),
        "target_dead": gettext_lazy("Nothing can be done to the dead."),
        "target_unconscious": gettext_lazy("The unconscious are only struck to finish them off."),
        "not_an_ally": gettext_lazy("Only for an ally."),
        "not_dying": gettext_lazy("Only for the dying."),
    }

    def sample_setup(self, foes: Sequence[Fighter]) -> list[Command]:
        return [Place(foe.id, SAMPLE_DISTANCE) for foe in foes]

    # Fighters

    def protection_name(self, state: State, kind: str) -> str:
        return pgettext("cause", "resistance") if kind == "resistance" else pgettext("cause", "armour")

    def effect_name(self, state: State, key: str) -> str:
        for fighter in state.fighters:
            borne = fighter.borne(key)
            if effect := borne.effect if borne else fighter.profile.states.get(key):
                return effect.name
        return key

    def chips(self, state: State, fighter: Fighter, *, veiled: bool) -> list[Chip]:
        dying = Chip(pgettext("status", "Dying"), "bad", _("Loses 1 HP each round, and dies at −5."))
        return [dying] * fighter.dying + [self._state_chip(borne) for borne in fighter.states]

    @staticmethod
    def _state_chip(borne: Borne) -> Chip:
        name = borne.effect.name
        left = ngettext("Works {count} more time.", "Works {count} more times.", borne.rounds)
        rounds = ngettext("{count} round", "{count} rounds", borne.rounds).format(count=borne.rounds)
        return Chip(
            f"{name} · {rounds}" if borne.rounds else name,
            "good" if borne.effect.helpful else "bad",
            left.format(count=borne.rounds) if borne.rounds else _("Ends when the next round opens."),
        )

    def pips(self, state: State, fighter: Fighter, gauge: Gauge, queued: Sequence[Action]) -> list[str]:
        if gauge.key != "actions" or gauge.maximum > MOST_PIPS:
            return []
        kept = min(SYSTEM.kept(state, fighter, queued), gauge.value)
        return ["kept"] * kept + ["queued"] * (gauge.value - kept) + ["spent"] * (gauge.maximum - gauge.value)

    def board(self, state: State, *, gm: bool) -> SafeString:
        spots = line.spots(state)
        return render_to_string("systems/memtis/line.html", {"spots": spots}) if spots else SafeString("")

    def score(self, slot: Slot, *, veiled: bool) -> str:
        """A die's face, which no veil covers."""
        return _("init. {roll}").format(roll=slot.score) if slot.score else ""

    # Declaring

    def why_idle(self, state: State, fighter: Fighter) -> str:
        if fighter.stands:
            return ""
        dead, out = _("{name} has died."), _("{name} will not wake before the combat ends.")
        return (dead if fighter.dead else out).format(name=fighter.name)

    def label(self, state: State, fighter: Fighter, action: Action) -> Label:
        return labels.label(state, fighter, action) or super().label(state, fighter, action)

    def describe(self, state: State, fighter: Fighter, action: Action) -> str:
        """Within a queue, left and right depend on the moves before."""
        if action.do == "move" and action.to is not None and not action.target:
            return _("Move to position {position}").format(position=figure(action.to))
        return super().describe(state, fighter, action)

    def repeats(self, action: Action) -> bool:
        return action.do in checks.AIMED or (action.do == "move" and action.to is None)

    def after(self, state: State, fighter: Fighter, queued: Sequence[Action]) -> Fighter:
        return checks.after(state, fighter, queued)

    def prospects(
        self, state: State, fighter: Fighter, action: Action, chance: Fraction | None, nth: int, *, gm: bool
    ) -> list[str]:
        if action.do == "move" and action.target:
            return [
                _("at position {position}").format(position=figure(state.fighter(action.target).position))
            ]
        if action.do == "aid" and chance is not None:
            return [_("{chance} to succeed").format(chance=as_percent(percent(chance)))]
        return super().prospects(state, fighter, action, chance, nth, gm=gm)

    def summary(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> str:
        kept = SYSTEM.kept(state, fighter, actions)
        if not kept:
            return _("Nothing kept for defence")
        return _("Kept for defence: {points}").format(points=labels.points(kept))

    def caution(self, state: State, fighter: Fighter, actions: Sequence[Action], stance: str) -> str:
        """M5 and M11: a defence is paid at once, from the same points as the turn to come."""
        if stance == "never" or not any(checks.cost(fighter, action) for action in actions):
            return ""
        order = [state.turn.fighter] if state.turn else []
        order += [slot.fighter for slot in initiative.still_to_play(state)]
        earlier = set(takewhile(lambda one: one != fighter.id, order))
        if not any(enemy.id in earlier for enemy in state.enemies(fighter)):
            return ""
        return _(
            "An enemy plays first. Defending before your turn can also use up the AP of these actions, "
            "and an action that can no longer be paid for is lost. To rule that out, choose “{never}” below."
        ).format(never=self.stances["never"])

    # Defending

    def stance_help(self, state: State, fighter: Fighter, stance: str) -> str:
        helps = {
            "dodge": _("1 AP a blow: {dodge} to take nothing."),
            "parry": _("1 AP a blow: {parry} to stop {share} of the damage."),
            "best": _("1 AP a blow: the likelier of a dodge ({dodge}) and a parry ({parry})."),
            "never": _("Every blow lands, and no AP is spent."),
            "ask": _("The round stops at each blow, until you, an ally or the GM answers."),
        }
        if state.terms:  # such a fight may have no GM
            helps["ask"] = _("The round stops at each blow, until you or an ally answers.")
        dodge, parry = self._chance(fighter, "dodge"), self._chance(fighter, "parry")
        return helps[stance].format(dodge=dodge, parry=parry, share=as_percent(state.options.parry_percent))

    @staticmethod
    def _chance(fighter: Fighter, score: Score) -> str:
        return as_percent(scores.percent(scores.total(scores.of(fighter, score))))

    def question_text(self, state: State) -> str:
        if not (blow := state.question.blow if state.question else None):
            return super().question_text(state)
        named, bare = (
            _("{actor} is about to hit {target} ({means}). Which defence?"),
            _("{actor} is about to hit {target}. Which defence?"),
        )
        actor, target = state.fighter(blow.actor).name, state.fighter(blow.target).name
        return (named if blow.name else bare).format(actor=actor, target=target, means=blow.name)

    def choice_label(self, state: State, choice: Choice) -> str:
        defence, defender = Defence.from_key(choice.key), state.fighter(choice.fighter)
        if defence.kind == "spell":
            return defender.profile.spells[defence.spell].name
        if defence.kind == "protect":
            return _("{name} parries instead").format(name=defender.name)
        return _("Do nothing") if defence.kind == "none" else str(self.stances[defence.kind])

    def choice_help(self, state: State, choice: Choice) -> str:
        defence, defender = Defence.from_key(choice.key), state.fighter(choice.fighter)
        if defence.kind == "none":
            return _("Take the blow, and keep {points}").format(points=labels.points(defender.actions))
        notes = [labels.points(defences.cost(defence)), *self._gains(state, defender, defence)]
        if defence.spell and (key := defender.profile.spells[defence.spell].state):
            notes.append(defender.profile.states[key].name)
        return " · ".join(notes)

    @staticmethod
    def _gains(state: State, defender: Fighter, defence: Defence) -> Iterator[str]:
        """M9: a parry cuts only damage."""
        assert state.question
        assert state.question.blow
        blow, share = state.question.blow, as_percent(state.options.parry_percent)
        if defences.how(defender, defence) == "dodge":
            yield _("avoids the blow")
            return
        if defence.kind == "protect":
            yield (_("takes the blow, less {share}") if blow.damages else _("takes the spell")).format(
                share=share
            )
        elif blow.damages:
            yield _("stops {share}").format(share=share)
        if blow.effect:
            yield _("does not stop {state}").format(state=blow.effect.name)

    # Summaries and posts

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        for event in happened:
            match event:
                case events.Wounded():
                    yield Blow(event.actor, event.target, event.total)
                case events.Ticked(heals=False):
                    yield Blow(NOBODY, event.target, event.amount)
                case events.Bled():
                    yield Blow(NOBODY, event.target, 1)  # M13
                case events.Aided() if not event.check.passed:
                    yield Blow(NOBODY, event.target, 1)  # M14

    def whereabouts(self, state: State) -> dict[int, str]:
        """M7. Nothing while everyone is at the same place."""
        if len({fighter.position for fighter in state.present()}) < 2:
            return {}
        return {one.id: _("position {number}").format(number=figure(one.position)) for one in state.present()}


PRESENTER = MemtisPresenter()
