"""Sheets under a forum's own rules: their form, their page and their history."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.history import told
from characters.models import Character
from characters.registry import profile_of
from equipment.custom import services
from equipment.custom.rows import CustomRow
from rpgcombat.community.models import Forum
from rpgcombat.community.searching import FEW, WHOLE
from tests import rulesets
from tests.equipment.page_forms import submit, values_on
from tests.versions import republish

NEW = reverse("characters:new")


@pytest.fixture
def ninjas(db):
    return rulesets.published()


@pytest.fixture
def everything(db):
    return rulesets.published("everything")


@pytest.fixture
def kaito(ninjas):
    return rulesets.sheet(
        ninjas, "Kaito", stats={"force": 8}, gear={"arme": "Katana"}, spells=["Boule de feu"]
    )


def url(name, character):
    return reverse(f"characters:{name}", args=[character.pk])


def key(name):
    return CustomRow.objects.get(name=name).key


def errors(response):
    return {name: " ".join(texts) for name, texts in response.context["form"].errors.items()}


def last_change(character):
    return told(character, character.changes.first())


def test_a_new_sheet_takes_every_kind_of_figure(visit, gm, everything):
    typed = {
        "level": 3,
        "stat_might": "7,5",
        "stat_blood": "fee",
        "max_mana": "1 200",
        "gauge_hp": "-2",
        "effect_scar": 2,
        "effect_stone": "on",
        "stance": "block",
        "gear_blade": key("Sabre"),
        "known_spell": [key("Gaze")],
        f"count_{key('Tonic')}": 3,
        "more_bag": "leather x2, salve",
    }
    submit(visit(gm, "fr"), f"{NEW}?system=custom-everything", name="Aël", **typed)
    ael = Character.objects.get(name="Aël")
    profile = profile_of(ael)
    assert profile.stats == {"might": (15, 2), "wits": 3, "blood": "fee"}
    assert profile.start.gauges == {"hp": -2, "mana": 1200, "fury": 2}
    assert (sorted(profile.start.effects), profile.stance) == (["scar", "scar", "stone"], "block")
    assert [row.name for row in (*profile.gear.values(), *profile.spells.values())] == ["Sabre", "Gaze"]
    assert {row.name: count for row, count in ael.custom.bag().items()} == {
        "Leather": 2,
        "Salve": 1,
        "Tonic": 3,
    }


@pytest.mark.parametrize(
    ("name", "typed", "error"),
    [
        ("stat_force", "21", "above the maximum, 20"),
        ("stat_force", "-1", "below the minimum, 0"),
        ("stat_force", "fort", "Write a number"),
        ("stat_force", "1.000", "ambiguous"),
        ("stat_agilite", "0.1234567", "at most 6 decimals"),
        ("stat_agilite", "9" * 14, "above the maximum"),
        ("stat_element", "terre", "valid choice"),
        ("gauge_pv", "51", "above the maximum, 50"),
        ("gauge_pv", "-1", "below the minimum"),
        ("max_chakra", "-1", "below the minimum"),
        ("gear_arme", "own-1-nothing", "left the catalogue"),
        ("more_bag", "Katanna", "Did you mean “Katana”?"),
    ],
)
def test_a_wrong_figure_is_refused_in_place(browser, kaito, name, typed, error):
    response = submit(browser, url("edit", kaito), **{name: typed})
    assert list(errors(response)) == [name]
    assert error in errors(response)[name]
    assert not kaito.changes.exists()


def test_a_gauge_is_checked_against_the_maximum_that_the_same_form_gives(browser, kaito):
    submit(browser, url("edit", kaito), level=3, gauge_pv=65)
    assert last_change(kaito) == ["Level: 1 → 3", "PV: 50 → 65", "Maximum · PV: 50 → 70"]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_an_untouched_form_changes_nothing_even_out_of_newer_bounds(visit, gm, ninjas, kaito, language):
    submit(visit(gm), url("edit", kaito), stat_agilite="1.1250")
    republish(ninjas, lambda document: document["stats"]["force"].update(max=6))
    CustomRow.objects.update(retired=True)
    before = profile_of(kaito)
    assert submit(visit(gm, language), url("edit", kaito)).status_code == 302
    assert (profile_of(kaito), kaito.changes.count()) == (before, 1)


def test_the_page_works_out_formulas_in_labels(browser, kaito):
    page = browser.get(kaito.get_absolute_url())
    assert [tuple(score) for score in page.context["scores"]] == [
        ("PV max", "50", "40 + 10 × Level 1"),
        ("Esquive", "35", "20 + 3 × Agilité 5"),
    ]
    for text in ("Ninjas", "Dégâts: 1d8 + 1", "Coût: 20 · Puissance: 3d6 · Nature: feu · Effet: Brûlure"):
        assert text in page.text
    for line in (
        "[b]Force[/b]: 8",
        "[b]PV[/b]: 50/50",
        "[b]Arme[/b]: Katana",
        "[b]Technique[/b]: Boule de feu",
    ):
        assert line in page.context["forum_copy"]


def test_a_lasting_effect_counts_in_the_stats_that_the_page_works_out(browser, everything):
    scarred = rulesets.sheet(everything, "Aël", effects=["scar", "scar"])
    guard = next(
        one for one in browser.get(scarred.get_absolute_url()).context["scores"] if one.name == "Guard"
    )
    assert (guard.total, guard.working.endswith("changed by a lasting effect")) == ("4", True)


def test_a_sheet_whose_maximum_fails_opens_and_names_the_rule(browser, ninjas, kaito):
    republish(ninjas, lambda document: document["gauges"]["pv"].update(max="400 / (force - 8)"))
    assert browser.get(kaito.get_absolute_url()).context["faults"] == ["PV › maximum: It divides by 0."]
    for page in ("characters:list", "characters:rest"):
        assert "Kaito" in browser.get(reverse(page)).text
    submit(browser, url("edit", kaito), stat_force=12)
    assert profile_of(kaito).max_hp == 100


def test_a_monster_s_pages_say_that_it_does_not_defend_by_default(browser, ninjas):
    assert (
        "it takes every blow" in browser.get(f"{reverse('characters:new_monster')}?system=custom-ninjas").text
    )
    wolf = rulesets.sheet(ninjas, "Loup", is_monster=True)
    assert "takes every blow" in browser.get(wolf.get_absolute_url()).text
    submit(browser, url("edit", wolf), stance="esquiver")
    assert "takes every blow" not in browser.get(wolf.get_absolute_url()).text
    assert last_change(wolf) == ["Defence: Never defend → Esquiver"]


def test_labels_and_names_stay_text(browser, ninjas, kaito):
    def mark(document):
        for section in ("stats", "gauges", "gear", "actions", "defences", "effects"):
            for one in document[section].values():
                one.update(
                    label="<i>[b]x", help="<i>[b]x", **({"lasting": True} if section == "effects" else {})
                )

    republish(ninjas, mark)
    CustomRow.objects.update(name="<i>[b]x")
    submit(browser, url("edit", kaito), stat_force=2, gear_arme="")
    for name in ("sheet", "edit", "loadout", "history"):
        assert "<i>" not in browser.get(url(name, kaito)).text
    assert "[b]x" not in browser.get(url("sheet", kaito)).context["forum_copy"]


def test_the_history_keeps_the_labels_of_its_day(browser, ninjas, kaito):
    submit(
        browser, url("edit", kaito), stat_force="2.5", stat_element="eau", gear_arme="", known_technique=[]
    )
    lines = ["Force: 8 → 2.5", "Élément: feu → eau", "Arme: − Katana", "Technique: − Boule de feu"]
    assert last_change(kaito) == lines
    republish(
        ninjas,
        lambda document: document["actions"].pop("technique"),
        stats__force="vigueur",
        gear__arme="lame",
    )
    assert last_change(kaito) == lines


def test_what_a_version_removes_survives_an_edit_and_comes_back(browser, ninjas, kaito):
    before, first = profile_of(kaito), rulesets.document()

    def remove(document):
        del document["stats"]["force"], document["gear"], document["actions"]["technique"]
        document["actions"]["attaque"]["values"]["degats"] = "1"

    republish(ninjas, remove)
    assert submit(browser, url("edit", kaito), name="Kaïto").status_code == 302
    assert browser.post(url("loadout", kaito)).status_code == 302
    assert "Katana" not in browser.get(kaito.get_absolute_url()).text
    del first["catalogue"]
    republish(ninjas, lambda document: document.update(first))
    assert profile_of(kaito) == before


def test_a_form_opened_before_a_publication_still_fits(browser, ninjas, kaito):
    opened = values_on(browser.get(url("edit", kaito)))
    submit(browser, url("edit", kaito), gauge_pv=12)
    republish(
        ninjas, lambda document: document["stats"].update(chance={"default": 4}), stats__force="vigueur"
    )
    assert browser.post(url("edit", kaito), opened | {"stat_force": 9}).status_code == 302
    assert last_change(kaito) == ["Vigueur: 8 → 9"]
    assert (profile_of(kaito).stats["chance"], profile_of(kaito).start.gauges["pv"]) == (4, 12)


def test_a_figure_typed_for_a_removed_stat_is_not_dropped_in_silence(browser, ninjas, kaito):
    republish(ninjas, lambda document: document["stats"].update(chance={}))
    opened = values_on(browser.get(url("edit", kaito)))
    republish(ninjas, lambda document: document["stats"].pop("chance"))
    refused = browser.post(url("edit", kaito), opened | {"stat_chance": 9, "stat_force": 3})
    assert (refused.status_code, "have changed since you opened" in refused.text) == (409, True)
    browser.post(url("edit", kaito), values_on(refused))
    assert last_change(kaito) == ["Force: 8 → 3"]


def test_an_untouched_field_that_the_rules_have_lost_is_no_obstacle(browser, everything):
    ael = rulesets.sheet(everything, "Aël", effects=["stone"])
    opened = values_on(browser.get(url("edit", ael)))
    republish(everything, lambda document: document["effects"]["stone"].update(lasting=False))
    assert browser.post(url("edit", ael), opened).status_code == 302


def test_two_edits_of_one_stat_conflict(browser, kaito):
    opened = values_on(browser.get(url("edit", kaito)))
    submit(browser, url("edit", kaito), stat_force=2)
    assert (
        "changed to “2”" in errors(browser.post(url("edit", kaito), opened | {"stat_force": 3}))["stat_force"]
    )


def test_a_long_list_is_searched_and_takes_a_pasted_list(browser, ninjas, kaito):
    rows = (CustomRow(ruleset=ninjas, of="technique", key=f"k{n}", name=f"Jutsu {n}") for n in range(WHOLE))
    CustomRow.objects.bulk_create(rows)
    page = browser.get(url("edit", kaito))
    assert (page.text.count('type="checkbox" name="known_'), "Jutsu 59" in page.text) == (FEW, False)
    assert "Jutsu 59" in browser.get(url("edit", kaito), {"find-known_technique": "59"}).text
    browser.post(
        url("edit", kaito), values_on(page) | {"more_known_technique": ["jutsu 3, Jutsu 4", "JUTSU 5", ""]}
    )
    assert last_change(kaito) == [f"Technique: + Jutsu {number}" for number in (3, 4, 5)]


def test_a_player_swaps_gear_with_the_bag(visit, player, browser, everything):
    ael = rulesets.sheet(everything, "Aël", owner=player, gear={"blade": "Sabre"})
    submit(browser, url("edit", ael), more_bag="Moon sickle")
    assert submit(visit(player), url("loadout", ael), **{"worn-mail": key("Sabre")}).status_code == 422
    submit(visit(player), url("loadout", ael), **{"worn-blade": key("Moon sickle")})
    assert profile_of(ael).gear["blade"].name == "Moon sickle"
    submit(browser, url("edit", ael), gear_blade=key("Sabre"))
    assert [row.name for row in Character.objects.get(pk=ael.pk).custom.bag()] == ["Moon sickle"]


def test_a_copy_of_a_monster_stays_in_its_ruleset(browser, ninjas, everything):
    wolf = rulesets.sheet(ninjas, "Loup", is_monster=True, gear={"arme": "Katana"}, spells=["Boule de feu"])
    rulesets.sheet(everything, "Loup (2)", is_monster=True)
    browser.post(url("duplicate", wolf))
    assert profile_of(ninjas.characters.get(name="Loup (2)")) == profile_of(wolf)


def test_each_ruleset_is_a_system_in_choices_and_filters(visit, staff, ninjas, everything, kaito):
    browser, other = visit(staff), rulesets.sheet(everything, "Kaito")
    assert '?system=custom-ninjas">Ninjas<' in browser.get(NEW).text
    assert browser.get(NEW, {"system": "custom"}).status_code == 404
    assert browser.get(reverse("characters:list"), {"system": "custom-everything"}).context["active"] == [
        other
    ]
    listing = browser.get(
        reverse("admin:characters_character_changelist"), {"system__exact": "custom-ninjas"}
    )
    assert list(listing.context["cl"].result_list) == [kaito]
    assert (
        submit(browser, reverse("admin:characters_character_change", args=[kaito.pk]), xp=5).status_code
        == 302
    )
    assert "name" in errors(submit(browser, f"{NEW}?system=custom-ninjas", name="kaïto"))


def test_sheets_of_an_unpublished_ruleset_are_for_staff_alone(visit, staff, gm, player):
    ruleset = services.start(rulesets.document(), None)
    submit(visit(staff), f"{NEW}?system=custom-ninjas", name="Kaito", owner=player.pk)
    kaito = ruleset.characters.get()
    assert "not published yet" in visit(staff).get(kaito.get_absolute_url()).text
    for browser in (visit(gm), visit(player)):
        for name in ("sheet", "edit", "history", "loadout", "portrait"):
            assert browser.get(url(name, kaito)).status_code == 404
        assert browser.post(f"{NEW}?system=custom-ninjas", {"name": "Zoé"}).status_code == 404
        for page in (NEW, reverse("characters:list"), reverse("characters:rest"), "/spreadsheets/"):
            assert not {"Kaito", "Ninjas"} & {
                *browser.get(page).text.replace(">", " ").replace("<", " ").split()
            }
    assert visit(gm).post(url("retire", kaito)).status_code == 404
    assert visit(gm).get("/spreadsheets/custom-ninjas-characters/export.csv").status_code == 404


def test_a_forum_with_no_published_rules_says_why_it_takes_no_sheet(browser):
    Forum(systems=["custom"]).save()
    assert "not published yet" in browser.get(NEW).text


@pytest.mark.parametrize(
    "page", ["characters:list", "characters:rest", "admin:characters_character_changelist"]
)
def test_a_list_makes_as_many_queries_for_thirty_sheets_as_for_three(visit, staff, ninjas, page):
    def queries(numbers):
        for number in numbers:
            rulesets.sheet(ninjas, f"Ninja {number}", gear={"arme": "Katana"})
        with CaptureQueriesContext(connection) as made:
            assert f"Ninja {number}" in browser.get(reverse(page), {"all": ""}).text
        return len(made)

    browser = visit(staff)
    assert queries(range(3)) == queries(range(3, 30))
