import polib
import pytest

from tests.check_translations import compiled_is_stale, faults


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


def test_it_finds_a_compiled_catalogue_that_is_out_of_date(tmp_path):
    po, catalogue = tmp_path / "django.po", polib.POFile()
    catalogue.append(polib.POEntry(msgid="Hit", msgstr="Touche"))
    catalogue.save(str(po))
    catalogue.save_as_mofile(str(po.with_suffix(".mo")))
    assert not compiled_is_stale(po)
    catalogue[0].msgstr = "Coup"
    catalogue.save(str(po))
    assert compiled_is_stale(po)
