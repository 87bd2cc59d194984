"""M6: each action in words."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.memtis.profile import Weapon
from rpgcombat.rules.memtis.state import Action, Fighter, State

from ...narration.words import Label
from ...narration.writing import figure


def points(count: int) -> str:
    return f"{count}\u00a0{pgettext('Memtis action points', 'AP')}"


def label(state: State, fighter: Fighter, action: Action) -> Label | None:
    """A declaration can outlive its spell, weapon or item: the key then stands for the name."""
    match action.do:
        case "attack":
            title = pgettext("action", "Finish off") if action.finish else pgettext("action", "Attack")
            return Label(title, _weapon(fighter.in_hand))
        case "cast":
            return _spell(fighter, action)
        case "move":
            return _move(state, fighter, action.to)
        case "switch":
            weapon = fighter.profile.weapons.get(action.weapon)
            title = _("Switch to {weapon}").format(weapon=weapon.name if weapon else action.weapon)
            return Label(title, _weapon(weapon, named=False) if weapon else "")
        case "use" | "give":
            item = fighter.profile.items.get(action.item) or fighter.gifts.get(action.item)
            name = item.name if item else action.item
            left = _("Item · {count} left").format(count=fighter.items.get(action.item, 0))
            return Label(name if action.do == "use" else _("Give {item}").format(item=name), left)
        case "aid":
            return Label(_("First aid"), _("A failure costs the patient 1 HP"))
        case "wait":
            return Label(pgettext("action", "Wait"), _("Keep everything for defence"))
    return None


def _reach(reach: int) -> str:
    return _("reach {distance}").format(distance=reach)


def _weapon(weapon: Weapon, *, named: bool = True) -> str:
    notes = [weapon.name if named else "", str(weapon.dice), _reach(weapon.reach) if weapon.reach else ""]
    return " · ".join(filter(None, notes))


def _spell(fighter: Fighter, action: Action) -> Label:
    if not (spell := fighter.profile.spells.get(action.spell)):
        return Label(action.spell)
    notes = [_("Spell · {cost}").format(cost=points(spell.actions))]
    notes += [str(dice) for dice in (spell.physical, spell.magic) if dice]
    notes += [_("heals {dice}").format(dice=spell.heal)] if spell.heal else []
    notes += [fighter.profile.states[spell.state].name] if spell.state else []
    notes += [] if spell.reach is None else [_reach(spell.reach)]
    title = _("Finish off with {spell}").format(spell=spell.name) if action.finish else spell.name
    return Label(title, " · ".join(notes))


def _move(state: State, fighter: Fighter, to: int | None) -> Label:
    if to is None:
        return Label(_("Close in"), _("One step towards someone, if it is still needed"))
    position = figure(to)
    if to == fighter.position:
        return Label(_("Go round an obstacle"), _("Stay at position {position}").format(position=position))
    way = to - fighter.position
    notes = [_("To position {position}").format(position=position)]
    ahead = [one for one in state.standing() if one.id != fighter.id and (one.position - to) * way >= 0]
    if nearest := min(ahead, key=lambda one: abs(one.position - to), default=None):
        notes.append(_("towards {name}").format(name=nearest.name))
    return Label(_("One step left") if way < 0 else _("One step right"), " · ".join(notes))
