import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from equipment import registry
from equipment.kiukuni.items import KiukuniWeapon
from equipment.kiukuni.skills import KiukuniSkill
from equipment.kiukuni.spells import KiukuniSpell
from equipment.memtis.items import MemtisFamily, MemtisWeapon
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.states import MemtisState
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from equipment.paliers.tables import PaliersKind
from equipment.reference import remembering
from rpgcombat.rules.registry import SYSTEM_NAMES
from tests.equipment.reference.pages import CATALOGUES, RULES, SYSTEMS, main_of


def test_every_system_has_its_pages_and_the_menus_addresses_lead_to_them(read):
    assert list(registry.CATALOGUES) == list(SYSTEM_NAMES)
    for name in ("catalogue", "rules"):
        assert {f"/{name}/{key}/" for key in SYSTEMS} <= set(
            read(reverse(f"reference:{name}")).values("href")
        )


def test_everyone_reads_the_same_pages_but_for_the_staffs_starter_values(read, visit, staff, gm, player):
    for path in CATALOGUES + RULES:
        readers = (gm, player) if path in CATALOGUES else (staff, gm, player)
        assert {main_of(visit(member).get(path)).text for member in readers} == {read(path).text}


@pytest.mark.parametrize("path", ["/rules/common/", "/catalogue/dnd/"])
def test_an_unknown_system_is_not_found(db, visit, path):
    assert visit().get(path).status_code == 404


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_anchor_is_unique_and_every_link_and_button_finds_its_own(read, language):
    anchors = {path: read(path, language).values("id") for path in CATALOGUES + RULES}
    for path, own in anchors.items():
        page = read(path, language)
        assert len(own) == len(set(own))
        assert set(page.values("popovertarget")) <= set(own)
        for target, anchor in (link.split("#") for link in page.values("href") if "#" in link):
            assert anchor in anchors[target or path]


def add_rows(numbers):
    """Of each sort, with every relation that a page might follow."""
    trophy = PaliersKind.objects.get(key="trophy")
    for number in numbers:
        row = {"key": f"row-{number}", "name": f"Le {number}"}
        school = PaliersSchool.objects.create(**row)
        spell = PaliersSpell.objects.create(**row, school=school, cost=1, inflicts=["poison"])
        PaliersItem.objects.create(**row, kind=trophy, school=school, spell=spell)
        MemtisSpell.objects.create(**row, state=MemtisState.objects.create(**row))
        MemtisWeapon.objects.create(**row, dice="1d6", family=MemtisFamily.objects.create(**row))
        skill = KiukuniSkill.objects.create(**row)
        KiukuniSpell.objects.create(**row, cost=1, damage="1d6", skill=skill)
        weapon = KiukuniWeapon.objects.create(**row, skill=skill)
        weapon.strikes.create(name="Taille", type="slashing", dice="1d6")


def test_pages_make_as_many_queries_for_3_rows_as_for_300(read):
    def queries(path):
        remembering._kept.clear()
        with CaptureQueriesContext(connection) as made:
            read(path)
        return len(made)

    grown = ("Paliers", "Memtis", "Kiukuni")  # those that `add_rows` fills
    for system in grown:
        for sort in ("Item", "Spell"):
            apps.get_model("equipment", system + sort).objects.update(retired=True)
    add_rows(range(3))
    few = {path: queries(path) for path in CATALOGUES + RULES}
    add_rows(range(3, 300))
    assert {path: queries(path) for path in few} == few
    filled = ["/catalogue/?q=e", *(f"/catalogue/{system.lower()}/" for system in grown)]
    assert all("Le 299" in read(path.partition("?")[0], q="Le 299").entries for path in filled)
    table = read("/rules/memtis/")["table-weapons"]
    assert len(table.rows) == 1 + 30
    assert "These are the first 30. The catalogue has them all." in table.text


def test_a_row_that_is_changed_by_any_means_shows_at_once(read):
    assert "Brasier" in read("/catalogue/paliers/").entries
    PaliersSpell.objects.filter(name="Brasier").update(secret=True)
    assert "Brasier" not in read("/catalogue/paliers/").entries
    PaliersSchool.objects.update(name="Hermétisme")
    assert "Hermétisme" in read("/catalogue/paliers/").text
