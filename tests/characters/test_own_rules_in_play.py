"""What a sheet under a forum's own rules takes to a combat and brings home, whichever version that plays."""

import pytest
from django.core.exceptions import ValidationError
from django.http import QueryDict
from msgspec.structs import replace

from characters.models import Character
from characters.registry import profile_of
from characters.rewards import Loot, Reward, loot_form
from characters.services.rest import Rest, grant_rest
from equipment.custom.rows import CustomRow
from tests import rulesets
from tests.characters.combat_end import settle
from tests.versions import republish


@pytest.fixture
def ruleset(db):
    return rulesets.published("everything")


@pytest.fixture
def ael(ruleset):
    """26 HP, 12 mana and 2 fury."""
    return rulesets.sheet(ruleset, "Aël", gear={"blade": "Moon sickle"}, items={"Tonic": 2})


def come_home(character, gm, start=None, version=None, levels=0, loot=(), effects=(), items=None, **gauges):
    start = start or profile_of(character).start
    after = replace(
        start, gauges=start.gauges | gauges, effects=effects, items=start.items if items is None else items
    )
    return settle(
        character, start, after, Reward(levels=levels, loot=loot), author=gm, detail="", version=version
    )


def test_carried_gauges_lasting_effects_and_the_bag_come_home(ael, gm):
    assert come_home(ael, gm, hp=-3, mana=5, fury=6, effects=("scar", "scar", "stone"), items={}) == [
        "HP: 26 → -3",
        "Mana: 12 → 5",
        "Bag · Tonic: 2 → 0",
        "Lasting effects: + stone",
        "Lasting effects · scar: 0 → 2",
    ]
    assert profile_of(ael).start.gauges == {"hp": -3, "mana": 5, "fury": 2}


def test_two_combats_add_up_within_the_bounds(ael, gm):
    start = profile_of(ael).start
    for _combat in range(2):
        come_home(ael, gm, start, hp=6, mana=8, effects=("stone",))
    assert profile_of(ael).start == replace(
        start, gauges={"hp": -5, "mana": 4, "fury": 2}, effects=("stone",)
    )


def test_an_older_combat_takes_and_returns_the_sheet_under_its_own_keys(ruleset, ael, gm):
    played, before = ruleset.version, profile_of(ael)
    republish(ruleset, gauges__mana="ether", gauges__hp="mana", stats__wits="ruse", effects__scar="mark")
    assert profile_of(ael).gear["blade"].formulas["damage"] == "2d4 + ruse / 2"
    assert profile_of(ael, played) == before
    changes = come_home(ael, gm, before.start, played, hp=20, mana=1, effects=("scar",))
    assert changes == ["Mana: 26 → 20", "Ether: 12 → 1", "Lasting effects · Mark: 0 → 1"]


def test_a_row_that_names_a_newer_stat_keeps_a_sheet_out_of_an_older_combat(ruleset, ael):
    played = ruleset.version
    republish(ruleset, lambda document: document["stats"].update(luck={}))
    CustomRow.objects.filter(name="Moon sickle").update(cells={"damage": "luck"})
    with pytest.raises(ValidationError, match="Blade › Moon sickle › Damage: “luck” does not exist"):
        profile_of(ael, played)


def test_a_sheet_whose_maximum_now_fails_still_takes_its_wounds_home(ruleset, ael, gm):
    played, start = ruleset.version, profile_of(ael).start
    republish(ruleset, lambda document: document["gauges"]["hp"].update(max="1 / (might - 4)"))
    come_home(ael, gm, start, played, hp=20)
    assert profile_of(ael, played).start.gauges["hp"] == 20


def test_a_level_raises_the_maximum_and_a_full_gauge_with_it(ael, gm):
    changes = come_home(ael, gm, levels=2)
    assert changes[:3] == ["Level: 1 → 3", "HP: 26 → 28", "Maximum · HP: 26 → 28"]


def test_a_rest_fills_the_gauges_and_a_cure_lifts_the_effects(ael, gm):
    whole = profile_of(ael).start
    come_home(ael, gm, hp=3, mana=0, effects=("stone",))
    assert grant_rest([ael], gm, Rest(health=True))[0][1] == ["HP: 3 → 26"]
    grant_rest([Character.objects.get(pk=ael.pk)], gm, Rest(reserves=True, cure=True))
    assert profile_of(ael).start == whole


def test_loot_is_the_gear_and_the_items_of_the_sheet_s_own_ruleset(ael, gm):
    katana = rulesets.published().rows.get(name="Katana")
    offered = loot_form(ael.rulebook, QueryDict(), "a").fields["item"].queryset
    assert {row.name for row in offered} == {
        "Sabre",
        "Moon sickle",
        "Leather",
        "Living bark",
        "Tonic",
        "Salve",
    }
    with pytest.raises(ValidationError, match="has no item"):
        come_home(ael, gm, loot=(Loot(katana.key),))
