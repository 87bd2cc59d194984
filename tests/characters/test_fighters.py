import pytest
from django.core.exceptions import ValidationError

from characters.models import Character, PaliersSheet
from characters.registry import SYSTEMS, profile_of
from characters.services.samples import sample_sheets
from equipment.paliers.items import PaliersItem
from equipment.paliers.tables import PaliersTier
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.registry import SYSTEM_NAMES
from rpgcombat.rules.state import Condition
from tests.characters.combat_end import write_back
from tests.versions import rulebook_for


def condition(hp=121, mp=60, effects=(), **items):
    return Condition(gauges={"hp": hp, "mp": mp}, effects=effects, items=items)


def edit(character, **columns):
    PaliersSheet.objects.filter(character=character).update(**columns)


def test_every_named_system_has_sheets():
    assert list(SYSTEMS) == list(SYSTEM_NAMES)


@pytest.mark.parametrize("system", SYSTEMS)
def test_samples_are_made_once_and_every_shipped_sheet_can_fight(system, gm, other_gm):
    book = rulebook_for(system)
    party, foes = sample_sheets(book.key, gm)
    assert sample_sheets(book.key, other_gm) == (party, foes)
    assert {character.owner for character in party} == {None if book.ruleset else gm}
    assert all(monster.is_monster for monster, _count in foes)
    for character in Character.objects.filter(system=system):
        profile = profile_of(character)
        assert profile.start.gauges[character.figures.gauges()[0].key] == profile.max_hp


def test_a_profile_has_every_figure_looked_up(party):
    profile = profile_of(party["Nightmare"])
    assert (profile.weapon.name, profile.weapon.dice, profile.weapon.enchantment) == (
        "Épée longue +1",
        Dice(3, 4),
        1,
    )
    assert (profile.off_hand.name, profile.armour.stops) == ("Dague", Dice.fixed(2))
    assert profile.start == condition(antidote=1, potion=1)
    assert profile.spells["lame-d-ombre"].weapon
    mage = profile_of(party["Éléonore"])
    assert mage.grimoire.spells == ("pluie-de-feu",)
    assert set(mage.spells) - set(mage.known) == {"pluie-de-feu"}


def test_a_monster_joins_whole_with_its_own_attack(wolf):
    edit(wolf, hp=3)
    profile = profile_of(wolf)
    assert (profile.start.gauges["hp"], profile.weapon.name, profile.weapon.dice) == (45, "Crocs", Dice(2, 6))


def test_a_trophy_brings_its_spell(nightmare):
    nightmare.paliers.possessions.filter(slot="off_hand").update(
        item=PaliersItem.objects.get(key="plume-de-phenix")
    )
    profile = profile_of(nightmare)
    assert (profile.trophy.bonus, profile.spells[profile.trophy.spell].revive) == (2, 25)


def test_the_next_profile_reads_the_edited_catalogue_even_for_bare_hands(nightmare):
    before = profile_of(nightmare)
    PaliersTier.objects.filter(kind__key="one_handed").update(dice="9d9")
    assert (before.weapon.dice, profile_of(nightmare).weapon.dice) == (Dice(3, 4), Dice(9, 9))
    nightmare.paliers.possessions.filter(slot="weapon").delete()
    assert profile_of(nightmare).weapon.dice == Dice(9, 9)


def test_a_sheet_that_a_catalogue_edit_broke_says_why(nightmare):
    PaliersItem.objects.filter(key="epee-longue").update(hands=2)
    with pytest.raises(ValidationError, match=r"Nightmare needs correcting\. Dague and the weapon"):
        profile_of(nightmare)


def test_a_combat_s_difference_is_added_to_changes_made_meanwhile(nightmare):
    edit(nightmare, hp=100, effects=["zombie", "blind"])
    nightmare.paliers.possessions.filter(item__key="potion").update(count=5)
    before = condition(effects=("blind",), antidote=1, potion=1)
    write_back(nightmare, before, condition(hp=91, mp=54, effects=("silence",), ether=2))
    assert profile_of(nightmare).start == condition(70, 54, ("silence", "zombie"), potion=4, ether=2)


def test_what_goes_back_stays_within_bounds(nightmare):
    edit(nightmare, hp=10)
    write_back(nightmare, condition(mp=10, potion=3, miel=1), condition(hp=21, mp=60))
    assert profile_of(nightmare).start == condition(hp=0, mp=60, antidote=1)


def test_monsters_take_nothing_home(wolf):
    before = profile_of(wolf)
    write_back(wolf, before.start, condition(hp=0, mp=0, effects=("blind",), potion=1))
    assert profile_of(wolf) == before
