"""What a loadout adds up to, under the forum's default options and before any effect."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from equipment.paliers.summaries import enchantment_times
from equipment.rows import signed
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.loadout import Gear, Loadout

from ..details import WorkedScore

TWO_D6 = Dice.parse("2d6")
Term = tuple[int, str]


def scores_of(loadout: Loadout) -> Iterator[WorkedScore]:
    armour, off = loadout.armour, loadout.off_hand
    family = off.kind.family if off else ""
    trophy = [(off.tier.bonus, off.name)] if off and family == "trophy" else []
    focus = [(armour.tier.concentration, armour.name)] if armour else []
    yield _worked(_("Roll to hit"), TWO_D6, "", [(armour.tier.to_hit, armour.name)] if armour else [])  # P6
    yield _of_gear(_("Weapon damage"), loadout.weapon, trophy)  # P11
    if off and family == "weapon":
        yield _of_gear(_("Off-hand damage"), off, [])
    if armour:
        yield _of_gear(_("Damage stopped"), armour, [])
    yield _worked(_("Concentration"), TWO_D6, "", focus)  # P17
    if off and family == "grimoire":
        terms = [*focus, (off.tier.concentration, off.name)]
        yield _worked(_("Concentration, from the grimoire"), TWO_D6, "", terms)


def _of_gear(name: str, gear: Gear, terms: list[Term]) -> WorkedScore:
    dice = gear.tier.dice or Dice.fixed(0)
    if gear.enchantment:
        times = enchantment_times(gear)
        cause = _("enchantment +{bonus} × {times}").format(bonus=gear.enchantment, times=times)
        terms = [(gear.enchantment * times, cause), *terms]
    return _worked(name, dice, gear.name, terms)


def _worked(name: str, dice: Dice, source: str, terms: list[Term]) -> WorkedScore:
    added = [f"{signed(amount)} ({cause})" for amount, cause in terms if amount]
    rolled = f"{dice.count}d{dice.sides}" if dice.count else ""
    fixed = dice.bonus + sum(amount for amount, _cause in terms)
    total = rolled + (signed(fixed) if fixed else "") if rolled else str(fixed)
    working = [f"{dice} ({source})" if source else str(dice), *added]
    return WorkedScore(name, total, " ".join(working) if source or added else "")
