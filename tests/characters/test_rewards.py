import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import QueryDict
from django.utils import timezone
from msgspec.structs import replace

from characters.history import recording, told
from characters.models import Character
from characters.registry import SYSTEMS, profile_of
from characters.rewards import Loot, Reward, loot_form
from characters.services.samples import sample_sheets
from equipment.paliers.tables import PaliersEnchantment
from equipment.rulebooks import Rulebook
from tests.characters.combat_end import any_gm, changed_since, settle
from tests.versions import rulebook_for


def reward(character, lost=0, **gains):
    before, health = profile_of(character).start, character.figures.gauges()[0].key
    after = replace(before, gauges=before.gauges | {health: before.gauges[health] - lost})
    return settle(character, before, after, Reward(**gains), author=any_gm(), detail="Le col")


def test_a_combat_comes_home_before_the_level_is_gained(nightmare):
    loot = (Loot("potion", 2), Loot("dague", tier=4, enchantment=2))
    assert reward(nightmare, lost=34, xp=50, levels=2, loot=loot) == [
        "XP: 0 → 50",
        "Level: 3 → 5",
        "HP: 121 → 112",
        "Maximum HP: 121 → 146",
        "MP: 60 → 72",
        "Maximum MP: 60 → 72",
        "Bag · Potion: 1 → 3",
        "Bag · Dague +2 (tier 4): 0 → 1",
    ]


@pytest.mark.parametrize("key", SYSTEMS)
def test_any_item_of_the_catalogue_can_be_loot(key, gm):
    character = sample_sheets(rulebook_for(key).key, gm)[0][0]
    items = SYSTEMS[key].loot_form.items(character.rulebook)
    forms = [loot_form(character.rulebook, QueryDict(f"a-item={item.key}&a-count=2"), "a") for item in items]
    changes = reward(character, levels=1, loot=tuple(form.loot() for form in forms))
    assert sum(line.startswith("Bag") for line in changes) == len(items)
    assert profile_of(character).level == character.figures.level + 1
    assert told(character, character.changes.get()) == changes


def test_loot_is_optional_and_only_weapons_and_armours_are_enchanted(db):
    empty = loot_form(Rulebook("paliers"), QueryDict(), "a")
    assert (empty.is_valid(), empty.loot()) == (True, None)
    assert (
        "enchantment"
        in loot_form(Rulebook("paliers"), QueryDict("a-item=potion&a-enchantment=1"), "a").errors
    )


def test_a_preview_leaves_no_trace(nightmare):
    moment = timezone.now()
    with transaction.atomic():
        assert reward(nightmare, xp=5)
        assert changed_since(nightmare, moment)
        transaction.set_rollback(True)
    assert not changed_since(nightmare, moment)
    assert reward(nightmare, xp=5) == ["XP: 0 → 5"]


def test_a_write_that_changes_nothing_is_not_recorded(nightmare, gm):
    with recording(nightmare, gm, "import") as record:
        nightmare.save()
    assert (record.changes, nightmare.changes.count()) == ([], 0)
    assert Character.objects.get(pk=nightmare.pk).revision == 0


@pytest.mark.parametrize(
    "gains", [{"xp": 10**12}, {"levels": 10**9}, {"levels": 300}, {"loot": (Loot("potion", 999),)}]
)
def test_a_reward_past_a_limit_changes_nothing(nightmare, gains):
    with pytest.raises(ValidationError):
        reward(nightmare, lost=1, **gains)
    assert profile_of(nightmare).start.gauges["hp"] == 121


def test_one_rare_item_too_many_is_refused_naming_the_holders(party, nightmare):
    relic = (Loot("dague", enchantment=7),)
    reward(nightmare, loot=relic)
    with pytest.raises(ValidationError, match=r"allows 1.*Nightmare \(Dague \+7\)"):
        reward(party["Brann"], loot=relic)
    assert not party["Brann"].paliers.possessions.filter(enchantment=7).exists()


def test_a_lowered_cap_takes_nothing_away(nightmare):
    reward(nightmare, loot=(Loot("dague", 3, enchantment=6),))
    PaliersEnchantment.objects.filter(bonus=6).update(cap=1)
    assert reward(nightmare, xp=1) == ["XP: 0 → 1"]
