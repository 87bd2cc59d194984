"""The public pages and the admin offer only the systems that the forum plays."""

import pytest

from equipment.memtis.spells import MemtisSpell
from equipment.paliers.tables import PaliersEnchantment
from rpgcombat.community.models import Forum
from rpgcombat.rules.registry import SYSTEM_NAMES

from .admin_pages import url
from .reference.pages import main_of


def choose(*keys):
    forum = Forum.current()
    forum.systems = list(keys)
    forum.save()


@pytest.mark.parametrize("path", ["/rules/", "/rules/memtis/", "/catalogue/", "/catalogue/?q=potion"])
def test_pages_link_to_the_chosen_systems_alone(db, visit, path):
    choose("memtis", "kiukuni")
    links = " ".join(main_of(visit().get(path)).values("href"))
    assert "/memtis/" in links
    assert "/kiukuni/" in links
    assert "/paliers/" not in links


def test_a_search_leaves_out_the_other_systems(db, visit):
    assert "Brasier" in main_of(visit().get("/catalogue/?q=brasier")).entries
    choose("memtis", "kiukuni")
    assert not main_of(visit().get("/catalogue/?q=brasier")).entries


@pytest.mark.parametrize(("key", "rule"), [("paliers", "P5"), ("memtis", "M7"), ("kiukuni", "K8")])
def test_the_only_system_shares_one_page_with_the_common_rules(db, visit, key, rule):
    choose(key)
    page = main_of(visit().get("/rules/"))
    anchors = page.values("id")
    assert {rule, "C5"} <= set(anchors)
    assert [name for name in SYSTEM_NAMES.values() if name in page.text] == [SYSTEM_NAMES[key]]
    assert len(anchors) == len(set(anchors))
    assert {f"#{rule}", "#C5"} <= set(page.all("nav")[0].values("href"))
    assert page.text == main_of(visit().get(f"/rules/{key}/")).text


def test_the_only_system_s_catalogue_opens_at_once_with_no_tabs(db, visit):
    choose("memtis")
    page = main_of(visit().get("/catalogue/"))
    assert "Trait de feu" in page.entries
    assert "Rule systems" not in page.values("aria-label")
    assert list(main_of(visit().get("/catalogue/?q=espadon")).entries) == ["Espadon"]


def test_another_system_s_pages_still_open(browser):
    choose("memtis")
    assert "P5" in main_of(browser.get("/rules/paliers/")).values("id")
    assert "Brasier" in main_of(browser.get("/catalogue/paliers/")).entries
    assert browser.get(url(PaliersEnchantment, "change", 1)).status_code == 200


@pytest.mark.parametrize("path", ["/admin/", "/admin/equipment/", "/admin/equipment/memtisspell/"])
def test_the_admin_s_index_and_sidebar_list_the_chosen_systems_alone(browser, path):
    assert url(PaliersEnchantment, "changelist") in browser.get(path).text  # a page from `characters`
    choose("memtis")
    text = browser.get(path).text
    assert url(MemtisSpell, "changelist") in text
    assert "/admin/equipment/paliers" not in text
    assert "/admin/equipment/kiukuni" not in text
