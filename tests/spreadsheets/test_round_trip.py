import csv
import io
from pathlib import Path

import openpyxl
import pytest
from django.utils import translation

from characters.models import Character
from characters.registry import SYSTEMS
from characters.services.samples import sample_sheets
from characters.spreadsheets.kinds import KINDS
from equipment.paliers.items import PaliersItem
from equipment.spreadsheets import exporting, importing, planning
from equipment.spreadsheets.headers import gist, headers_of

from .files import bag, errors, held, load, sheet

pytestmark = pytest.mark.django_db

AWKWARD = [
    "=1+1",
    "+2",
    "- Lui",
    "@tous",
    "'=déjà",
    'Dit "le, grand"; fils',
    "007",
    "3/4",
    "Aucun",
    "Ōkami 🐺 x2",
]
NAMED = [key for key, kind in KINDS.items() if kind.identity == ("name",)]
FORMATS = [("csv", "fr"), ("csv", "en"), ("xlsx", "fr"), ("xlsx", "en")]


@pytest.fixture
def awkward(gm):
    """The samples, with awkward names on sheets and on what they hold."""
    for system in SYSTEMS:
        sample_sheets(system, gm)
    for place, key in enumerate(NAMED):
        for row, name in zip(KINDS[key].in_order(), AWKWARD[place % 3 :], strict=False):
            shared = key.endswith(("items", "armours", "shields", "extras"))  # with the weapons' table
            type(row).objects.filter(pk=row.pk).update(name=f"{name} {key[-4:]}" if shared else name)


@pytest.mark.parametrize(("extension", "language"), FORMATS)
def test_export_then_import_changes_nothing(awkward, extension, language, monkeypatch):
    # Every cell is read and written, as it is when another cell of its row has been edited.
    monkeypatch.setattr(planning.Plan, "_as_exported", lambda *args: False)
    for key, kind in KINDS.items():
        with translation.override(language):
            content = exporting.file_of(kind, extension)
        report = load(content, key)
        assert (key, report.new, report.changed, report.warnings) == (key, [], [], [])
        assert len(report.unchanged) == kind.rows().count() > 0


@pytest.mark.parametrize("key", [key for key in KINDS if KINDS[key].for_gms])
def test_an_export_holds_the_whole_sheet(awkward, key):
    def profiles():
        return {one.name: SYSTEMS[one.system].profile_of(one) for one in KINDS[key].rows()}

    before, content = profiles(), exporting.file_of(KINDS[key], "csv")
    Character.objects.all().delete()
    load(content, key)
    assert profiles() == before


def test_an_exported_cell_is_never_a_formula(awkward):
    kind = KINDS["paliers-spells"]
    rows = list(csv.reader(io.StringIO(exporting.file_of(kind, "csv").decode("utf-8-sig"))))
    assert "'@tous" in [row[0] for row in rows]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    tab = openpyxl.load_workbook(io.BytesIO(exporting.file_of(KINDS["paliers-characters"], "xlsx"))).active
    assert [cell.data_type for cell in tab["A"] if cell.value == "=1+1"] == ["s"]


def test_an_item_named_like_an_enchanted_one_is_told_from_it():
    PaliersItem.objects.create(name="Dague +1", kind=PaliersItem.objects.get(key="dague").kind)
    load("Nom;Arme;Sac\nÉloïse;Dague (+1);Dague +1")
    load(exporting.file_of(KINDS["paliers-characters"], "csv").replace("Éloïse".encode(), b"Aude"))
    assert (held("weapon", "Aude"), bag("Aude")) == ([("Dague", 1, 1)], {"Dague +1": 1})


def test_a_sheet_that_a_catalogue_edit_has_broken_does_not_stop_its_own_export_coming_back():
    load("Nom;Arme;Bouclier;Armure\nÉloïse;Dague;Targe;Rien du tout")
    load("Nom;Mains\nDague;2", "paliers-gear")
    assert len(load("Nom;Arme;Armure\nÉloïse;Dague;").unchanged) == 1  # as version 0.1.0 exports it
    assert len(load(exporting.file_of(KINDS["paliers-characters"], "xlsx")).unchanged) == 1
    assert "more than two hands" in errors("Nom;Niveau\nÉloïse;2")
    assert sheet().level == 1


def test_no_header_could_mean_two_columns():
    for key, kind in KINDS.items():
        meanings = {}
        for column in kind.columns():
            for header in headers_of(column):
                assert (key, header, meanings.setdefault(gist(header), column.key)) == (
                    key,
                    header,
                    column.key,
                )


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("DEX", "Dés", False), ("MA", "Max", False), ("Niveaux", "Niveau", True), ("Sorts", "Sort", True)],
)
def test_a_header_loses_only_the_mark_of_a_plural(one, other, same):
    assert (gist(one) == gist(other)) == same


def test_a_character_who_wears_nothing_is_exported_so():
    load("Nom;Armure\nÉloïse;Rien du tout")
    load(exporting.file_of(KINDS["paliers-characters"], "csv").replace("Éloïse".encode(), b"Aude"))
    assert held("armour", "Aude") == []


def test_a_preview_writes_nothing():
    report = importing.run(KINDS["paliers-characters"], b"Nom\nAude")
    assert (len(report.new), report.applied, Character.objects.filter(name="Aude").exists()) == (
        1,
        False,
        False,
    )


def test_the_headers_are_those_of_the_manual():
    """They are a file format, but come from the models' labels: rewording one must not pass unseen."""
    manual = (Path(__file__).parents[2] / "docs" / "spreadsheets.md").read_text(encoding="utf-8")
    for key, kind in KINDS.items():
        headers = []
        for language in ("en", "fr"):
            with translation.override(language):
                headers.append(", ".join(" ".join(column.header.split()) for column in kind.columns()))
        assert f"| `{key}` | {headers[0]} | {headers[1]} |" in manual
