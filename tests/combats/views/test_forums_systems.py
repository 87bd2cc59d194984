"""A forum is offered only its own systems, and keeps the combats that it has in the others."""

import pytest

from combats.models import Combat
from combats.samples import make_samples
from combats.services import creating, sequels
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Forum
from tests.combats.table import text_of


def test_a_new_combat_offers_only_the_forums_systems(visit, gm):
    Forum(systems=["memtis", "kiukuni"]).save()
    page = visit(gm).get("/combats/new/")
    assert (page.text.count('type="radio" name="system"'), "paliers" in page.text.lower()) == (2, False)
    assert visit(gm).post("/combats/new/", {"title": "Duel", "system": "paliers"}).status_code == 422
    with pytest.raises(DeclinedError) as declined:
        creating.create(gm, "Duel", "paliers")
    assert declined.value.code == "system_not_offered"


def test_with_one_system_nobody_is_asked_which_and_its_options_still_show(visit, gm):
    Forum(systems=["memtis"]).save()
    page = visit(gm).get("/combats/new/")
    assert "Rule system" not in text_of(page)
    assert "data-switched" not in page.text
    visit(gm).post("/combats/new/", {"title": "Duel", "system": page.context["form"]["system"].value()})
    assert Combat.objects.get().system == "memtis"


def test_saving_house_rules_keeps_those_of_a_hidden_system(visit, staff):
    hidden = {"concentration_percent": 50}
    Forum(systems=["memtis"], rule_options={"paliers": hidden}).save()
    [form] = visit(staff).get("/settings/rules/").context["forms"].values()
    visit(staff).post("/settings/rules/", {field.html_name: field.value() for field in form})
    options = Forum.current().rule_options
    assert (set(options), options["paliers"]) == ({"paliers", "memtis"}, hidden)


def test_a_new_combat_of_a_system_unticked_meanwhile_offers_the_one_that_is_left(visit, gm):
    Forum(systems=["memtis"]).save()
    page = visit(gm).post("/combats/new/", {"title": "Duel", "system": "paliers"})
    assert "This forum does not use that rule system." in text_of(page)
    assert 'type="radio" name="system" value="memtis"' in page.text


def test_house_rules_save_the_systems_that_their_page_showed(visit, staff):
    Forum(systems=["memtis"]).save()
    page = visit(staff).get("/settings/rules/")
    assert 'name="shown" value="memtis"' in page.text
    Forum(systems=["paliers"]).save()
    [form] = page.context["forms"].values()
    fields = {field.html_name: field.value() for field in form}
    visit(staff).post("/settings/rules/", fields | {"shown": "memtis"})
    assert set(Forum.current().rule_options) == {"memtis"}


def test_samples_are_made_for_the_forums_systems(gm):
    Forum(systems=["kiukuni"]).save()
    assert [combat.system for combat in make_samples(gm)] == ["kiukuni"]


def test_a_combat_of_a_hidden_system_opens_plays_and_is_continued(table, visit, gm):
    Forum(systems=["memtis"]).save()
    table.resolve()
    assert visit(gm).get(table.url("dashboard")).status_code == 200
    assert "/characters/new/" not in visit(gm).get(table.url("add", "characters")).text
    table.end()
    assert sequels.carry_on(table.combat, table.by_gm).system == "paliers"
