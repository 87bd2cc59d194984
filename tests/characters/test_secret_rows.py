"""Secret rows are planted on a monster, then looked for wherever a player or a visitor can go."""

import re

import pytest
from django.urls import reverse

from characters.forms.loot import Loot
from characters.holdings import rows_of
from characters.models import Character
from characters.registry import SYSTEMS as SHEETS
from characters.registry import profile_of
from characters.rewards import Reward
from characters.spreadsheets.kinds import every_kind
from combats.rulesets.files import exported
from combats.services import roster
from equipment.spreadsheets import exporting
from rpgcombat.community.names import fold
from rpgcombat.rules.commands import Open
from tests.characters.combat_end import settle
from tests.combats.table import Table
from tests.equipment.page_forms import submit, values_on
from tests.spreadsheets.files import load

from .inventing import SYSTEMS, address, cast, invent, invent_one_of_each, kinds_of


def traces(answer):
    assert answer.status_code == 200
    return re.findall(r"(?i).{0,40}(?:zzyx|zzlég|zzcoup|7d13).{0,40}", answer.text)


@pytest.fixture(params=SYSTEMS)
def planted(request, browser, player):
    hero, monster = cast(request.param)
    Character.objects.filter(pk=hero.pk).update(owner=player)
    return hero, monster, invent_one_of_each(browser, monster)


def test_no_public_page_has_them_until_they_are_published(planted, browser, visit):
    _hero, monster, rows = planted
    book, stranger = monster.rulebook.key, visit()
    catalogue = reverse("reference:system_catalogue", args=[book])
    for page in (catalogue, reverse("reference:system_rules", args=[book])):
        assert traces(stranger.get(page)) == []
    for page in (catalogue, reverse("reference:catalogue")):
        assert traces(stranger.get(page, {"q": "zzy"})) == []
    for key, row in rows.items():
        submit(browser, address(monster, key, row), secret=False)
    assert stranger.get(catalogue, {"q": "zzlegende"}).text.count("Zzlégende.") == len(rows)


def test_a_player_is_not_offered_them_and_cannot_take_them(planted, browser, visit, player):
    hero, _monster, rows = planted
    edit, theirs = reverse("characters:edit", args=[hero.pk]), visit(player)
    assert traces(browser.get(edit))
    names = [name for name in browser.get(edit).context["form"].fields if name != "name"]
    Character.objects.filter(pk=hero.pk).update(approved=False)
    for page in (edit, f"{reverse('characters:new')}?system={hero.rulebook.key}", hero.get_absolute_url()):
        assert traces(theirs.get(page)) == []
    form = values_on(theirs.get(edit))
    pickers = [
        name for name in names if re.match("weapon$|armour$|spells|spare$|found-item|gear_|known_", name)
    ]
    for row in rows.values():
        for typed in (dict.fromkeys(pickers, row.key), {f"count_{row.key}": 1}, {"more_bag": row.name[:-1]}):
            assert not re.search("Zzyx [A-Z]", theirs.post(edit, form | typed).text)
        theirs.post(edit, form | {"more_bag": row.name})
        for slot in hero.figures.gear_slots():
            theirs.post(reverse("characters:loadout", args=[hero.pk]), {slot.key: row.key})
    assert not rows_of(Character.objects.get(pk=hero.pk).figures) & {*rows.values()}


def test_a_combat_shows_nothing_of_them_before_they_are_used(planted, gm, visit, player):
    hero, monster, _rows = planted
    table, theirs = Table(gm, hero.system), visit(player)
    recruits = [
        roster.recruit(hero, "Héros"),
        roster.recruit(Character.objects.get(pk=monster.pk), "Monstres"),
    ]
    roster.add(table.combat, table.by_gm, recruits)
    assert "Zzyx" in str(table.state)
    if hero.system != "paliers":
        table.decide(Open())
    panel = theirs.get(table.link(hero.name), follow=True)
    odds = theirs.post(table.link(hero.name) + "odds/", values_on(panel))
    public = (theirs.get(reverse(f"combats:{name}", args=[table.combat.slug])) for name in ("log", "export"))
    for answer in (panel, odds, *public):
        assert (answer.status_code, traces(answer)) == (200, [])
    assert "%" in odds.text


def test_a_spreadsheet_keeps_them_secret_with_their_description(planted):
    _hero, monster, rows = planted
    kinds = [kind for kind in every_kind().values() if kind.rulebook == monster.rulebook and not kind.for_gms]
    files = {kind.key: exporting.file_of(kind, "csv") for kind in kinds}
    for row in rows.values():
        type(row).objects.filter(pk=row.pk).update(
            name=f"Ancien {row.name}", folded_name=fold(f"Ancien {row.name}"), secret=False, description=""
        )
    for key, content in files.items():
        if b"Zzyx" in content:
            load(content, key)
    for key, row in rows.items():
        made = kinds_of(monster)[key].rows().get(name=row.name)
        assert (made.pk != row.pk, made.secret, made.description) == (True, True, "Zzlégende.")


def test_only_a_no_in_a_spreadsheet_publishes(browser, wolf):
    row = invent(browser, wolf, "paliersspell", "Peste")
    for cells, secret in (("Coût\nPeste;4", True), ("Secret\nPeste;", True), ("Secret\nPeste;non", False)):
        load(f"Nom;{cells}", "paliers-spells")
        row.refresh_from_db()
        assert row.secret == secret


def test_a_file_of_the_ruleset_leaves_them_out(browser):
    _hero, monster = cast("custom")
    invent_one_of_each(browser, monster)
    text = exported(monster.ruleset, monster.ruleset.version)
    assert ("[catalogue" in text, "Zzyx" in text) == (True, False)


def test_staff_publish_in_the_admin(browser, visit, staff, wolf):
    row = invent(browser, wolf, "paliersspell", "Peste")
    admin, page = visit(staff), reverse("admin:equipment_paliersspell_change", args=[row.pk])
    listed = admin.get(reverse("admin:equipment_paliersspell_changelist"), {"secret__exact": 1})
    assert list(listed.context["cl"].result_list) == [row]
    admin.post(page, {name: value for name, value in values_on(admin.get(page)).items() if name != "secret"})
    row.refresh_from_db()
    assert not row.secret


def test_loot_shows_on_its_sheet_and_can_be_held_but_stays_out_of_the_catalogue(
    browser, visit, gm, player, wolf, mine
):
    row, start = invent(browser, wolf, "paliersgear", "Zzyx"), profile_of(mine).start
    assert "Zzyx (secret)" in str(SHEETS["paliers"].loot_form(mine.rulebook)["item"])
    settle(mine, start, start, Reward(loot=(Loot(row.key),)), author=gm, detail="")
    theirs = visit(player)
    submit(theirs, reverse("characters:loadout", args=[mine.pk]), weapon=f"{row.key}:1:0")
    assert profile_of(mine).weapon.name == "Zzyx"
    assert traces(theirs.get(reverse("reference:system_catalogue", args=["paliers"]))) == []
