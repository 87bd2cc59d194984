from collections.abc import Iterable, Iterator, Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from equipment.paliers.labels import EFFECT_HELP, EFFECT_NAMES, EFFECT_SENTENCES, element_name
from rpgcombat.rules.events import Event, Factor
from rpgcombat.rules.paliers import actions, effects, elements, events, manoeuvres, spells, strikes
from rpgcombat.rules.paliers.profile import Weapon
from rpgcombat.rules.paliers.state import Fighter, State
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action

from ...narration.words import Label
from ..presenter import NOBODY, Blow, Chip, Presenter, lasting
from .forms import AdjustForm, OptionsForm, RulingForm
from .narrator import PaliersNarrator, affinity_name
from .phrases import PaliersPhrasebook, phrasebook_with


class PaliersPresenter(Presenter[State, Fighter, Action]):
    system = SYSTEM
    narrator = PaliersNarrator
    phrasebook = phrasebook_with(guarding=False, changing_weapon=False)
    options_form = OptionsForm
    adjust_form = AdjustForm
    ruling_form = RulingForm
    has_criticals = True
    tagline = gettext_lazy("2d6, equipment tiers, 25 effects")
    sample_title = gettext_lazy("The wolves of the pass")
    units = {"hp": gettext_lazy("HP"), "mp": gettext_lazy("MP")}
    statuses = {"ko": EFFECT_NAMES["ko"], "stone": EFFECT_NAMES["stone"]}
    kinds = {
        **Presenter.kinds,
        manoeuvres.GUARD: pgettext_lazy("action", "Guard"),
        manoeuvres.SWITCH: pgettext_lazy("action", "Switch weapon"),
    }
    refusals = {
        "not_enough_mp": gettext_lazy("It takes {number} MP."),
        "not_an_ally": gettext_lazy("Only for an ally."),
        "already_in_hand": gettext_lazy("That weapon is already in hand."),
        "no_such_spare": gettext_lazy("That weapon is not in the bag."),
        "put_away": gettext_lazy("The grimoire or the trophy is put away: the weapon takes both hands."),
        "silenced": gettext_lazy("No spell can be cast under Silence."),
        "trophy_spent": gettext_lazy("The trophy has already been used in this combat."),
        "ko_clears_it": gettext_lazy("A KO fighter keeps only the effects that persist."),
        "timeless": gettext_lazy("Stone cannot be given a duration: a fighter turned to stone has no turns."),
    }

    def effect_name(self, state: State, key: str) -> str:
        return str(EFFECT_NAMES[key])

    def chips(self, state: State, fighter: Fighter, *, veiled: bool) -> list[Chip]:
        chips = []
        for effect in effects.borne_by(fighter):
            if effect.key != fighter.status:
                # The count of Doom and Petrifying follows from the level.
                left = 0 if veiled and effect.countdown_to else fighter.effects[effect.key]
                text = lasting(EFFECT_NAMES[effect.key], left)
                # With a duration, it will not stay after the combat.
                helps = EFFECT_SENTENCES if left and effect.persists else EFFECT_HELP
                chips.append(Chip(text, "good" if effect.helpful else "bad", str(helps[effect.key])))
        if fighter.stands and (ward := state.find(fighter.ward)):
            chips.append(Chip(_("Guards {ward}").format(ward=ward.name), "good", _("Until its next turn.")))
        if fighter.spare_in_hand:
            chips.append(Chip(_weapon_name(fighter.armed.weapon)))
        return chips + [_affinity(one) for one in elements.known_affinities(fighter, veiled=veiled).values()]

    def label(self, state: State, fighter: Fighter, action: Action) -> Label:
        profile = fighter.armed
        if action.do == manoeuvres.GUARD:
            return Label(pgettext("action", "Guard"), _("Take the blows meant for an ally"))
        if action.do == manoeuvres.SWITCH:
            return self._switch_label(fighter, action.item)
        if action.do == "attack":
            weapons = [_weapon_notes(weapon) for weapon in (profile.weapon, profile.off_hand) if weapon]
            return Label(pgettext("action", "Attack"), ", ".join(weapons))
        if action.do == "cast":
            return self._spell_label(fighter, action.spell)
        if action.do == "use":
            item = profile.items.get(action.item)
            left = _("Item · {count} left").format(count=fighter.items.get(action.item, 0))
            return Label(item.name if item else action.item, left)
        return super().label(state, fighter, action)

    def target_name(self, state: State, fighter: Fighter, action: Action) -> str:
        spell = fighter.profile.spells.get(action.spell)
        if spell and spell.area and not spell.weapon:
            return _("all of {side}").format(side=state.fighter(action.target or fighter.id).side)
        return super().target_name(state, fighter, action)

    def _switch_label(self, fighter: Fighter, key: str) -> Label:
        spare, title = fighter.profile.spares.get(key), _("Switch to {weapon}")
        if key and not spare:
            return Label(title.format(weapon=key))
        weapon, notes = spare.weapon if spare else fighter.profile.weapon, [_("Takes your action")]
        notes += [
            str(weapon.dice),
            *([_("puts away your off hand")] if spare and spare.frees_off_hand else []),
        ]
        return Label(title.format(weapon=_weapon_name(weapon)), " · ".join(notes))

    def after(self, state: State, fighter: Fighter, queued: Sequence[Action]) -> Fighter:
        return SYSTEM.after(state, fighter, queued)

    def phrasebook_for(self, state: State) -> PaliersPhrasebook:
        options = state.options
        return phrasebook_with(guarding=options.guarding, changing_weapon=options.changing_weapon)

    def _spell_label(self, fighter: Fighter, key: str) -> Label:
        # A declaration can outlive its spell, if the sheet is refreshed.
        if not (spell := fighter.profile.spells.get(key)):
            return Label(key)
        free = spells.by_trophy(fighter, key)
        notes = [_("Trophy · free, once") if free else _("Spell · {cost} MP").format(cost=spell.cost)]
        notes += [str(dice) for dice in (spell.damage, spell.heal) if dice]
        notes += [element_name(spell.element)] if spell.element and spell.damage else []
        notes += [_("drain")] if spell.drain else []
        notes += [
            str(EFFECT_NAMES[effect]) for effect in spell.inflicts if EFFECT_NAMES[effect] != spell.name
        ]
        if spell.area:
            notes.append(_("whole side"))
        return Label(spell.name, " · ".join(notes))

    def caveats(self, state: State, fighter: Fighter, action: Action, nth: int) -> list[str]:
        if SYSTEM.chance(state, fighter, action) is None:
            return []
        notes = []
        for effect in effects.borne_by(fighter):
            if effect.stops_acting or effect.on_six == "lose_turn":
                notes.append(_("{effect} may cost this action").format(effect=EFFECT_NAMES[effect.key]))
            elif effect.draws_target:
                notes.append(_("{effect} picks the target at random").format(effect=EFFECT_NAMES[effect.key]))
        target = state.fighter(action.target or fighter.id)
        if (guard := actions.receiver(state, fighter, action, target)) is not target:
            notes.append(_("guarded by {name} for now").format(name=guard.name))
        if (key := strikes.evasion(target)) and target.effects[key] == 1 and target.id not in state.acted:
            text = _("{effect} ends if {name} plays first")
            notes.append(text.format(effect=EFFECT_NAMES[key], name=target.name))
        return notes

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        actor = NOBODY  # what a spell or an item does follows the event that names its user
        for event in happened:
            match event:
                case events.Cast() | events.Used():
                    actor = event.actor
                case events.Struck():
                    yield Blow(
                        event.actor, event.target, event.damage.total if event.damage else 0, event.critical
                    )
                case events.Blasted():
                    yield Blow(actor, event.target, event.damage.total)
                case events.Healed(gauge="hp") if event.amount < 0:
                    yield Blow(actor, event.target, -event.amount)
                case events.Drained() if event.amount < 0:
                    yield Blow(NOBODY, event.actor, -event.amount)
                case events.Shared():
                    yield Blow(NOBODY, event.target, event.amount)
                case events.Ticked() if event.amount < 0:
                    yield Blow(NOBODY, event.target, -event.amount, share_of_maximum=True)


def _affinity(factor: Factor) -> Chip:
    halved, raised = _("Takes half damage from this element."), _("Takes ×1.5 damage from this element.")
    name = str(capfirst(affinity_name(factor.cause)))
    return Chip(name, help=halved if factor.times < factor.over else raised)


def _weapon_name(weapon: Weapon) -> str:
    return weapon.name or str(weapon.dice)


def _weapon_notes(weapon: Weapon) -> str:
    notes = [_weapon_name(weapon), element_name(weapon.element)]
    return " · ".join(filter(None, [*notes, *(str(EFFECT_NAMES[key]) for key in weapon.inflicts)]))


PRESENTER = PaliersPresenter()
