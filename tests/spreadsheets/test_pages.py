import io
from itertools import count

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character
from characters.spreadsheets.kinds import KINDS

from .files import load, sheet
from .test_files import two_tabs

PAGE = "/spreadsheets/paliers-characters/"


def send(browser, content, page=PAGE):
    content = content.encode() if isinstance(content, str) else content
    return browser.post(page, {"file": SimpleUploadedFile("fiches.csv", content)}, follow=True)


def confirm(browser, preview):
    address = preview.wsgi_request.get_full_path()
    return browser.post(address, {"fingerprint": preview.context["report"].fingerprint}, follow=True)


@pytest.mark.parametrize("end", ["", "export.csv", "template.xlsx"])
def test_staff_use_every_kind_and_gms_only_sheets(visit, staff, gm, player, end):
    def statuses(key):
        return [visit(who).get(f"/spreadsheets/{key}/{end}").status_code for who in (staff, gm, player, None)]

    assert statuses("memtis-monsters") == [200, 200, 403, 302]
    assert statuses("memtis-spells") == [200, 403, 403, 302]
    assert statuses("nothing") == [404, 404, 403, 302]


def test_the_index_offers_what_one_may_use(visit, staff, gm, player):
    assert len(visit(staff).get("/spreadsheets/").context["kinds"]) == len(KINDS)
    assert len(visit(gm).get("/spreadsheets/").context["kinds"]) == sum(
        kind.for_gms for kind in KINDS.values()
    )
    assert [visit(who).get("/spreadsheets/").status_code for who in (player, None)] == [403, 302]


def test_every_kind_has_its_page_and_a_list_to_go_to(visit, staff):
    browser = visit(staff, "fr")
    for key, kind in KINDS.items():
        assert "obligatoire" in browser.get(f"/spreadsheets/{key}/").text
        assert kind.list_url().startswith("/")


def test_only_those_who_may_can_send_or_confirm(visit, gm, other_gm, player):
    assert send(visit(gm), "Nom\nA", "/spreadsheets/paliers-schools/").status_code == 403
    assert send(visit(player), "Nom\nAude").status_code == 403
    preview = send(visit(gm), "Nom\nAude")
    assert "preview has expired" in confirm(visit(other_gm), preview).text
    assert confirm(visit(player), preview).status_code == 403
    assert confirm(visit(), preview).wsgi_request.path == "/sign-in/"
    assert not Character.objects.filter(name="Aude").exists()


def test_a_preview_is_confirmed_once(visit, gm, django_capture_on_commit_callbacks):
    load("Nom;Niveau\nAude;2\nBasile;2")
    browser = visit(gm)
    preview = send(browser, "Nom;Niveau;Joueur\nAude;3;\nBasile;2;\n<b>Côme;1;Zoé")
    assert "New: 1. Changed: 1. Unchanged: 1." in preview.text
    assert "<del>2</del> → <ins>3</ins>" in preview.text
    assert "&lt;b&gt;Côme" in preview.text
    assert sheet("Aude").level == 2
    with django_capture_on_commit_callbacks(execute=True):
        done = confirm(browser, preview)
    assert "The import is done." in done.text
    assert "“Zoé” has no account yet" in done.text
    assert sheet("Aude").level == 3
    assert "already been imported" in confirm(browser, preview).text


def test_a_confirmation_is_refused_if_it_would_not_do_what_was_previewed(visit, gm):
    load("Nom;Niveau\nAude;2")
    browser = visit(gm)
    preview = send(browser, "Nom;Niveau\nAude;3")
    load("Nom;Niveau\nAude;5")
    refusal = confirm(browser, preview)
    assert (refusal.status_code, sheet("Aude").level) == (409, 5)
    assert "<del>5</del> → <ins>3</ins>" in refusal.text
    confirm(browser, refusal)
    assert sheet("Aude").level == 3


def test_a_confirmation_that_finds_its_work_done_is_no_failure(visit, gm):
    browser = visit(gm)
    preview = send(browser, "Nom\nAude")
    load("Nom\nAude")
    answer = confirm(browser, preview)
    assert (answer.status_code, "already matches this file" in answer.text) == (200, True)


def test_errors_are_shown_in_french_with_nothing_to_confirm(visit, gm):
    text = send(visit(gm, "fr"), "Nom;Arme\nAude;Dagu").text
    assert "Ligne 2, colonne B (Arme)" in text
    assert "Vouliez-vous dire" in text
    assert "fingerprint" not in text


def test_a_tab_is_chosen_on_the_page(visit, gm):
    browser = visit(gm)
    question = send(browser, two_tabs("Nord", "Sud"))
    assert '<button name="tab" value="Sud">' in question.text
    confirm(browser, browser.get(question.wsgi_request.path, {"tab": "Sud"}))
    assert [one.name for one in KINDS["paliers-characters"].rows()] == ["Basile"]


@pytest.mark.parametrize(("size", "said"), [(0, "file is empty"), (10 * 1024 * 1024 + 1, "over 10 MB")])
def test_an_empty_or_huge_file_is_refused_beside_its_field(visit, gm, size, said):
    assert said in send(visit(gm), b"a" * size).context["form"].errors["file"][0]


def test_old_uploads_do_not_pile_up(visit, gm, tmp_path):
    browser = visit(gm)
    for _ in range(7):
        send(browser, "Nom")
    assert len(list((tmp_path / "imports").iterdir())) == 5


def test_the_template_is_blank_and_in_the_language_of_the_user(visit, gm):
    load("Nom\nAude")
    french = visit(gm, "fr").get(PAGE + "template.csv").content.decode().splitlines()
    assert len(french) == 1
    assert french[0].startswith("\ufeffNom;Joueur;Niveau;")
    tab = openpyxl.load_workbook(io.BytesIO(visit(gm).get(PAGE + "template.xlsx").content)).active
    assert (tab.max_row, tab["A1"].value, tab.column_dimensions["E"].number_format) == (1, "Name", "@")


def roll(length):
    return "Nom;Niveau\n" + "".join(f"N{number};2\n" for number in range(length))


def slow_down(monkeypatch, seconds):
    """Each row takes that long to read, and as long to write."""
    monkeypatch.setattr("equipment.spreadsheets.importing.monotonic", count(step=seconds).__next__)


def test_the_page_stops_a_long_import_and_says_what_fitted(visit, gm, monkeypatch):
    slow_down(monkeypatch, 1)
    page = send(visit(gm), roll(30)).text
    assert "time allowed: 4 of 30. Split it" in page
    assert "rpgcombat import paliers-characters" in page
    assert "Confirm the import" not in page
    assert "Confirm the import" in send(visit(gm), roll(4)).text


def test_a_confirmation_that_runs_out_of_time_imports_nothing(visit, gm, monkeypatch):
    browser = visit(gm)
    preview = send(browser, roll(30))
    slow_down(monkeypatch, 1)
    page = confirm(browser, preview).text
    assert "time allowed: 6 of 30" in page
    assert "something changed" not in page
    assert not Character.objects.filter(name="N0").exists()


@pytest.mark.django_db
def test_away_from_the_page_an_import_takes_the_time_that_it_needs(monkeypatch):
    slow_down(monkeypatch, 1000)
    assert len(load(roll(3)).new) == 3
