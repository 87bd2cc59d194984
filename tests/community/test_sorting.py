import re

import pytest
from django.urls import reverse

from characters.models import Character, PaliersSheet
from characters.registry import profile_of
from combats.access import possible_gms
from combats.services import creating
from equipment.paliers.items import PaliersGear
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from rpgcombat.community.models import Member
from tests.equipment.admin_pages import url

NAMES = ["Aude", "bérénice", "Éléonore", "Loup gris", "Loupe", "Odile", "Œil", "Olga", "Zéphyr"]


def order_on(page):
    return sorted(NAMES, key=lambda name: re.search(rf">\s*{name}\s*<", page.text).start())


@pytest.fixture
def sheets(db):
    characters = [Character.objects.create(name=name, system="paliers") for name in reversed(NAMES)]
    return [PaliersSheet.objects.create(character=one) for one in characters]


def test_the_admin_s_lists_and_pickers_ignore_case_and_accents(visit, staff):
    browser = visit(staff)
    for name in reversed(NAMES):
        PaliersSchool.objects.create(name=name)
    schools = url(PaliersSchool, "changelist") + "?all="  # they fill more than a page
    for page in (schools, f"{schools}&o=1", url(PaliersGear, "add"), url(PaliersSpell, "changelist")):
        assert order_on(browser.get(page)) == NAMES, page
    assert order_on(browser.get(f"{schools}&o=-1")) == NAMES[::-1]


def test_so_do_the_pickers_of_members(visit, gm):
    members = [Member.objects.create_user(name, is_gm=True) for name in NAMES]
    assert order_on(visit(gm).get(reverse("characters:new"))) == NAMES
    assert list(possible_gms().exclude(pk=gm.pk)) == members


def test_so_do_the_sheets_that_wait_for_approval(visit, gm, sheets):
    Character.objects.filter(name__in=NAMES).update(approved=False)
    assert order_on(visit(gm).get("/")) == NAMES


@pytest.mark.parametrize(("tab", "monsters"), [("characters", False), ("monsters", True)])
def test_so_do_the_pickers_of_fighters(visit, gm, sheets, tab, monsters):
    Character.objects.filter(name__in=NAMES).update(is_monster=monsters)
    combat = creating.create(gm, "Embuscade", "paliers")
    page = visit(gm).get(f"{combat.get_absolute_url()}add/{tab}/")
    assert order_on(page) == NAMES


def test_so_do_a_fighter_s_spells(sheets):
    sheets[0].spells.set(PaliersSpell.objects.create(name=name, cost=1, heal="1d4") for name in NAMES)
    assert [spell.name for spell in profile_of(sheets[0].character).spells.values()] == NAMES
