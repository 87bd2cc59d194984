import errno
import io
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event
from unittest.mock import Mock

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from characters.models import Character
from characters.spreadsheets import drafts, jobs
from characters.spreadsheets.kinds import KINDS
from equipment.spreadsheets import importing
from tests.services import PATIENCE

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


def test_a_preview_says_when_it_was_made(visit, gm, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2040, 3, 1, 5, 12, tzinfo=UTC))
    assert "checked at 6:12 a.m. on March 1, 2040.<" in send(visit(gm), "Nom\nAude").text
    assert "vérifié le 1er mars 2040 à 6\xa0h\xa012.<" in send(visit(gm, "fr"), "Nom\nAude").text


def test_only_those_who_may_can_send_or_confirm(visit, gm, other_gm, player):
    assert send(visit(gm), "Nom\nA", "/spreadsheets/paliers-schools/").status_code == 403
    assert send(visit(player), "Nom\nAude").status_code == 403
    preview = send(visit(gm), "Nom\nAude")
    assert "no longer kept here" in confirm(visit(other_gm), preview).text
    assert confirm(visit(player), preview).status_code == 403
    assert confirm(visit(), preview).wsgi_request.path == "/sign-in/"
    assert not Character.objects.filter(name="Aude").exists()


def test_a_preview_is_confirmed_once(visit, gm):
    load("Nom;Niveau\nAude;2\nBasile;2")
    browser = visit(gm)
    preview = send(browser, "Nom;Niveau;Joueur\nAude;3;\nBasile;2;\n<b>Côme;1;Zoé")
    assert "New: 1. Changed: 1. Unchanged: 1." in preview.text
    assert "<del>2</del> → <ins>3</ins>" in preview.text
    assert "&lt;b&gt;Côme" in preview.text
    assert sheet("Aude").level == 2
    done = confirm(browser, preview)
    assert "The import is done." in done.text
    assert "“Zoé” has no account yet" in done.text
    assert sheet("Aude").level == 3
    load("Nom;Niveau\nAude;2")
    assert "The import is done." in confirm(browser, preview).text
    assert sheet("Aude").level == 2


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
    confirm(browser, browser.get(question.wsgi_request.path, {"tab": "Sud"}, follow=True))
    assert [one.name for one in KINDS["paliers-characters"].rows()] == ["Basile"]


@pytest.mark.parametrize(("size", "said"), [(0, "file is empty"), (10 * 1024 * 1024 + 1, "over 10 MB")])
def test_an_empty_or_huge_file_is_refused_beside_its_field(visit, gm, size, said):
    assert said in send(visit(gm), b"a" * size).context["form"].errors["file"][0]


def test_old_uploads_do_not_pile_up(visit, gm, tmp_path):
    browser = visit(gm)
    for _ in range(7):
        send(browser, "Nom")
    assert len({path.stem for path in (tmp_path / "imports").iterdir()}) == 5


def test_the_template_is_blank_and_in_the_language_of_the_user(visit, gm):
    load("Nom\nAude")
    french = visit(gm, "fr").get(PAGE + "template.csv").content.decode().splitlines()
    assert len(french) == 1
    assert french[0].startswith("\ufeffNom;Joueur;Niveau;")
    tab = openpyxl.load_workbook(io.BytesIO(visit(gm).get(PAGE + "template.xlsx").content)).active
    assert (tab.max_row, tab["A1"].value, tab.column_dimensions["E"].number_format) == (1, "Name", "@")


def roll(length):
    return "Nom;Niveau\n" + "".join(f"N{number};2\n" for number in range(length))


def test_a_long_report_is_paged_searched_and_downloaded(visit, gm):
    browser = visit(gm)
    preview = send(browser, roll(60))
    address = preview.wsgi_request.path

    def names(**query):
        return [one.name for one in browser.get(address, query).context["lists"]["new"].page]

    assert ("<b>N24</b>" in preview.text, "<b>N25</b>" in preview.text) == (True, False)
    assert 'href="?new=2#new"' in preview.text
    assert names(new=3) == names(new=99) == [f"N{number}" for number in range(50, 60)]
    assert (names(q="n59"), names(q="61"), names(new="x")[0]) == (["N59"], ["N59"], "N0")
    assert "61,new,N59,Level,,2," in browser.get(address + "report.csv").text.splitlines()


def test_every_mistake_can_be_found(visit, gm):
    browser = visit(gm)
    address = send(browser, roll(130).replace(";2", ";x") + "Aude;=y").wsgi_request.path
    assert "Row 132, column B" in browser.get(address, {"errors": 6}).text
    assert browser.get(address, {"q": "=Y"}).context["lists"]["errors"].page.paginator.count == 1
    assert [one.row for one in browser.get(address, {"q": "aude"}).context["lists"]["errors"].page] == [132]
    whole = browser.get(address + "report.csv").text.splitlines()
    assert (len(whole), whole[-1].startswith("132,error,Aude,")) == (132, True)


def test_a_preview_is_checked_again_on_request_and_in_a_new_language(visit, gm):
    browser = visit(gm)
    preview = send(browser, "Nom;École\nAude;Vapeur")
    address = preview.wsgi_request.path
    assert "is not known here" in preview.text
    load("Nom\nVapeur", "paliers-schools")
    english = browser.post(address, {"again": ""}, follow=True)
    assert "<dt>School</dt>" in english.text
    assert "<dt>École</dt>" in visit(gm, "fr").get(address).text
    browser.post(address, {"fingerprint": english.context["report"].fingerprint, "language": "en"})
    assert sheet("Aude").school.name == "Vapeur"


class Worker:
    """Stands in for the process of a long file, and does its work when a test says so."""

    def __init__(self):
        self.started, self.waiting = Event(), []

    def supervise(self, draft, release):
        self.waiting.append((draft, release))
        self.started.set()

    def end(self, work=jobs.work):
        assert self.started.wait(PATIENCE)
        self.started.clear()
        [(draft, release)], self.waiting = self.waiting, []
        try:
            work(draft)
        finally:
            release()


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setattr(jobs, "SHORT_ROWS", 2)
    monkeypatch.setattr(jobs, "_supervise", (worker := Worker()).supervise)
    return worker


def test_a_long_file_shows_its_progress_and_outlasts_its_page(visit, gm, worker, monkeypatch):
    browser, polls = visit(gm), []
    waiting = send(browser, roll(3))
    address = waiting.wsgi_request.path
    assert '<noscript><meta http-equiv="refresh"' in waiting.text
    assert "under way" in browser.get("/spreadsheets/").text
    worker.end()
    assert browser.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"

    preview = browser.get(address)
    assert ["Importing" in confirm(browser, preview).text for _click in range(2)] == [True, True]
    store = drafts.Draft.store

    def store_and_poll(draft, what):
        store(draft, what)
        polls.append(browser.get(address, headers={"HX-Request": "true"}).text)

    monkeypatch.setattr(drafts.Draft, "store", store_and_poll)
    worker.end()
    told = ["Reading the file", "Rows checked: 0 of 3", 'max="3" value="3"', "Saving the rows"]
    assert all(text in poll for text, poll in zip(told, polls[:4], strict=True))
    assert ">imported<" in visit(gm).get("/spreadsheets/").text
    assert "The import is done.</b> New: 3." in visit(gm).get(address).text


def test_a_preview_is_not_offered_while_its_confirmation_would_be_ignored(visit, gm, worker):
    """A process keeps its draft until it has ended, which takes a while once its work is done."""
    browser, pages = visit(gm), []
    address = send(browser, roll(3)).wsgi_request.path
    worker.end(lambda draft: (jobs.work(draft), pages.append(browser.get(address))))
    pages.append(browser.get(address))
    assert ["Confirm the import" in page.text for page in pages] == [False, True]
    assert "<progress" in pages[0].text


@pytest.mark.parametrize(
    ("name", "error", "said"),
    [
        ("TableFinder", SystemExit, "Nothing was imported. The work was interrupted"),
        ("_apply", SystemExit, "either all of them were imported or none"),
        ("_apply", OSError(errno.ENOSPC, ""), "Nothing was imported. The server&#x27;s disk is full"),
    ],
)
def test_an_import_that_stops_says_what_is_known(visit, gm, worker, monkeypatch, name, error, said):
    browser = visit(gm)
    address = send(browser, roll(3)).wsgi_request.path
    worker.end()
    confirm(browser, browser.get(address))
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(importing, name, Mock(side_effect=error))
        worker.end()
    assert said in browser.get(address).text
    browser.post(address, {"again": ""})
    worker.end()
    assert "New: 3." in browser.get(address).text


def test_a_disk_that_fills_once_the_rows_are_saved_does_not_say_that_nothing_was(visit, gm, monkeypatch):
    browser = visit(gm)
    preview = send(browser, roll(1))
    monkeypatch.setattr(jobs, "_conclude", Mock(side_effect=OSError(errno.ENOSPC, "")))
    assert "either all of them were imported or none" in confirm(browser, preview).text
    assert sheet("N0").level == 2
