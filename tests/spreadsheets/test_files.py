import io
import zipfile
from datetime import datetime

import pytest

from characters.models import Character
from equipment.paliers.spells import PaliersSpell

from .files import attempt, errors, held, load, sheet, workbook

pytestmark = pytest.mark.django_db

PLAIN = "Nom;Niveau;PV;PM;Arme;Armure\nÉloïse;3;87/121;60;Épée longue +2;Armure légère\n"
HEADER = ["Nom", "Niveau", "PV", "PM", "Arme", "Armure"]
ROW = ["Éloïse", 3, "87/121", 60, "Épée longue +2", "Armure légère"]


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)
    return content.getvalue()


def patched(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    assert old in members["xl/worksheets/sheet1.xml"]
    return archive({name: text.replace(old, new) for name, text in members.items()})


FORMS = {
    "semicolons": PLAIN,
    "commas": PLAIN.replace(";", ","),
    "tabs": PLAIN.replace(";", "\t"),
    "sep line": "sep=;\r\n" + PLAIN,
    "windows-1252": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": PLAIN.replace(";", "\t").encode("utf-16"),
    "bom": PLAIN.encode("utf-8-sig"),
    "title": "Les héros, saison 2\nNom;du forum\n\n" + PLAIN,
    "blank rows and columns": ";;;;;;\n;" + PLAIN.replace("\n", "\n\n;;;\n;"),
    "repeated header": PLAIN + PLAIN.splitlines()[0],
    "spaces": PLAIN.replace(";", " ; "),
    "english": PLAIN.replace("Nom;Niveau;PV;PM;Arme;Armure", "name;LEVEL;Hit points;mp;Weapon;Armor"),
    "synonyms": PLAIN.replace("Nom;Niveau;PV;PM;Arme", "NOM DU PERSONNAGE;Niv.;Points de vie;Mana;Armes"),
    "no accents": PLAIN.replace("Épée longue +2", "EPEE  LONGUE+2").replace("légère", "legere"),
    "decimal comma": PLAIN.replace(";3;", ";3,00;"),
    "xlsx": workbook(HEADER, ROW),
    "xlsx floats": patched(workbook(HEADER, ROW), b"<v>3</v>", b"<v>3.0000000000000004</v>"),
    "xlsx merged title": workbook(["Les héros"], [], HEADER, ROW, edit=lambda tab: tab.merge_cells("A1:F1")),
    "xlsx formula": patched(workbook(HEADER, ROW), b"<v>3</v>", b"<f>1+2</f><v>3</v>"),
    "xlsx wrong dimension": patched(workbook(HEADER, ROW), b'ref="A1:F2"', b'ref="A1"'),
    "xlsx huge merge": patched(
        workbook(HEADER, ROW),
        b"</sheetData>",
        b'</sheetData><mergeCells><mergeCell ref="G1:XFD1048576"/></mergeCells>',
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_gives_the_same_sheet(form):
    report = load(FORMS[form])
    figures = sheet()
    assert (len(report.outcomes), report.warnings) == (1, [])
    assert (figures.level, figures.hp, figures.max_hp, figures.mp, figures.max_mp) == (3, 87, 121, 60, 60)
    assert (held("weapon"), held("armour")) == ([("Épée longue", 1, 2)], [("Armure légère", 1, None)])


@pytest.mark.parametrize(
    "text", ["1 200", "1\u202f200", "1\u00a0200,00", "1\u2009200", "1,200.0", "+1200", "1,20E+03", "1'200"]
)
def test_a_number_may_have_its_thousands_apart(text):
    load(f"Nom;PV\nÉloïse;{text}")
    assert sheet().max_hp == 1200


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1.200", "is ambiguous: “.” may separate thousands or decimals. Write 1200 or 1.2."),
        ("1,234", "Write 1234 or 1,2340."),
        ("12,5", "is not a whole number"),
        ("1 2", "is not a number"),
        ("9" * 5000, "is not a number"),
        ("9" * 25, "less than or equal to 9999999"),
        ("03-avr", "This is a date"),
        ("03/04/2024", "This is a date"),
        ("130/121", "above the maximum, 121"),
    ],
    ids=lambda text: text[:20],
)
def test_a_doubtful_number_is_refused_with_its_cause(text, said):
    message = errors(f"Nom;PV\nÉloïse;{text}")
    assert "Row 2, column B (PV). " in message
    assert said in message


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    text = 'sep=;\nTitre\n\nNom;Sac;Niveau\nAude;"Potion\nÉther";1\n\nBasile;;x\n'
    assert errors(text) == "Row 6, column C (Niveau). “x” is not a number."


def test_a_cell_merged_down_counts_for_each_of_its_rows():
    rows = ["Nom", "Niveau"], ["Aude", 7], ["Basile"], ["Côme"]
    load(workbook(*rows, edit=lambda tab: tab.merge_cells("B2:B3")))
    assert [sheet(name).level for name in ("Aude", "Basile", "Côme")] == [7, 7, 1]


def test_a_header_may_have_two_storeys():
    def merge(tab):
        tab.merge_cells("A1:A2")
        tab.merge_cells("B1:C1")

    load(workbook(["Nom", "Jauges"], [None, "PV", "PM"], ["Éloïse", 80, 9], edit=merge))
    assert (sheet().hp, sheet().mp) == (80, 9)


@pytest.mark.parametrize(
    ("value", "said"),
    [("=1+2", "without its result"), (datetime(2024, 4, 3), "This is a date"), ("#REF!", "the error #REF!")],
)
def test_a_cell_without_a_usable_value_matters_only_in_a_column_that_is_read(value, said):
    assert said in errors(workbook(["Nom", "PV"], ["Éloïse", value]))
    load(workbook(["Nom", "Inscription"], ["Éloïse", value]))


def test_a_percentage_is_read_as_it_shows():
    def percent(tab):
        tab["C2"].number_format = "0%"

    load(workbook(["Nom", "Coût", "Réanimation"], ["Aube", 5, 0.29], edit=percent), "paliers-spells")
    assert PaliersSpell.objects.get(name="Aube").revive == 29


def two_tabs(first, second):
    def add(tab):
        other = tab.parent.create_sheet(second)
        other.append(["Nom"])
        other.append(["Basile"])

    return workbook(["Nom"], ["Aude"], edit=add, title=first)


def test_the_tab_named_after_the_kind_is_read_and_the_others_are_named():
    report = load(two_tabs("Monstres", "PERSONNAGES"))
    assert [one.name for one in report.new] == ["Basile"]
    assert str(report.warnings[0]) == "Only the tab “PERSONNAGES” is read, not: Monstres."


def test_two_likely_tabs_need_a_choice():
    content = two_tabs("Nord", "Sud")
    assert "Choose the tab to read. These could hold the table: Nord, Sud." in errors(content)
    assert [one.name for one in load(content, tab="sud").new] == ["Basile"]


REFUSED = {
    "(.xls)": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100),
    "(.ods)": archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": ""}),
    "not an XLSX workbook": archive({"word/document.xml": ""}),
    "damaged or incomplete": workbook(HEADER, ROW)[:900],
    "neither CSV nor XLSX": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "a PDF": b"%PDF-1.7",
    "This file is empty": b"\n;;\n",
    "nothing below the header": "Nom;PV\n",
    "with at least: Name": "Aude;3\nBasile;4",
    "Row 2. A quotation mark": 'Nom;PV\n"Aude;3\nBasile;4\n',
    "Row 2. This row has more cells than the header": "Nom,Sac\nAude,Potion,Éther",
    "Some letters were lost": "Nom\n\ufffdlo\ufffdse",
    "more than 256 columns": "Nom\nAude" + ";" * 300 + "x",
    "over 10 MB": b"Nom\n" + b"a" * 10 * 1024 * 1024,
    "once unpacked": archive({"xl/workbook.xml": " " * 11 * 1024 * 1024}),
    "or once unpacked": archive({"xl/worksheets/sheet1.xml": " " * 31 * 1024 * 1024}),
    "more than 10,000 rows": "Nom\n" + "Aude\n" * 10_001,
    "10,000 rows. Split": patched(
        workbook(["Nom"], ["A"]), b"</sheetData>", b"<row><c><v>1</v></c></row>" * 10_100 + b"</sheetData>"
    ),
}


@pytest.mark.parametrize("said", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(said):
    assert said in errors(REFUSED[said])


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman"])
@pytest.mark.parametrize(
    "name", ["Zoé", "Léa", "Irène", "Benoît", "François", "Côme", "Éloi", "Maïa", "Noël"]
)
def test_an_older_code_page_is_refused_rather_than_garbled(encoding, name):
    assert "Save it as “CSV UTF-8”" in errors(f"Nom\n{name}".encode(encoding))


@pytest.mark.parametrize(
    ("name", "encoding"), [("Šárka “Cœur” l’Œil… – Žofie", "cp1252"), ("‡Dark‡ ƒée", "utf-8")]
)
def test_rare_letters_are_not_taken_for_garbled_ones(name, encoding):
    assert [one.name for one in load(f"Nom\n{name}".encode(encoding)).new] == [name]


@pytest.mark.parametrize("error", ["#REF!", "#NOM ?", "#N/A", "Err:502"])
def test_a_failed_formula_in_a_csv_file_is_no_name(error):
    assert f"holds the error {error}" in errors(f"Nom\n{error}")


def test_ten_thousand_rows_are_read_and_their_errors_are_cut_short(monkeypatch):
    monkeypatch.setattr("equipment.spreadsheets.planning.MAX_ERRORS", 100)
    report = attempt("Titre\nNom\n" + "Aude\n" * 10_000)
    assert str(report.errors[0]) == "Row 4, column A (Nom). Row 3 has the same name. Keep only one of them."
    assert len(report.errors) == 101
    assert not Character.objects.filter(name="Aude").exists()


def test_columns_that_are_not_read_are_reported():
    report = load("Nom;Niveua;Race;\nÉloïse;3;Elfe;à revoir")
    assert [str(warning) for warning in report.warnings] == [
        "Row 1, column B (Niveua). This column is not known, and is not imported. Did you mean “Level”?",
        "Row 1, column C (Race). This column is not known, and is not imported.",
        "Row 2, column D. This column has no header, and is not imported. It starts with “à revoir”.",
    ]


def test_two_columns_cannot_mean_the_same():
    assert "Row 1, column C (HP). Column B already holds “HP”" in errors("Nom;PV;HP\nAude;1;2")


def test_a_workbook_may_hold_xml_comments():
    with zipfile.ZipFile(io.BytesIO(workbook(HEADER, ROW))) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    assert b"<sheets>" in members["xl/workbook.xml"]
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace(b"<sheets>", b"<sheets><!-- note -->")
    load(archive(members))
    assert Character.objects.filter(name="Éloïse").exists()
