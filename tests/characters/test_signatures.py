from io import BytesIO

import pytest
from django.urls import reverse
from PIL import Image

from characters.drawing.signature import SHAPES, Likeness
from characters.history import recording
from characters.models import Character, Signature
from characters.models.change import Cause
from characters.services.sheets import change_portrait
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.registry import KEYS
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on


def switch(browser, sheet, on="on"):
    return browser.post(reverse("characters:switch_signature", args=[sheet.pk]), {"on": on})


def images_on(browser, sheet):
    return browser.get(sheet.get_absolute_url()).context["signature"]["images"]


@pytest.fixture
def owner(visit, player):
    return visit(player)


@pytest.fixture
def address(owner, mine):
    switch(owner, mine)
    return images_on(owner, mine)[0].path


def test_it_is_off_until_its_owner_turns_it_on_and_then_anyone_may_fetch_it(owner, mine, visit):
    assert "Turn the image on" in text_of(owner.get(mine.get_absolute_url()))
    assert not Signature.objects.exists()
    switch(owner, mine)
    wide, narrow = images_on(owner, mine)

    assert f"[img]http://testserver{wide.path}[/img]" in owner.get(mine.get_absolute_url()).text
    assert [Image.open(BytesIO(visit().get(one.path).content)).width for one in (wide, narrow)] == [500, 200]
    assert visit().get(reverse("characters:signature", args=["0" * 32, "wide"])).status_code == 404
    switch(owner, mine)  # from an old tab
    assert images_on(owner, mine) == [wide, narrow]


def test_a_gm_may_turn_off_a_members_image_but_not_on(browser, owner, mine, address):
    switch(browser, mine, on="")
    assert browser.get(address).status_code == 404
    assert switch(browser, mine).status_code == 403
    assert "Only its player can turn it on" in text_of(browser.get(mine.get_absolute_url()))

    switch(owner, mine)
    assert images_on(owner, mine)[0].path != address
    assert browser.get(address).status_code == 404


def test_a_gm_turns_it_on_for_a_player_with_no_account_who_finds_the_code(gm, browser, owner, visit):
    table = Table(gm)
    table.add("Brann")
    brann, own_sheet = table.sheet("Brann"), table.link("Brann") + "sheet/"
    assert "Ask a game master to turn it on" in text_of(visit().get(own_sheet))
    switch(browser, brann)
    code = images_on(browser, brann)[0].code

    assert code in visit().get(own_sheet).text
    assert "Turn the image off" not in visit().get(own_sheet).text
    assert code not in owner.get(brann.get_absolute_url()).text
    assert [switch(owner, brann, on).status_code for on in ("on", "")] == [403, 403]
    assert switch(visit(), brann, on="").url.startswith(reverse("community:sign_in"))
    assert Signature.objects.exists()


def test_neither_a_monster_nor_a_sheet_that_awaits_approval_has_one(browser, owner, wolf, mine, address):
    assert switch(browser, wolf).status_code == 403
    assert "Signature image" not in browser.get(wolf.get_absolute_url()).text
    Character.objects.filter(pk=mine.pk).update(approved=False)
    assert owner.get(address).status_code == 404
    assert switch(owner, mine).status_code == 403
    assert "once the sheet is approved" in owner.get(mine.get_absolute_url()).text


def test_a_change_of_owner_stops_it(gm, mine, address, client):
    with recording(mine, gm, Cause.EDIT):
        Character.objects.filter(pk=mine.pk).update(owner=gm)

    assert client.get(address).status_code == 404


def test_closing_the_account_stops_it_for_good(staff, visit, player, address):
    page, browser = reverse("community:member", args=[player.pk]), visit(staff)
    for is_active in ([], "on"):
        assert browser.post(page, values_on(browser.get(page)) | {"is_active": is_active}).status_code == 302
        assert browser.get(address).status_code == 404


def test_it_is_checked_at_each_view_and_follows_the_sheet_and_the_forum(visit, player, mine, address):
    first = visit().get(address)
    assert (first["Content-Type"], first["Cache-Control"]) == ("image/png", "public, no-cache")
    assert visit(language="fr").get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304
    Image.new("RGB", (8, 8), "red").save(red := BytesIO(), "WEBP")
    seen = [first]
    for change in (
        lambda: Character.objects.filter(pk=mine.pk).update(name="Cauchemar"),
        lambda: type(mine.figures).objects.update(hp=3),
        lambda: type(mine.figures).objects.update(level=9),
        lambda: change_portrait(mine, player, red.getvalue()),
        lambda: Forum(language="en").save(),
    ):
        change()
        seen.append(visit().get(address, headers={"If-None-Match": seen[-1]["ETag"]}))

    assert {one.status_code for one in seen} == {200}
    assert len({one.content for one in seen}) == len(seen)


def test_it_learns_nothing_of_a_combat_before_the_end(gm, address, client):
    table, before = Table(gm), client.get(address).content
    table.add("Nightmare")
    table.configure(hold_back=True)
    table.decide(SetGauge(table["Nightmare"].id, "hp", 7))
    assert client.get(address).content == before
    table.end()
    assert client.get(address).content != before


@pytest.mark.parametrize("system", KEYS)
def test_every_system_has_one(gm, browser, system):
    hero = Table(gm, system).cast()[0][0]
    switch(browser, hero)

    assert Likeness.of(hero).gauges[0].is_health
    assert [browser.get(one.path)["Content-Type"] for one in images_on(browser, hero)] == ["image/png"] * len(
        SHAPES
    )
