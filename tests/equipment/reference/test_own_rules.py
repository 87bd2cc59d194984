"""The rules page and the catalogue that are written from a ruleset."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from characters.custom.starters import TEMPLATES, start_from
from equipment.custom import reference, services
from equipment.custom.rows import CustomRow, ids_of
from equipment.custom.wording import Wording
from equipment.reference import remembering
from equipment.reference.addresses import effect_address, rules_address
from equipment.reference.sections import A_GLIMPSE, A_PAGE, WHOLE
from equipment.rulesets import Ruleset, RulesetVersion
from rpgcombat.community.models import Forum
from rpgcombat.rules.custom import documents, ids
from rpgcombat.rules.custom.definitions import Rule
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas.parser import parse
from tests.rulesets import FILES, document, published

RULES, CATALOGUE = "/rules/custom-ninjas/", "/catalogue/custom-ninjas/"


@pytest.fixture
def ninjas(db):
    return published()


def republish(ruleset, change):
    draft = documents.read(ruleset.draft)
    change(draft)
    with services.lock(ruleset, None):
        services.store_draft(ruleset, draft, ruleset.draft_ids)
    return services.publish(ruleset, None)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("arme.degats+force*2", "Dégâts (Arme) + Force × 2"),
        ("(force + 1) * -(niveau - 2) / 1,5", "(Force + 1) × (−(Level − 2)) ÷ 1.5"),
        ("force - (agilite - 1)", "Force − (Agilité − 1)"),
        ("max(1; degats - cible.agilite)", "Dégâts − the target's Agilité (at least 1)"),
        ("2 * min(force; 5)", "2 × (Force (at most 5))"),
        ("max(force; agilite; 3)", "the greatest of (Force; Agilité; 3)"),
        ("5% * cible.pv_max", "5% × the target's maximum PV"),
        ("1d(20 + agilite) + (force)d6", "1d(20 + Agilité) + (Force)d6"),
        ("meilleur(4d6; 3)", "the 3 highest dice of 4d6"),
        ("pire(2d20)", "the lowest die of 2d20"),
        ("succes(5d10; 6)", "the number of dice at 6 or more among 5d10"),
        ("inf(force / 2) + 1", "((Force ÷ 2) rounded down) + 1"),
        ('avantage("feu"; cible.element)', "avantage for (“feu”; the target's Élément)"),
        ("si(cible.brulure; 2; 1)", "2 if the target is under Brûlure, or else 1"),
        ("3 * (jet < 5)", "3 × (1 if Jet is less than 5, or else 0)"),
        (
            "si(non (jet >= 5 ou brulure); 1; 2)",
            "1 if Jet is less than 5 and the fighter is not under Brûlure, or else 2",
        ),
        (
            "si(force et (jet = 1 ou jet = 2); 1; 2)",
            "1 if Force is not 0 and (Jet is 1 or Jet is 2), or else 2",
        ),
    ],
)
def test_a_formula_is_written_in_labels_and_keeps_its_meaning(formula, words):
    rules = Rules.of(document())
    with translation.override("en"):
        assert Wording(rules, rules.actions["attaque"]).number(Rule(parse(formula), ())) == words


def test_the_rules_tell_the_whole_game_in_sentences(read, ninjas):
    text = read(RULES).text
    for told in (
        "Force From 0 to 20. By default: 5.",
        "Esquive Worked out for you: 20 + 3 × Agilité.",
        "Maximum: 40 + 10 × Level.",
        "each fighter gets a score: 1d20 + Agilité.",
        "The fighter gains 5 Chakra.",
        "Critique 5% If Jet is at most 5:The target loses PV equal to 2 × Dégâts.",
        "Touché 65% Otherwise, if Jet is at most 70:",
        "The target may first answer with Esquiver.",
        "It costs Chakra equal to Coût (Technique).",
        "Esquivé If Jet esquive is at most Esquive:The blow is avoided",  # no chance: it depends on the sheet
        "It lasts 2 turns. At the start of each of its turns, the fighter loses PV equal to 5% × maximum PV.",
    ):
        assert told in text
    assert "Si Jet vaut au plus 5" in read(RULES, "fr").text


def test_a_table_and_a_named_die_are_laid_out(read, db):
    for key in ("elements", "named_die"):
        services.publish(start_from(key, None, key), None)
    assert read("/rules/custom-elements/").rows[:2] == [
        ["For", "Feu", "Eau", "Plante"],
        ["Feu", "0.5", "0.5", "2"],
    ]
    assert ["Réussite", "3", "50%"] in read("/rules/custom-named_die/").rows


@pytest.mark.parametrize("file", sorted(FILES.rglob("*.toml")), ids=lambda file: file.stem)
def test_any_ruleset_can_be_put_in_words(file):
    given = documents.read(file.read_text(encoding="utf-8"))
    version = RulesetVersion(ruleset=Ruleset(), text=documents.write(given), ids=ids.completed({}, given))
    figures = reference.REFERENCE.under(version).figures()
    assert len(figures["actions"]) == len(given["actions"])
    assert all(topic.outcomes for topic in figures["actions"])


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_link_finds_its_anchor(read, db, language):
    ruleset = published("everything")
    paths = ["/rules/", f"/rules/custom-{ruleset.slug}/", f"/catalogue/custom-{ruleset.slug}/"]
    pages = {path: read(path, language) for path in paths}
    for path, page in pages.items():
        own = page.values("id")
        assert len(own) == len(set(own))
        assert set(page.values("popovertarget")) <= set(own)
        for target, anchor in (link.split("#") for link in page.values("href") if "#" in link):
            assert anchor in pages[target or path].values("id")


def test_an_unpublished_ruleset_shows_to_nobody(read, visit, staff, ninjas):
    start_from("d20", None, "Secret")
    for path in (
        "/rules/custom-secret/",
        "/rules/custom-secret/v0/",
        "/catalogue/custom-secret/",
        RULES + "v0/",
    ):
        assert visit(staff).get(path).status_code == 404
    assert not any("Secret" in read(path).text for path in ("/rules/", "/catalogue/"))
    assert "Plates" not in read("/catalogue/", q="plates").entries


@pytest.mark.parametrize(
    "path", ["/rules/custom/", "/rules/memtis/v1/", RULES + "v2/", RULES + f"v{10**30}/"]
)
def test_what_does_not_exist_is_not_found(visit, ninjas, path):
    assert visit().get(path).status_code == 404


def test_a_draft_is_not_shown_and_each_version_keeps_its_page(read, ninjas):
    first = ninjas.version
    republish(ninjas, lambda draft: draft["effects"]["brulure"].update(turns="7"))
    draft = documents.read(ninjas.draft.replace('"7"', '"9"'))
    services.store_draft(ninjas, draft, ninjas.draft_ids)
    assert "It lasts 7 turns" in read(RULES).text
    assert "Read the newest version" not in read(rules_address("custom", ninjas.version)).text
    path, anchor = effect_address("custom", "brulure", first).split("#")
    old = read(path)
    assert (path, old[anchor].text) == (RULES + "v1/", "Brûlure")
    assert "It lasts 2 turns" in old.text
    assert "Read the newest version" in old.text


def test_a_retired_ruleset_is_no_longer_listed_but_still_opens(read, ninjas):
    assert RULES in read("/rules/").values("href")
    Ruleset.objects.update(retired=True)
    assert RULES not in read("/rules/").values("href")
    assert "Brûlure" in read(RULES).text


def test_the_only_system_is_shown_at_once_with_the_common_rules_that_apply(read, ninjas):
    Forum.objects.update(systems=["custom"])
    page = read("/rules/")
    assert {one for one in page.values("id") if one[0] == "C"} == {
        f"C{number}" for number in (*range(2, 8), 9, 10)
    }
    assert "Brûlure" in page.text
    assert "Katana" in read("/catalogue/").entries


def test_staffs_words_stay_text(read, ninjas):
    markup = "<i>{0}</i>"

    def change(draft):
        for section in ("stats", "gauges", "effects", "gear", "actions", "defences", "tables"):
            for one in draft[section].values():
                one.update(label=markup, help=markup)

    republish(ninjas, change)
    for page in (read(RULES), read(CATALOGUE), read(CATALOGUE, q="{0}")):
        assert markup in page.text
        assert markup[3:6] not in [one.text for one in page.all("i")]


def test_the_catalogue_has_the_rulesets_columns_and_explains_effects(read, ninjas):
    page = read(CATALOGUE)
    assert page.entries["Katana"].text == "Katana Dégâts: 1d8 + 1"
    assert "Coût: 20 · Puissance: 3d6 · Nature: feu · Effet: Brûlure" in page.entries["Boule de feu"].text
    assert "It lasts 2 turns" in page["about-effect-brulure"].text
    CustomRow.objects.filter(name="Katana").update(retired=True)
    assert "Katana" not in read(CATALOGUE).entries


def test_a_search_finds_rows_and_rules(read, ninjas):
    for path in ("/catalogue/", CATALOGUE):
        page = read(path, q="brulure")
        assert "Boule de feu" in page.entries
        assert "Katana" not in page.entries
        assert RULES + "#effect-brulure" in page.values("href")


def test_a_long_list_is_shown_a_page_at_a_time_for_no_more_queries(read, ninjas):
    def queries():
        remembering._kept.clear()
        with CaptureQueriesContext(connection) as made:
            read(CATALOGUE)
        return len(made)

    few, of = queries(), ids_of(ninjas.version).list_id("technique")
    names = [f"Art {number:04}" for number in range(WHOLE + 5)]
    CustomRow.objects.bulk_create(CustomRow(ruleset=ninjas, of=of, key=name[4:], name=name) for name in names)
    assert queries() == few
    first = read(CATALOGUE, q="art")
    assert list(first.entries) == names[:A_GLIMPSE]
    assert f"{len(names)} results" in first.text
    assert f"{CATALOGUE}?q=art&list=action-technique#action-technique" in first.values("href")
    whole = read(CATALOGUE, q="art", list="action-technique")
    assert list(whole.entries) == names[:A_PAGE]
    assert "?q=art&list=action-technique&page=2#action-technique" in whole.values("href")
    for number in (str(WHOLE // A_PAGE + 1), "99"):
        assert list(read(CATALOGUE, q="art", list="action-technique", page=number).entries) == names[WHOLE:]
    assert names[0] in read(CATALOGUE, list="action-technique", page="x").entries


@pytest.mark.parametrize("key", TEMPLATES)
def test_a_templates_page_shows_no_key(read, db, key):
    services.publish(start_from(key, None, "Maison"), None)
    text = read("/rules/custom-maison/", "fr").text + read("/catalogue/custom-maison/", "fr").text
    assert not re.search(r"_|degats|<=|\*|cible\.[A-Z]\w+\.", text)
