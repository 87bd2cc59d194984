from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import URLResolver, get_resolver

from rpgcombat.community import links
from rpgcombat.community.models import AnsweredRequest, Link, Member
from tests.combats.table import Table
from tests.equipment.page_forms import submit, values_on

PASSWORD = "un secret tout neuf"
JOIN = {"username": "Zoé", "password1": PASSWORD, "password2": PASSWORD, "samples": []}


def filled(browser, url, **changes):
    return values_on(browser.get(url)) | changes


def lose_the_answer(browser, url, fields):
    cookies = deepcopy(browser.cookies)
    browser.post(url, fields)
    browser.cookies = cookies


@pytest.mark.parametrize("first_press", [lose_the_answer, Client.post])
def test_the_first_account_s_form_sent_twice_signs_in(db, first_press):
    browser, url = Client(enforce_csrf_checks=True), links.first_account_path()
    fields = filled(browser, url, **JOIN)
    first_press(browser, url, fields)
    assert browser.post(url, fields).url == "/"
    assert browser.get("/members/").status_code == 200
    assert Member.objects.count() == 1


def test_a_form_sent_twice_says_once_that_it_was_saved(visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/settings/", name="Ébène")
    browser.post("/settings/", fields)
    assert browser.post("/settings/", fields, follow=True).text.count("have been saved") == 1


def test_a_reload_shows_the_same_link_and_the_database_does_not_hold_it(visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/members/", role="gm")
    token = browser.post("/members/", fields).context["address"].split("/")[-2]
    assert token in browser.post("/members/", fields).text
    assert Link.objects.count() == 1
    assert AnsweredRequest.objects.get().answer.startswith("gAAAA")  # a Fernet token


def test_the_same_values_from_a_new_page_are_a_new_request(visit, staff):
    browser = visit(staff)
    for _ in range(2):
        submit(browser, "/members/", role="gm")
    assert Link.objects.count() == 2


def test_a_corrected_file_of_the_same_name_and_size_is_a_new_request(visit, staff):
    browser, url = visit(staff), "/spreadsheets/paliers-monsters/"
    fields = filled(browser, url)
    files = (SimpleUploadedFile("a.csv", b"Nom;PV\nLoup;" + hp) for hp in (b"10", b"10", b"20"))
    first, again, corrected = (browser.post(url, fields | {"file": file}).url for file in files)
    assert first == again != corrected
    assert "Loup" in browser.get(first).text


@pytest.mark.parametrize("since", ["/sign-out/", "/settings/"])
def test_the_answer_is_not_shown_again_after_signing_out_or_another_change(visit, staff, since):
    browser = visit(staff)
    fields = filled(browser, "/members/", role="gm")
    address = browser.post("/members/", fields).context["address"]
    browser.post(since, filled(browser, "/settings/"))
    page = browser.post("/members/", fields)
    assert (page.status_code, Link.objects.count()) == (410, 1)
    assert "nothing was changed this time" in page.text
    assert address not in page.text


def test_a_refusal_is_not_kept(visit, gm):
    browser, table = visit(gm), Table(gm)

    def narrate(revision):
        fields = {"text": "Le vent se lève.", "revision": revision}
        return browser.post(table.url("tool", "narrate"), fields, headers={"Press-Id": "1"}).status_code

    assert [narrate(-1), narrate(table.combat.revision), narrate(table.combat.revision)] == [422, 302, 302]
    assert table.log().count("Le vent se lève.") == 1


def test_a_change_whose_answer_cannot_be_made_is_undone(visit, staff, monkeypatch):
    browser = visit(staff)
    browser.raise_request_exception = False
    fields = filled(browser, "/settings/", name="Ébène")
    with monkeypatch.context() as patch:
        patch.setattr("rpgcombat.community.views.staff.absolute_url", None)
        assert browser.post("/members/", fields | {"role": "gm"}).status_code == 500
    assert not Link.objects.exists()
    assert browser.post("/members/", fields | {"role": "gm"}).context["address"]


def test_answers_are_forgotten_after_a_week(visit, staff):
    browser = visit(staff)
    for days in (2, 6, 0):
        submit(browser, "/settings/")
        AnsweredRequest.objects.update(received_at=F("received_at") - timedelta(days))
    assert AnsweredRequest.objects.count() == 2


def test_twins_that_arrive_together_are_carried_out_once(transactional_db, visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/members/", role="gm")

    def send(_):
        twin = Client()
        twin.cookies = SimpleCookie(browser.cookies)
        try:
            return twin.post("/members/", fields).text
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(4)))) == 1
    assert Link.objects.count() == 1


def test_only_these_routes_may_be_carried_out_twice():
    def views(patterns):
        for one in patterns:
            yield from views(one.url_patterns) if isinstance(one, URLResolver) else [one]

    names = {one.name for one in views(get_resolver().url_patterns) if hasattr(one.callback, "repeatable")}
    readings = {"paste", "own_line", "player_odds", "odds", "run_simulation"}
    assert names == readings | {"post_copied", "set_language", "sign_in", "sign_out"}
