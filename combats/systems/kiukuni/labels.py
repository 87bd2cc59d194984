"""Each action in words, and what it can expect of its target."""

from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.kiukuni import attacks, gauges, guards
from rpgcombat.rules.kiukuni.attacks import Blow
from rpgcombat.rules.kiukuni.state import Action, Fighter, State

from ...narration.words import Label
from ...narration.writing import as_percent, percent
from .narrator import damage_type


def energy(count: int) -> str:
    return f"{count}\u00a0{pgettext('Kiùkuni energy', 'EP')}"


def label(fighter: Fighter, action: Action) -> Label | None:
    """A declaration can outlive its strike, spell or item: the key then stands for the name."""
    match action.do:
        case "attack" | "cast":
            return _blow(fighter, action)
        case "support":
            return _support(fighter, action.spell)
        case "use":
            item = fighter.profile.items.get(action.item)
            left = _("Item · {count} left").format(count=fighter.items.get(action.item, 0))
            return Label(item.name if item else action.item, left)
        case "rest":
            return Label(pgettext("action", "Rest"), f"+{energy(gauges.recovery(fighter))}")
        case "guard":
            return Label(pgettext("action", "Guard"), _("Take the blows meant for an ally"))
        case "restrain":
            return Label(pgettext("action", "Restrain"), _("An enemy loses its next action"))
    return None


def _support(fighter: Fighter, key: str) -> Label:
    if not (spell := fighter.profile.spells.get(key)):
        return Label(key)
    does = _("restores {dice} HP").format(dice=spell.heal) if spell.heal else _("no damage")
    return Label(spell.name, f"{does} · {energy(spell.cost)}")


def _blow(fighter: Fighter, action: Action) -> Label:
    profile, blow = fighter.profile, attacks.blow_of(fighter, action)
    if not isinstance(blow, Blow):
        return Label(action.spell or pgettext("action", "Attack"))
    notes = [f"{blow.dice} {damage_type(blow.type)}" if blow.dice else _("no damage"), energy(blow.cost)]
    notes[1:1] = [_("restrains")] if blow.restrains else []
    if blow.spell:
        return Label(profile.spells[blow.spell].name, " · ".join(notes))
    notes += [_("armour piercing {number}").format(number=blow.pierce)] if blow.pierce else []
    title = pgettext("action", "Attack") + (f" ({blow.strike})" if blow.strike else "")
    return Label(title, " · ".join(filter(None, [profile.weapon.name, *notes])))


def against(
    state: State, fighter: Fighter, action: Action, chance: Fraction, nth: int, *, gm: bool
) -> list[str]:
    """For a strike or a spell. Against a veiled fighter, players get the chance to hit only."""
    blow, meant = attacks.blow_of(fighter, action), state.fighter(action.target or fighter.id)
    assert isinstance(blow, Blow)
    target = guards.expected_receiver(state, fighter, meant, nth)
    notes = [] if target is meant else [_("{guard} steps in").format(guard=target.name)]
    notes.append(_("{chance} to hit").format(chance=as_percent(percent(chance))))
    if (target.veiled and not gm) or not blow.dice:
        return notes
    armour, kind = target.profile.armour.against(blow.type), damage_type(blow.type)
    return [
        *notes,
        (_("armour {value} ({type})") if armour else _("no armour ({type})")).format(value=armour, type=kind),
    ]


def doubts(state: State, fighter: Fighter, action: Action, nth: int) -> list[str]:
    """K15 and K16: what others have yet to decide about a strike or a spell."""
    notes: dict[int, str] = {}
    for slot in guards.playing_first(state, fighter, state.fighter(action.target or fighter.id), nth):
        if guards.ends_guard(slot):
            text = _("{guard} plays first, and steps in only by guarding again")
        else:
            text = _("{guard} may give up guarding for a second action")
        notes.setdefault(slot.fighter, text.format(guard=state.fighter(slot.fighter).name))
    return [*notes.values(), *([_("the GM's penalty for aiming is still to come")] if action.part else [])]
