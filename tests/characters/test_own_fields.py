import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from characters.history import told
from characters.models import Character, OwnField, OwnValue
from characters.models.own_fields import MAX_FIELDS
from characters.refusals import SheetDeniedError
from characters.registry import SYSTEMS
from characters.services import own_fields
from characters.services.copies import duplicate
from characters.services.samples import sample_sheets
from characters.services.sheets import fill_in_fields
from equipment.spreadsheets import exporting
from tests.combats.table import Table, text_of
from tests.combats.views.test_closing import close
from tests.equipment.page_forms import submit, values_on
from tests.spreadsheets.files import errors, kind_named, load
from tests.versions import rulebook_for

FIELDS = "/characters/fields/"
LINK = "https://forum.example/t12?a=[b]&c=1"


@pytest.fixture
def calling(db):
    return OwnField.objects.create(name="Classe", editors="draft")


@pytest.fixture
def money(db):
    return OwnField.objects.create(name="Écus", kind="number")


@pytest.fixture
def link(db):
    return OwnField.objects.create(name="Sujet", kind="link", editors="player")


def url(name, row):
    return reverse(f"characters:{name}", args=[row.pk])


def box(field):
    return f"own_field_{field.pk}"


def held(character):
    return {one.field.name: one.value for one in OwnValue.shown_on(character)}


@pytest.mark.parametrize("system", SYSTEMS)
def test_fields_are_on_the_form_page_bbcode_history_and_in_files(browser, gm, system, calling, money, link):
    key = rulebook_for(system).key
    sheet = sample_sheets(key, gm)[0][0]
    typed = {
        box(calling): "=[b]<i>Barde",
        box(money): "1 200",
        box(link): LINK,
        "other_loot": "Rubis\r\n- Clé",
    }
    page = browser.get(submit(browser, url("edit", sheet), **typed).url)
    assert "<dd>=[b]&lt;i&gt;Barde</dd>" in page.text
    assert 'href="https://forum.example/t12?a=[b]&amp;c=1"' in page.text
    assert "=[\u200bb]<i>Barde" in page.context["forum_copy"]
    assert "[url]https://forum.example/t12?a=%5Bb%5D&c=1[/url]" in page.context["forum_copy"]
    assert {"Écus: — → 1200", "Other loot · Rubis: 0 → 1"} <= set(told(sheet, sheet.changes.get()))
    for extension in ("csv", "xlsx"):
        file = exporting.file_of(kind_named(f"{key}-characters"), extension)
        Character.objects.filter(pk=sheet.pk).delete()
        load(file, f"{key}-characters")
        sheet = Character.objects.get(name=sheet.name, system=system)
        assert held(sheet) == {"Classe": "=[b]<i>Barde", "Écus": 1200, "Sujet": LINK}
        assert sheet.other_loot == "Rubis\n- Clé"


@pytest.mark.parametrize(
    "text", ["javascript:alert(1)", "ftp://forum.example/", "forum.example", "https://a b.fr"]
)
def test_a_link_is_http_or_https(browser, nightmare, link, text):
    page = submit(browser, url("edit", nightmare), **{box(link): text})
    assert list(page.context["form"].errors) == [box(link)]
    assert "starting with https://" in errors(f"Nom;Sujet\nNightmare;{text}")


def test_a_blank_cell_empties_a_text_but_leaves_a_number(nightmare, gm, calling, money):
    fill_in_fields(nightmare, gm, {calling: "Barde", money: 5})
    load("Nom;classe;ECUS\nNightmare;;")
    assert held(nightmare) == {"Écus": 5}
    assert "nine digits" in errors("Nom;Écus\nNightmare;1000000000")


def test_a_player_changes_only_the_fields_that_staff_allow(visit, draft, player, calling, money, link):
    own = visit(player)
    assert submit(own, url("edit", draft), **{box(money): 999}).status_code == 409
    submit(own, url("edit", draft), **{box(calling): "Barde"})
    Character.objects.filter(pk=draft.pk).update(approved=True)
    draft.refresh_from_db()
    for field in (money, calling):
        with pytest.raises(SheetDeniedError):
            fill_in_fields(draft, player, {field: 999})
    assert url("fill_in", draft) in own.get(url("sheet", draft)).text
    submit(own, url("fill_in", draft), **{box(link): LINK})
    assert held(draft) == {"Classe": "Barde", "Sujet": LINK}


def test_an_older_form_undoes_neither_money_nor_loot(browser, nightmare, gm, money):
    submit(browser, url("edit", nightmare), other_loot="Rubis\r\nClé")
    opened = values_on(browser.get(url("edit", nightmare))) | {"other_loot": "Rubis"}
    nightmare.refresh_from_db()
    fill_in_fields(nightmare, gm, {money: 50})
    assert browser.post(url("edit", nightmare), opened).status_code == 302
    nightmare.refresh_from_db()
    assert (held(nightmare), nightmare.other_loot) == ({"Écus": 50}, "Rubis")


@pytest.mark.parametrize("name", ["Niveau", "level", "P.V. max", "PV/max", "Joueuse", "Max", "ecu", "💰"])
def test_a_name_that_a_spreadsheet_would_misread_is_refused(visit, staff, money, name):
    assert list(submit(visit(staff), FIELDS, name=name).context["form"].errors) == ["name"]


def test_usual_names_are_free(staff):
    for name in ("Classe", "Class", "Argent", "Money", "Or", "Gold", "Race", "Fiche", "Lien", "Âge"):
        own_fields.define(OwnField(), staff, name=name, kind="text", editors="gms")
    assert OwnField.objects.count() == 10


def test_only_staff_define_fields_and_only_a_few(gm, staff):
    with pytest.raises(SheetDeniedError):
        own_fields.define(OwnField(), gm, name="Rang", kind="text", editors="gms")
    OwnField.objects.bulk_create(OwnField(name=f"Champ {number}") for number in range(MAX_FIELDS))
    with pytest.raises(ValidationError, match="at most"):
        own_fields.define(OwnField(), staff, name="Rang", kind="text", editors="gms")


def test_renaming_or_removing_a_field_loses_no_value(visit, staff, nightmare, money, calling):
    admin = visit(staff)
    fill_in_fields(nightmare, staff, {money: 5})
    assert list(submit(admin, url("field", money), kind="link").context["form"].errors) == ["kind"]
    submit(admin, url("field", money), name="Sous")
    opened = values_on(admin.get(url("edit", nightmare)))
    for field in (money, calling):
        admin.post(url("remove_field", field))
    assert (held(nightmare), list(OwnField.objects.all())) == ({}, [money])
    assert "you wrote “77”" in admin.post(url("edit", nightmare), opened | {box(money): 77}).text
    submit(admin, url("edit", nightmare), xp=3)
    admin.post(url("remove_field", money), {"back": "on"})
    assert held(nightmare) == {"Sous": 5}


def test_a_monsters_fields_are_copied_with_it_and_never_public(browser, visit, gm, player, wolf, calling):
    fill_in_fields(wolf, gm, {calling: "Garou secret"})
    assert held(duplicate(wolf, gm)) == {"Classe": "Garou secret"}
    table = Table(gm)
    table.add("Brann")
    table.add("Loup", visibility="veiled")
    table.resolve()
    close(table, browser)
    slug = table.combat.slug
    pages = [reverse(f"combats:{name}", args=[slug]) for name in ("log", "export", "feed", "summary")]
    pages += [table.link("Brann"), table.link("Loup") + "sheet/", url("sheet", wolf), url("fill_in", wolf)]
    assert "Garou secret" in browser.get(url("sheet", wolf)).text
    assert not any("Garou secret" in visit(player).get(page, follow=True).text for page in pages)


@pytest.mark.parametrize("system", SYSTEMS)
def test_loot_can_be_money_and_free_text(browser, gm, money, system):
    key = rulebook_for(system).key
    sheet, table = sample_sheets(key, gm)[0][0], Table(gm, key)
    fill_in_fields(sheet, gm, {money: 5})
    table.add(sheet.name)
    won = {f"money_1_{money.pk}": "50", "other_loot_1": "Une clé [b]rouillée\r\n\r\nUn rubis"}
    changes = ["Écus: 5 → 55", "Other loot · Une clé [b]rouillée: 0 → 1", "Other loot · Un rubis: 0 → 1"]
    assert table.post(browser, "end", preview=1, **won).context["sheets"][0].changes == changes
    assert held(sheet) == {"Écus": 5}
    close(table, browser, **won)
    assert told(sheet, sheet.changes.first()) == changes
    log = text_of(browser.get(reverse("combats:log", args=[table.combat.slug])))
    assert all(part in log for part in ("Une clé [b]rouillée", "Écus +50"))
    assert "Une clé [\u200bb]rouillée" in browser.get(table.url("post")).text


def test_money_is_given_to_everyone_but_those_with_an_amount_of_their_own(browser, gm, money):
    party, table = sample_sheets("paliers", gm)[0][:3], Table(gm)
    for sheet in party:
        table.add(sheet.name)
    close(table, browser, **{f"money_all_{money.pk}": 50, f"money_2_{money.pk}": 7, f"money_3_{money.pk}": 0})
    assert [held(sheet) for sheet in party] == [{"Écus": 50}, {"Écus": 7}, {}]


def test_money_that_cannot_be_given_ends_nothing(browser, gm, staff, money):
    table = Table(gm)
    table.add("Brann")
    fill_in_fields(table.sheet("Brann"), gm, {money: 999_999_999})
    assert "nine digits" in close(table, browser, **{f"money_1_{money.pk}": 1}).text
    own_fields.remove(money, staff)
    assert "no longer offered" in close(table, browser, **{f"money_1_{money.pk}": 1}).text
    assert not table.state.ended


def test_a_ruleset_that_later_takes_a_fields_name_gets_another_header(db):
    kind = f"{rulebook_for('custom').key}-characters"
    stat = next(column for column in kind_named(kind).columns() if column.key.startswith("stat:"))
    OwnField.objects.create(name=stat.header)
    headers = exporting.table_of(kind_named(kind), blank=True)[0]
    assert (headers[-1], headers.count(stat.header)) == (stat.header, 1)
