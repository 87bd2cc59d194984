"""The spreadsheets of a ruleset: its catalogue's lists, its characters and its monsters."""

import io

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from characters.models import Change, Character
from characters.registry import profile_of
from characters.spreadsheets.kinds import KINDS, every_kind
from equipment.custom import editing, services
from equipment.custom.rows import CustomRow, ids_of
from equipment.spreadsheets import exporting
from tests import rulesets
from tests.versions import republish

from .files import attempt, errors, load, workbook

TECHNIQUES, NINJAS = "custom-ninjas-technique", "custom-ninjas-characters"


@pytest.fixture
def ninjas(db):
    return rulesets.published()


@pytest.fixture
def everything(db):
    ruleset = rulesets.published("everything")
    figures = {"stats": {"might": 1.125, "blood": "Fée"}, "gauges": {"hp": -2, "mana_max": 30, "mana": 7}}
    held = {"gear": {"blade": "Sabre"}, "spells": ["Gaze", "Blaze"], "items": {"Tonic": 2}}
    rulesets.sheet(ruleset, "Aël", effects=["scar", "scar", "stone"], defence="block", **figures, **held)
    rulesets.sheet(ruleset, "=Loup", is_monster=True, gauges={"mana_max": 3}, **held)
    return ruleset


def cells(name):
    row = CustomRow.objects.get(name=name)
    return row.fields_in(ids_of(row.ruleset.version))


def profile(name):
    return profile_of(Character.objects.get(name=name))


def test_techniques_are_read_as_a_french_forum_writes_them(ninjas):
    file = (
        "Techniques du village;;;;\r\n\r\nTechnique;Coût;Puissance;Nature;Effet\r\n"
        "Éclair;15;3d6;Vent;Brûlure\r\nVague;1,5;=2d6+force;EAU;aucun\r\nPiège;-1;2D6;;brulure\r\n"
        'Météore;1\u202f200;"max(1d6; Agilité)";feu;—\r\n'
    )
    assert load(file.encode("utf-8-sig"), TECHNIQUES).warnings == []
    assert [cells(name) for name in ("Éclair", "Vague", "Piège", "Météore")] == [
        {"cout": "15", "puissance": "3d6", "nature": "vent", "effet": "brulure"},
        {"cout": "1,5", "puissance": "2d6+force", "nature": "eau"},
        {"cout": "-1", "puissance": "2D6", "effet": "brulure"},
        {"cout": "1200", "puissance": "max(1d6; Agilité)"},
    ]


def test_a_workbook_gives_numbers_percentages_and_the_formulas_that_it_could_not_work_out(ninjas):
    def as_percentage(tab):
        tab["B3"].number_format = "0%"

    rows = (["Nom", "cout", "puissance"], ["Vague", 1.5, "=2d6+force"], ["Drain", 0.1, -1])
    load(workbook(*rows, edit=as_percentage), TECHNIQUES)
    assert cells("Vague") == {"cout": "1.5", "puissance": "2d6+force"}
    assert cells("Drain") == {"cout": "10%", "puissance": "-1"}


def test_a_number_that_may_be_in_thousands_is_refused_and_never_exported(ninjas):
    assert "ambiguous" in errors("Nom;Coût\nVague;1,200", TECHNIQUES)
    ninjas.rows.filter(of="technique").update(cells={"cout": "1.125"})
    exported = exporting.file_of(every_kind()[TECHNIQUES], "csv")
    load(exported.replace(b"feu,,,no", b"eau,,,no"), TECHNIQUES)
    assert cells("Boule de feu") == {"cout": "1.125", "nature": "eau"}


def test_each_mistake_has_its_row_and_its_column(ninjas):
    file = "Nom;Coût;Puissance;Nature;Effet\nA;1;forse;feu;\nB;1;forse;feu;\n"
    file += "C;1;1;terre;gel\nKatana;1;1;;\nD;1;3/4/2025;;"
    assert [line[:62] for line in errors(file, TECHNIQUES).splitlines()] == [
        "Row 2, column C (Puissance). “forse” does not exist. Did you m",
        "Row 3, column C (Puissance). “forse” does not exist. Did you m",
        "Row 4, column D (Nature). “terre” is not known here. Choose am",
        "Row 4, column E (Effet). “gel” is not known here. Choose among",
        "Row 5, column A (Nom). “Katana” is already in the catalogue (A",
        "Row 6, column C (Puissance). This is a date: spreadsheets make",
    ]


def test_the_row_that_puts_another_formula_at_fault_is_named(ninjas):
    found = errors("Nom;Coût;Puissance\nA;force;1d6\nB;1d6;2d6\nC;niveau;3d6", TECHNIQUES)
    assert found.startswith(
        "Row 3, column B (Coût). With this, another formula would be wrong. Technique › cost"
    )
    assert "\n" not in found


def test_a_file_stops_at_the_catalogue_s_limit(ninjas, monkeypatch):
    monkeypatch.setattr(editing, "MAX_ROWS", 3)
    assert errors("Nom\nA\nB\nC", TECHNIQUES).startswith("Row 3, column A (Nom). A ruleset has at most")
    assert "60 characters" in errors(f"Nom\n{'a' * 61}", TECHNIQUES)


def test_no_query_reads_the_catalogue_again_for_each_line(ninjas):
    def whole_reads(numbers):
        with CaptureQueriesContext(connection) as made:
            load("Nom;Puissance\n" + "".join(f"Jutsu {n};{n}d6\n" for n in numbers), TECHNIQUES)
        reads = (one["sql"] for one in made if one["sql"].startswith("SELECT"))
        return sum('"id" = ' not in sql and '"key" = ' not in sql for sql in reads)

    assert whole_reads(range(2)) == whole_reads(range(2, 20))


@pytest.mark.parametrize(("language", "extension"), [("fr", "csv"), ("fr", "xlsx"), ("en", "csv")])
def test_a_round_trip_changes_nothing_and_fills_another_ruleset_alike(everything, language, extension):
    bare = rulesets.document("everything") | {"name": "Twin", "catalogue": {}}
    services.start(bare, None)
    kinds, stored = every_kind(), list(everything.rows.order_by("pk").values())
    for end in ("blade", "mail", "spell", "potion", "characters", "monsters"):
        ours, twin = f"custom-everything-{end}", f"custom-twin-{end}"
        with translation.override(language):
            file = exporting.file_of(kinds[ours], extension)
        report = load(file, ours)
        assert (report.new, report.changed, report.warnings) == ([], [], [])
        load(file, twin)
        assert exporting.table_of(kinds[twin]) == exporting.table_of(kinds[ours])
    assert list(everything.rows.order_by("pk").values()) == stored
    assert not Change.objects.filter(character__ruleset=everything).exists()


def test_labels_that_clash_or_look_like_formulas_survive_a_round_trip(ninjas):
    def relabel(document):
        technique = document["actions"]["technique"]
        technique["label"] = "Sorts / [rituels]?"
        for field, label in zip(technique["fields"].values(), ("Nom", "=1+1", "❤", "noms"), strict=True):
            field["label"] = label
        for stat, label in zip(document["stats"].values(), ("XP", "PV", "Joueuse", "Sac"), strict=True):
            stat["label"] = label

    republish(ninjas, relabel)
    load("Name;puissance\nPiège;-force", TECHNIQUES)
    rulesets.sheet(ninjas, "Kaito", stats={"force": 8})
    for key in (TECHNIQUES, NINJAS):
        for extension in ("csv", "xlsx"):
            report = load(exporting.file_of(every_kind()[key], extension), key)
            assert (report.new, report.changed, report.warnings) == ([], [], [])
    kind = every_kind()[TECHNIQUES]
    assert (
        "Name,Nom (cout),'=1+1,❤ (nature),Noms (effet)" in exporting.file_of(kind, "csv", blank=True).decode()
    )
    assert ",'-force," in exporting.file_of(kind, "csv").decode()
    tab = openpyxl.load_workbook(io.BytesIO(exporting.file_of(kind, "xlsx"))).active
    assert [(tab[cell].value, tab[cell].data_type) for cell in ("C1", "C3")] == [
        ("=1+1", "s"),
        ("-force", "s"),
    ]


def test_characters_are_read_by_label_or_by_key(ninjas):
    file = (
        "Personnage;Niveau;PV;Chakra;Force;agilite;Élément;Esquive;Arme;Techniques;Sac;Consigne\n"
        "Kaito;2;45/60;80;7;1,5;Eau;24;katana;boule de feu;Katana x2;esquiver\nMei;;;;;;;;Mains nues;;;"
    )
    assert load(file, NINJAS).warnings == []
    kaito = profile("Kaito")
    assert (kaito.start.gauges, kaito.maxima) == ({"pv": 45, "chakra": 80}, {"pv": 60, "chakra": 80})
    assert (kaito.stats, kaito.stance) == ({"force": 7, "agilite": (3, 2), "element": "eau"}, "esquiver")
    assert (len(kaito.gear), len(kaito.spells), profile("Mei").gear) == (1, 1, {})
    load("Nom;Chakra\nKyûbi;30", "custom-ninjas-monsters")
    assert profile("Kyûbi").maxima["chakra"] == 30


@pytest.mark.parametrize(
    ("column", "cell", "error"),
    [
        ("Force", "21", "above the maximum, 20"),
        ("Niveau", "0", "below the minimum, 1"),
        ("PV", "51", "above the maximum, 50"),
        ("PV", "40/70", "a maximum of 50, not 70"),
        ("Chakra max", "-5", "below the minimum"),
        ("Arme", "Boule de feu", "is not known here"),
    ],
)
def test_a_wrong_figure_is_refused_in_its_column(ninjas, column, cell, error):
    found = errors(f"Nom;{column}\nKaito;{cell}", NINJAS)
    assert (found.startswith(f"Row 2, column B ({column})."), error in found) == (True, True)


def test_an_import_keeps_the_values_of_what_was_removed(ninjas):
    republish(ninjas, lambda document: document["stats"].update(chance={}))
    load("Nom;Chance\nKaito;9", NINJAS)
    republish(ninjas, lambda document: document["stats"].pop("chance"))
    assert "not known" in str(load("Nom;Chance;Force\nKaito;1;2", NINJAS).warnings[0])
    republish(ninjas, lambda document: document["stats"].update(chance={}))
    assert (profile("Kaito").stats["chance"], profile("Kaito").stats["force"]) == (9, 2)


def test_a_full_gauge_follows_a_new_level_in_an_edited_export(ninjas):
    load("Nom\nKaito", NINJAS)
    load("Nom;Niveau;PV\nKaito;2;50", NINJAS)
    assert profile("Kaito").start.gauges["pv"] == 60


def test_a_preview_stores_nothing(ninjas):
    assert len(attempt("Nom\nÉclair", TECHNIQUES, apply=False).new) == 1
    assert ninjas.rows.count() == 2


def test_gms_import_sheets_and_staff_the_catalogue_too(visit, gm, staff, ninjas):
    def offered(member):
        kinds = visit(member).get("/spreadsheets/").context["kinds"]
        return [kind.key.removeprefix("custom-ninjas-") for kind in kinds if kind.key not in KINDS]

    assert (offered(gm), offered(staff)) == (
        ["characters", "monsters"],
        ["characters", "monsters", "arme", "technique"],
    )
    assert visit(gm).get(f"/spreadsheets/{TECHNIQUES}/").status_code == 403
    assert "From 0 to 20." in visit(gm).get(f"/spreadsheets/{NINJAS}/").text


def test_the_commands_know_a_ruleset_s_kinds(ninjas, tmp_path, monkeypatch):
    monkeypatch.setattr("characters.spreadsheets.command.call_command", lambda *args, **options: None)
    (file := tmp_path / "in.csv").write_text("Nom;Puissance\nÉclair;2d6", encoding="utf-8")
    call_command("import", TECHNIQUES, file, stdout=io.StringIO())
    call_command("export", TECHNIQUES, output=file)
    assert "Éclair;10;2d6;feu" in file.read_text(encoding="utf-8")
    with pytest.raises(CommandError, match=TECHNIQUES):
        call_command("export", "custom-ninjas-jutsu")


def test_a_column_of_the_forum_called_secret_keeps_its_header(db):
    document = rulesets.document()
    document["gear"]["arme"]["fields"]["secret"] = {"label": "Secret", "default": 0}
    services.publish(services.start(document, None), None)
    load("Nom;Secret\nKatana;3", "custom-ninjas-arme")
    load("Nom;Secret (secret)\nKatana;oui", "custom-ninjas-arme")
    row = CustomRow.objects.get(name="Katana")
    assert (row.cells["secret"], row.secret) == ("3", True)
