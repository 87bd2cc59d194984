"""Files that a real spreadsheet saved. Their folder's README says how."""

from pathlib import Path

import pytest

from .files import bag, errors, held, load, sheet

pytestmark = pytest.mark.django_db


def saved(name):
    return (Path(__file__).parent / "libreoffice" / name).read_bytes()


@pytest.mark.parametrize("name", ["typed.xlsx", "typed.csv"])
def test_formulas_and_french_values_are_read(name):
    report = load(saved(name))
    assert [warning.place for warning in report.warnings] == ["Row 3, column J (Inscription)", "Row 6"]
    assert [
        (one.level, one.character.xp, one.hp, one.max_hp, one.max_mp, one.character.retired)
        for one in (sheet("Hélène"), sheet("Jérôme"))
    ] == [(3, 1200, 87, 121, 60, False), (4, 150, 133, 133, 0, True)]
    assert held("weapon", "Hélène") == [("Épée longue", 1, 2)]
    assert (bag("Hélène"), bag("Jérôme")) == ({"Potion": 3, "Éther": 1}, {})


@pytest.mark.parametrize("name", ["export.xlsx", "export.csv"])
def test_an_export_that_was_opened_and_saved_changes_nothing(name):
    load(saved("typed.xlsx"))
    load("Nom;Armure;Sac\n=Zéro;Rien du tout;Potion")
    report = load(saved(name))
    assert (len(report.unchanged), report.new, report.changed, report.warnings) == (3, [], [], [])


@pytest.mark.parametrize("name", ["mistakes.xlsx", "mistakes.csv"])
def test_a_date_and_a_failed_formula_are_named(name):
    date, formula = errors(saved(name)).splitlines()
    assert date.startswith("Row 2, column B (PV). This is a date")
    assert formula == "Row 2, column C (PM). This cell holds the error #DIV/0!."


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("typed.ods", "This is an OpenDocument file (.ods). Save it as XLSX or CSV."),
        ("dos.csv", "“H‚lŠne” has garbled accents, as in a file saved as “CSV (MS-DOS)”"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, said):
    assert said in errors(saved(name))
