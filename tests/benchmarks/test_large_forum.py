"""What `pages.py` times, counted on two small forums and in one rule system."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from combats.models import Combat
from combats.models.challenges import Challenge
from combats.services.entrants import able, able_in
from rpgcombat.community.models import Member
from tests.benchmarks.large_forum import USUAL, build, grow
from tests.benchmarks.walking import Readers
from tests.equipment.page_forms import values_on

LEFT_OUT = "|".join(
    [
        r"memtis|kiukuni|custom|^/(rules|log|settings)/|^/rulesets/.+/.+/",
        r"^/admin/(?!$|combats|char|equipment/paliersgear)",
        r"/(tools|fighters|post|banner|portrait|discord|notes|inventions|simulation|balance|duplicate)/",
    ]
)


class CountingReaders(Readers):
    def __init__(self, landmarks):
        super().__init__(landmarks)
        self.costs = {}

    def open(self, visit):
        rows = []
        post_init.connect(count := lambda **signal: rows.append(None))
        with CaptureQueriesContext(connection) as queries:
            page = super().open(visit)
        post_init.disconnect(count)
        self.costs[visit] = len(queries), len(rows), len(page.getvalue())
        return page


@pytest.mark.sqlite_only
def test_a_forum_that_triples(db):
    """In one test, since it takes seconds to build."""
    landmarks = build(USUAL)
    check_that_no_page_grows(landmarks)
    check_that_what_long_lists_leave_out_can_be_picked(landmarks)


def check_that_no_page_grows(landmarks):
    readers = CountingReaders(replace(landmarks, corners={"paliers": landmarks.corners["paliers"]}))

    def write_the_catalogues():
        readers.browsers["stranger"].get("/catalogue/?q=a")

    write_the_catalogues()
    visits = list(readers.walk(LEFT_OUT, once=True))
    before = dict(readers.costs)
    grow(landmarks, 2 * USUAL)
    write_the_catalogues()
    grown = {}
    for visit in visits:
        readers.open(visit)
        was, now = before[visit], readers.costs[visit]
        # Queries, rows and bytes, with room for a page that was not yet full.
        if any(new > 1.2 * old + room for old, new, room in zip(was, now, (2, 80, 12_000), strict=True)):
            grown[str(visit)] = was, now
    assert len(visits) > 70
    assert not grown, "\n".join(map(str, grown.items()))


def check_that_what_long_lists_leave_out_can_be_picked(landmarks):
    corner, browsers = landmarks.corners["paliers"], Readers(landmarks).browsers
    hero = corner.party[0]
    sheets = Character.objects.filter(system="paliers", retired=False, approved=True)
    foe, beast = (sheets.filter(is_monster=kind).last() for kind in (False, True))
    for sheet, name in ((foe, "Zoé l’Ultime"), (beast, "Zébu ultime")):
        sheet.name, sheet.open_for_training = name, sheet.is_monster
        sheet.save()

    def pick(who, address, field, sheet, **values):
        page = browsers[who].get(address)
        assert sheet.name not in page.text
        found = browsers[who].get(f"{address}{'&' if '?' in address else '?'}find-{field}=ULTIME")
        assert sheet.name in found.text
        # With no JavaScript, sending a search saves nothing.
        asked = browsers[who].post(address, values_on(page) | {f"find-{field}": "ultime"})
        assert (asked.status_code, sheet.name in asked.text) == (422, True)
        assert browsers[who].post(address, values_on(page) | values).status_code == 302

    pick("player", f"/challenges/new/?character={hero.pk}", "opponent", foe, opponent=foe.pk)
    assert [one.character for one in Challenge.objects.first().duellists.all()] == [hero, foe]
    pick("player", f"/training/?character={hero.pk}", "monsters", beast, **{f"monster-{beast.pk}": 2})
    pick("gm", f"/combats/{corner.running.pk}/add/monsters/", "monster", beast, monster=beast.pk)
    pick("gm", corner.encounter.get_absolute_url(), "party", foe, party=foe.pk)
    pick("gm", f"/combats/{corner.running.pk}/add/characters/", "characters", foe, characters=foe.pk)
    assert (
        Combat.objects.filter(seats__character=beast, seats__name__startswith="Zébu").distinct().count() == 2
    )

    zoe = Member.objects.create_user("Zoé")
    for address in ("/members/?q=zoe", f"/admin/characters/character/{foe.pk}/change/?find-owner=zoe"):
        assert "Zoé<" not in browsers["staff"].get(address.partition("?")[0]).text
        assert re.search(rf'{zoe.pk}/?">Zoé<', browsers["staff"].get(address).text)

    Member.objects.filter(pk=foe.owner_id).update(is_active=False)
    for one in landmarks.corners.values():
        book = one.monster.rulebook
        if hasattr(figures := one.party[1].figures, "dead"):
            figures.dead = True
            figures.save()
        assert set(able_in(book)) == set(able(Character.objects.filter(system=book.system)))
