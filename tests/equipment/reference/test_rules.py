import re

import pytest

from equipment.kiukuni.items import KiukuniItem
from equipment.memtis.items import MemtisItem
from equipment.memtis.states import MemtisState
from equipment.paliers.labels import EFFECT_HELP
from equipment.paliers.tables import PaliersEnchantment, PaliersKind, PaliersTier
from equipment.reference.addresses import effect_address, rule_address
from rpgcombat.community.models import Forum
from rpgcombat.rules import codec
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.registry import system_named
from tests.equipment.reference.pages import RULES, SYSTEMS

NUMBERING = [
    ("/rules/", "C", 10),
    ("/rules/paliers/", "P", 29),
    ("/rules/memtis/", "M", 16),
    ("/rules/kiukuni/", "K", 17),
]
OTHER_OPTIONS = [
    ("paliers", "retarget", False, "The action is lost."),
    ("paliers", "critical_after_armour", True, "it comes after armour"),
    ("paliers", "armour_stops_spells", False, "It stops weapons, but not spells."),
    ("paliers", "weapon_enchantment", "per_die_plus_one", "adds 12: X for each die, and X once more"),
    ("paliers", "concentration_percent", 37, "that share is 37%"),
    ("paliers", "guarding", True, "you may guard an ally"),
    ("paliers", "changing_weapon", True, "you may change weapon"),
    ("memtis", "parry_percent", 37, "On this forum, a parry stops 37%"),
    ("kiukuni", "retarget", False, "The action is lost."),
    ("kiukuni", "critical_rate", 37, "critical successes start at 37%"),
    ("kiukuni", "fumble_rate", 37, "critical failures at 37%"),
    ("kiukuni", "lethal_criticals", False, "On this forum, it doubles the damage"),
]


@pytest.mark.parametrize(("path", "letter", "last"), NUMBERING)
def test_every_rule_has_its_anchor_and_its_line_in_the_contents(read, path, letter, last):
    numbers = [f"{letter}{number}" for number in range(1, last + 1)]
    assert {rule_address(number) for number in numbers} == {f"{path}#{number}" for number in numbers}
    page = read(path)
    assert [anchor for anchor in page.values("id") if re.fullmatch(r"[A-Z]\d+", anchor)] == numbers
    assert len(set(page.values("id"))) == len(page.values("id"))
    (contents,) = (nav for nav in page.all("nav") if nav.attrs["class"] == "contents")
    assert {f"#{number}" for number in numbers} <= set(contents.values("href"))


@pytest.mark.parametrize("path", RULES)
def test_both_languages_have_the_same_anchors_tables_rulings_and_links(read, path):
    english, french = read(path), read(path, "fr")
    assert english.text != french.text
    assert english.values("id") == french.values("id")
    assert english.values("class") == french.values("class")
    assert [node.tag for node in english.all("p", "li", "dt", "details", "tr", "td")] == [
        node.tag for node in french.all("p", "li", "dt", "details", "tr", "td")
    ]
    for attribute in ("href", "popovertarget"):
        assert sorted(english.values(attribute)) == sorted(french.values(attribute))


def outline(page):
    """Each heading, paragraph and item of the rules, with what a translation must keep of it."""
    (prose,) = (node for node in page if "prose" in node.attrs.get("class", "").split())
    return [
        {
            "element": (node.tag, node.attrs.get("id"), node.attrs.get("class")),
            "links": sorted(node.values("href") + node.values("popovertarget")),
            "figures": set(re.findall(r"\d+", node.text)),
        }
        for node in prose.all("h2", "h3", "p", "li", "dt", "dd", "summary")
    ]


@pytest.mark.parametrize("path", RULES)
def test_each_paragraph_has_the_same_links_effects_and_figures_in_both_languages(read, path):
    assert outline(read(path)) == outline(read(path, "fr"))


@pytest.mark.parametrize("path", RULES)
def test_the_french_has_french_typography(read, path):
    for paragraph in read(path, "fr").all("p", "li", "dd", "h2", "h3"):
        assert not re.search(r"""['"]|(?<![\u00a0\u202f])[:;!?%»]|«(?!\u00a0)""", paragraph.source)


def test_every_effect_and_state_is_explained_at_its_address(read):
    page = read("/rules/paliers/")
    for key in EFFECTS:
        assert effect_address("paliers", key) == f"/rules/paliers/#effect-{key}"
        assert str(EFFECT_HELP[key]) in page[f"effect-{key}"].text
    state = MemtisState.objects.create(name="Gel noir", rounds=7, dodge=-3)
    path, anchor = effect_address("memtis", state.key).split("#")
    assert read(path)[anchor].text == "Gel noir Dodge −3 · for 7 rounds"
    assert effect_address("kiukuni", "restrained") == "/rules/kiukuni/"


def test_no_option_escapes_these_tests():
    options = {key: codec.dump_state(codec.new_state(system_named(key), {}))["options"] for key in SYSTEMS}
    assert {row[:2] for row in OTHER_OPTIONS} == {(key, name) for key in SYSTEMS for name in options[key]}


@pytest.mark.parametrize(("system", "option", "value", "words"), OTHER_OPTIONS)
def test_the_forums_options_are_told_in_words(read, system, option, value, words):
    path = f"/rules/{system}/"
    french = read(path, "fr").text
    assert words not in read(path).text
    Forum(rule_options={system: {option: value}}).save()
    english = read(path).text
    assert words in english
    assert option not in english
    assert read(path, "fr").text != french


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_paliers_tables_follow_the_catalogue(read, language):
    PaliersTier.objects.filter(kind__key="heavy", number=3).update(dice="7d7", to_hit=-9)
    PaliersTier.objects.filter(kind__key="light", number=2).update(concentration=4)
    PaliersTier.objects.filter(kind__key="one_handed", number=1).update(dice="1d17")
    PaliersKind.objects.filter(key="two_handed").update(strikes_again_on=11, name="Pesantes")
    PaliersKind.objects.filter(key="pavise").update(projectile_dice="1d20", projectile_number=13)
    PaliersEnchantment.objects.filter(bonus=7).update(rarity="unique", cap=0)
    page = read("/rules/paliers/", language)
    assert [row[3] for row in page["table-heavy"].rows] == ["3", "7d7", "−9", "−2"]
    assert page["table-light"].rows[2][1:4] == ["0", "+4", "0"]
    assert "(1d17 " in page.text  # bare hands
    assert re.search(r"Pesantes ?: 11\+", page.text)
    assert re.search(r"13\+.*1d20", page["table-pavise"].text)
    assert page["table-rarities"].rows[-1] == ["+7", "unique", "0"]


def test_the_memtis_and_kiukuni_tables_follow_the_catalogue(read):
    MemtisItem.objects.filter(key="lance").update(dice="7d7", precision=3, reach=9)
    MemtisItem.objects.filter(key="armure-de-cuir").update(armour=17)
    KiukuniItem.objects.filter(key__in=["arc", "gambison"]).update(weight="7.5", blunt=17)
    memtis, kiukuni = read("/rules/memtis/"), read("/rules/kiukuni/", "fr")
    assert ["Lance", "7d7", "+3", "9", "Armes d’hast"] in memtis["table-weapons"].rows
    assert ["Armure de cuir", "17"] in memtis["table-armours"].rows
    assert ["Arc", "Tir (2d4+1 perçant)", "7,5 kg", "8 PE", "1"] in kiukuni["table-weapons"].rows
    assert ["Gambison", "3", "1", "17", "0", "0", "7,5 kg"] in kiukuni["table-armours"].rows


@pytest.mark.parametrize("kind", ["slow_ranged", "staff"])
def test_a_doubtful_table_says_so_until_staff_change_it(read, kind):
    assert "probably a slip" in read("/rules/paliers/")[f"table-{kind}"].text
    PaliersTier.objects.filter(kind__key=kind, number=4).update(dice="4d10")
    assert "probably a slip" not in read("/rules/paliers/")[f"table-{kind}"].text
