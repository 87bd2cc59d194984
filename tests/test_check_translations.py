import polib
import pytest

from tests.check_translations import compiled_is_stale, faults, slips


def plural(one, many):
    return {"msgid": "One die", "msgid_plural": "{n} dice", "msgstr_plural": {0: one, 1: many}}


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ({"msgid": "{name} hits, 5%% of %(hp)s", "msgstr": "%(hp)s, 5 %%, {name}"}, None),
        (plural("Un dé", "{n} dés"), None),
        (plural("{n} dé", "{n} dés"), None),
        ({"msgid": "Hit"}, "No French"),
        ({"msgid": "Hit", "msgstr": "Raté", "flags": ["fuzzy"]}, "No French"),
        (plural("Un dé", ""), "No French"),
        ({"msgid": "{name} hits", "msgstr": "{nom} touche"}, "other placeholders"),
        ({"msgid": "%(name)s hits", "msgstr": "Touché"}, "other placeholders"),
        (plural("Un dé", "Des dés"), "other placeholders"),
        (plural("{x} dé", "{n} dés"), "other placeholders"),
    ],
)
def test_it_finds_missing_french_and_wrong_placeholders(entry, fault):
    assert [fault in found for found in faults([polib.POEntry(**entry)])] == ([True] if fault else [])


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("La fiche «\xa0{name}\xa0» n’a que 5\xa0% de ses PV\xa0: continuer\u202f?", None),
        ('Tour %(round)s\xa0: <a href="https://a.fr/?b">écrivez</a> meilleur(4d6; 3)…', None),
        ("L'attaque", "’"),
        ("Continuer ?", "no-break"),
        ("Cible: {name}", "no-break"),
        ("«Soin\xa0»", "no-break"),
        ("{share} %", "before %"),
        ("La fiche de %(name)s", "elision"),
        ("Blessé(e)", "gender"),
        ("Au prochain round", "tour"),
    ],
)
def test_it_finds_slips_of_typography_and_of_terms(text, advice):
    found = slips([polib.POEntry(msgid="Text", msgstr=text)])
    assert [advice in one.removeprefix(f"In {text!r}") for one in found] == ([True] if advice else [])


def test_it_finds_a_compiled_catalogue_that_is_out_of_date(tmp_path):
    po, catalogue = tmp_path / "django.po", polib.POFile()
    catalogue.append(polib.POEntry(msgid="Hit", msgstr="Touche"))
    catalogue.save(str(po))
    catalogue.save_as_mofile(str(po.with_suffix(".mo")))
    assert not compiled_is_stale(po)
    catalogue[0].msgstr = "Coup"
    catalogue.save(str(po))
    assert compiled_is_stale(po)
