import pytest

from characters.models import Character
from equipment.kiukuni.items import KiukuniItem, KiukuniStrike
from equipment.kiukuni.spells import KiukuniSpell
from equipment.memtis.items import MemtisItem
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.states import MemtisState
from equipment.paliers.items import PaliersItem
from equipment.paliers.labels import EFFECT_HELP
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.tables import PaliersTier
from tests.equipment.reference.pages import CATALOGUES, RULES, main_of

LISTED = [
    ("paliers", PaliersItem, "rapiere"),
    ("paliers", PaliersItem, "potion"),
    ("paliers", PaliersSpell, "brasier"),
    ("memtis", MemtisItem, "hache"),
    ("memtis", MemtisItem, "armure-de-cuir"),
    ("memtis", MemtisSpell, "soin"),
    ("kiukuni", KiukuniItem, "hache"),
    ("kiukuni", KiukuniItem, "gambison"),
    ("kiukuni", KiukuniSpell, "foudre"),
]


@pytest.mark.parametrize(("system", "model", "key"), LISTED)
def test_a_retired_row_leaves_every_page(read, system, model, key):
    paths = [f"/catalogue/{system}/", "/catalogue/?q=zorg", f"/rules/{system}/"]
    model.objects.filter(key=key).update(name="Zorglub")
    assert all("Zorglub" in read(path).entries for path in paths[:2])
    model.objects.filter(key=key).update(retired=True)
    assert not any("Zorglub" in read(path).text for path in paths)


def test_a_retired_state_is_unlisted_but_explained_on_the_spell_that_still_puts_it_on(read):
    MemtisState.objects.filter(key="brulure").update(retired=True)
    page = read("/catalogue/memtis/")
    assert "Brûlure" not in page.entries
    assert "Brûlure" not in read("/rules/memtis/").text
    assert "1d4 damage a round" in page["about-state-brulure"].text
    assert not page["about-state-brulure"].all("a")


def test_nothing_of_the_bestiary_shows(read):
    assert Character.objects.filter(is_monster=True).update(name="Zorglub")
    assert KiukuniItem.objects.filter(key="ecailles").update(name="Peau de Zorglub")
    for path in CATALOGUES + RULES:
        assert "Zorglub" not in read(path).text


@pytest.mark.parametrize("query", ["epee longue", "ÉPÉE  LONGUE", "longue épée", "e\u0301pe\u0301e long\0"])
def test_search_ignores_case_accents_and_order(read, query):
    assert list(read("/catalogue/paliers/", q=query).entries) == ["Épée longue"]


def test_search_finds_what_a_row_does_and_what_it_is_listed_under(read):
    assert {"Antidote", "Poison"} <= set(read("/catalogue/paliers/", q="poison").entries)
    assert list(read("/catalogue/memtis/", q="arbalètes").entries) == ["Arbalète", "Arc"]
    assert list(read("/catalogue/memtis/", q="-15").entries) == ["Massue"]
    assert list(read("/catalogue/memtis/", q="oeil").entries) == ["Mauvais œil"]
    assert "Fronde" in read("/catalogue/paliers/", q="distance rapides").entries


def test_one_search_goes_through_every_system(read):
    page = read("/catalogue/", q="dague")
    assert [title.text for title in page.all("h2")] == [
        "Paliers · Weapons",
        "Memtis · Weapons",
        "Kiùkuni · Weapons",
        "Memtis · Rules",
        "Kiùkuni · Rules",
    ]
    assert f"{3 + len(rules_found(page))} results for “dague”." in page.text


def rules_found(page):
    """The text of each, by its address."""
    lists = [node for node in page.all("ul") if node.attrs.get("class") == "found-rules"]
    return {rule.values("href")[0]: rule.text for each in lists for rule in each.all("li")}


@pytest.mark.parametrize(
    ("query", "rules"),
    [("épée longue +1", ["P14"]), ("epee longue+7", ["P14"]), ("Épée longue +2 (palier 3)", ["P12", "P14"])],
)
def test_search_reads_a_name_as_a_sheet_writes_it(read, query, rules):
    for path in ("/catalogue/", "/catalogue/paliers/"):
        page = read(path, q=query)
        assert list(page.entries) == ["Épée longue"]
        assert list(rules_found(page)) == [f"/rules/paliers/#{number}" for number in rules]
    assert "Nothing matches" in read("/catalogue/paliers/", q="zorglub +1").text


@pytest.mark.parametrize("query", ["l’épée longue", "épées-longues"])
def test_search_passes_over_an_elided_article_and_a_hyphen(read, query):
    assert list(read("/catalogue/paliers/", q=query).entries) == ["Épée longue"]


def test_search_reads_a_plural(read):
    assert list(read("/catalogue/paliers/", q="épées longues").entries) == ["Épée longue"]
    assert next(iter(rules_found(read("/catalogue/paliers/", q="criticals")))) == "/rules/paliers/#P7"


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("P14", "/rules/paliers/#P14"),
        ("p1", "/rules/paliers/#P1"),
        ("règle M9", "/rules/memtis/#M9"),
        ("K16", "/rules/kiukuni/#K16"),
        ("C5", "/rules/#C5"),
    ],
)
def test_search_finds_a_rule_alone_by_its_number(read, query, address):
    page = read("/catalogue/", q=query)
    assert list(rules_found(page)) == [address]
    assert "1 result for" in page.text


def test_search_finds_rules_by_their_words_in_the_reader_s_language(read):
    found = rules_found(read("/catalogue/paliers/", "fr", q="critique"))
    first = next(iter(found))
    assert first == "/rules/paliers/#P7"
    assert "double 6" in found[first]
    assert all("critique" in text.lower() for text in found.values())
    assert not rules_found(read("/catalogue/paliers/", "fr", q="ritique"))
    assert "/rules/kiukuni/#K13" in rules_found(read("/catalogue/", q="critical"))
    assert not rules_found(read("/catalogue/paliers/"))


@pytest.mark.parametrize("query", ['"><script>x</script>', "(.*[", "z" * 5000])
def test_a_fruitless_search_keeps_what_was_typed_and_says_what_to_do(read, query):
    for path in ("/catalogue/", "/catalogue/memtis/"):
        page = read(path, q=query)
        assert page["q"].attrs["value"] == query
        assert f"Nothing matches “{query}”. Try fewer words" in page.text
        assert not page.entries


def test_an_empty_catalogue_says_what_to_do(read):
    for model in (MemtisItem, MemtisSpell, MemtisState):
        model.objects.update(retired=True)
    assert "Staff can add to it" in read("/catalogue/memtis/").text
    assert read("/rules/memtis/").text.count("Staff can add some") == 3


def test_gear_says_what_its_kind_does_and_what_sets_it_apart(read):
    PaliersItem.objects.filter(key="katana").update(hands=1)
    PaliersItem.objects.filter(key="armure-lourde").update(removes_dice=2)
    PaliersTier.objects.filter(kind__key="one_handed", number=10).update(dice="17d4")
    page = read("/catalogue/paliers/")
    assert "Tier 10: 17d4 damage · second strike on 7+" in page.text
    assert "At every tier: 10d10 damage" in page.text
    assert page.entries["Katana"].text == "Katana Takes 1 hand"
    assert page.entries["Armure lourde"].text == "Armure lourde Removes 2 dice"
    assert "Pluie de feu once per combat, for no MP: 3d6 damage" in page.entries["Écaille de dragon"].text


def test_every_effect_of_every_spell_opens_its_explanation(read):
    page = read("/catalogue/paliers/")
    for spell in PaliersSpell.objects.all():
        effects = spell.cures + spell.inflicts
        assert page.entries[spell.name].values("popovertarget") == [f"about-effect-{key}" for key in effects]
        assert all(str(EFFECT_HELP[key]) in page[f"about-effect-{key}"].text for key in effects)
    assert str(EFFECT_HELP["stop"]) in page["about-effect-venom"].text


def test_names_typed_by_staff_stay_text(read):
    name = "<i>Feu</i> (a+) & {0}"
    MemtisState.objects.filter(key="brulure").update(name=name)
    assert read("/catalogue/memtis/").entries["Boule de feu"].all("button")[0].text == name
    assert read("/rules/memtis/")["state-brulure"].all("dt")[0].text == name


def starters(browser, system):
    entries = main_of(browser.get(f"/catalogue/{system}/")).entries
    return {name for name, entry in entries.items() if "starter value" in entry.text}, set(entries)


def test_what_the_original_rules_give_is_no_starter_value(visit, staff):
    (paliers, _), (memtis, all_memtis), (kiukuni, all_kiukuni) = (
        starters(visit(staff), key) for key in ("paliers", "memtis", "kiukuni")
    )
    assert set(PaliersSpell.objects.values_list("name", flat=True)) <= paliers
    assert {"Potion", "Antidote", "Croc de loup", "Plume de phénix"} <= paliers
    assert "Rapière" not in paliers
    assert all_memtis - memtis == {"Épée"}
    assert kiukuni == all_kiukuni


def test_only_staff_are_told_of_starter_values(visit, gm):
    assert "starter value" not in visit(gm).get("/catalogue/memtis/").text


@pytest.mark.parametrize(
    ("system", "name", "model", "which", "edit", "shown"),
    [
        ("paliers", "Brasier", PaliersSpell, {"key": "brasier"}, {"cost": 77}, "77 MP"),
        ("paliers", "Potion", PaliersItem, {"key": "potion"}, {"mp": "7d7"}, "7d7 MP"),
        ("memtis", "Hache", MemtisItem, {"key": "hache"}, {"reach": 77}, "reach 77"),
        ("memtis", "Boule de feu", MemtisSpell, {"key": "boule-de-feu"}, {"state": None}, "2d6"),
        ("kiukuni", "Écu", KiukuniItem, {"key": "ecu"}, {"weight": "7.25"}, "7.25 kg"),
        ("kiukuni", "Arc", KiukuniStrike, {"weapon__key": "arc"}, {"dice": "7d7"}, "7d7"),
    ],
)
def test_an_edited_row_shows_its_figure_and_is_no_longer_a_starter(
    visit, staff, system, name, model, which, edit, shown
):
    assert name in starters(visit(staff), system)[0]
    model.objects.filter(**which).update(**edit)
    text = main_of(visit(staff).get(f"/catalogue/{system}/")).entries[name].text
    assert shown in text
    assert "starter value" not in text
