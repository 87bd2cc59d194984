import pytest
from django.apps import apps
from django.urls import reverse

from characters.models import Character
from characters.registry import SYSTEMS, profile_of
from characters.services.samples import sample_sheets
from equipment.rows import CatalogueRow
from rpgcombat.rules import codec, commands, registry
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Condition, Plan
from tests.characters.combat_end import write_back
from tests.equipment.page_forms import submit, values_on
from tests.versions import rulebook_for

CATALOGUE = [model for model in apps.get_models() if issubclass(model, CatalogueRow)]
MORTAL = {
    "memtis-sample-guerrier": Condition(gauges={"hp": -7}),
    "kiukuni-sample-harald": Condition(gauges={"hp": 0, "energy": 16}, effects=("dead",)),
}


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def life(character):
    sheet = getattr(Character.objects.get(pk=character.pk), character.system)
    return sheet.hp, sheet.dead


def with_hp(character, hp):
    start = profile_of(character).start
    return Condition(gauges={**start.gauges, "hp": hp}, items=start.items)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("route", ["characters:new", "characters:new_monster"])
def test_a_sheet_of_any_system_is_a_link_and_a_name_away(browser, route, system):
    book = rulebook_for(system)
    assert f'href="?system={book.key}"' in browser.get(reverse(route)).text
    saved = submit(browser, f"{reverse(route)}?system={book.key}", name="Aël")
    assert "Aël" in browser.get(saved.url).text
    assert Character.objects.get(name="Aël").rulebook == book


@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
@pytest.mark.parametrize("route", ["characters:new", "characters:new_monster"])
def test_a_sheet_with_no_weapon_has_bare_hands(browser, route, system):
    saved = submit(browser, f"{reverse(route)}?system={system}", name="Aël")
    assert "Bare hands" in browser.get(saved.url).text


@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
def test_a_starter_bestiary_has_six_monsters_or_more(system):
    assert len(SYSTEMS[system].bestiary) >= 6


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_shipped_profile_survives_storage(gm, system):
    sample_sheets(rulebook_for(system).key, gm)
    monsters = Character.objects.filter(system=system, is_monster=True).count()
    assert monsters == (len(SYSTEMS[system].bestiary) or monsters) > 0
    for character in Character.objects.filter(system=system):
        profile = profile_of(character)
        assert codec.load(codec.dump(profile), type(profile)) == profile


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_saving_an_untouched_form_changes_no_fighter_even_with_retired_rows(browser, gm, system):
    sample_sheets(system, gm)
    for model in CATALOGUE:
        model.objects.update(retired=True)
    for character in Character.objects.filter(system=system):
        before = profile_of(character)
        assert browser.get(submit(browser, edit(character)).url).status_code == 200
        assert profile_of(character) == before


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_retired_rows_are_not_offered_to_a_new_sheet(browser, system):
    for model in CATALOGUE:
        model.objects.update(name="Relique")
    page = f"{reverse('characters:new')}?system={system}"
    assert "Relique" in browser.get(page).text
    for model in CATALOGUE:
        model.objects.update(retired=True)
    assert "Relique" not in browser.get(page).text


@pytest.mark.parametrize("key", ["memtis-sample-mage", "kiukuni-sample-oswin"])
@pytest.mark.parametrize("route", ["characters:sheet", "characters:edit"])
def test_names_stay_text(browser, shipped, key, route):
    character = shipped(key)
    for model in CATALOGUE:
        model.objects.update(name="<i>x")
    page = browser.get(reverse(route, args=[character.pk])).text
    assert "&lt;i&gt;x" in page
    assert "<i>x" not in page


@pytest.mark.parametrize("key", MORTAL)
def test_death_comes_home_and_no_other_combat_undoes_it(browser, shipped, key):
    character = shipped(key)
    hurt, whole = with_hp(character, 3), profile_of(character).start
    write_back(character, hurt, MORTAL[key])
    assert life(character) == (0, True)
    write_back(character, hurt, whole)
    assert life(character) == (0, True)
    assert registry.system_named(character.system).enlist(1, "", "", profile_of(character)).status == "dead"
    assert ">Dead<" in browser.get(character.get_absolute_url()).text


@pytest.mark.parametrize("key", MORTAL)
def test_a_gm_lifts_a_death_on_the_sheet_or_in_a_combat(browser, shipped, key):
    character = shipped(key)
    submit(browser, edit(character), dead="on")
    assert life(character) == (0, True)
    assert list(submit(browser, edit(character), hp=5).context["form"].errors) == ["hp"]
    submit(browser, edit(character), hp=5, dead=[])
    assert life(character) == (5, False)
    submit(browser, edit(character), dead="on")
    write_back(character, profile_of(character).start, with_hp(character, 7))
    assert life(character) == (7, False)


@pytest.mark.parametrize("key", MORTAL)
def test_a_form_opened_before_a_combat_ended_keeps_its_result(browser, shipped, key):
    character = shipped(key)
    values = values_on(browser.get(edit(character)))
    write_back(character, profile_of(character).start, with_hp(character, 3))
    assert browser.post(edit(character), values).status_code == 302
    assert life(character) == (3, False)


@pytest.mark.parametrize(
    "key", ["memtis-sample-mage", "memtis-loup", "kiukuni-sample-naia", "kiukuni-molosse"]
)
def test_staff_edit_figures_in_the_admin(visit, staff, shipped, key):
    character = shipped(key)
    page = reverse("admin:characters_character_change", args=[character.pk])
    typed = {f"{character.system}-0-{name}": 7 for name in ("hp", "max_hp", "strength")}
    submit(visit(staff), page, **typed)
    profile = profile_of(character)
    assert (profile.start.gauges["hp"], profile.max_hp, profile.strength) == (7, 7, 7)


def play_out(system, profiles, seed):
    """The winning side, and how many rounds it took, when everyone does what is proposed."""
    state, roller = codec.new_state(system, {}), QuickRoller(seed)
    joins = [commands.Join(str(place), side, profile) for place, (side, profile) in enumerate(profiles)]
    state, _events = commands.execute(system, state, commands.Several((*joins, commands.Open())), roller)
    for rounds in range(1, 50):
        plan = Plan({one.id: system.propose(state, one).actions for one in state.standing()})
        state, _events = commands.execute(system, state, commands.Play(plan), roller)
        if len(state.standing_sides()) < 2:
            return "".join(state.standing_sides()), rounds
    raise AssertionError("the fight does not end")


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_the_sample_fight_lasts_a_few_rounds_and_the_party_usually_wins(gm, system):
    party, foes = sample_sheets(system, gm)
    profiles = [("party", profile_of(character)) for character in party]
    profiles += [("foes", profile_of(monster)) for monster, count in foes for _copy in range(count)]
    results = [play_out(registry.system_named(system), profiles, seed) for seed in range(100)]
    assert 3 <= sum(rounds for _winner, rounds in results) / len(results) <= 6
    assert sum(winner == "party" for winner, _rounds in results) >= 70
