from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from http.cookies import SimpleCookie
from io import BytesIO

import pytest
from cryptography.fernet import InvalidToken
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from PIL import Image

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


def test_a_form_is_a_repeat_although_the_token_that_follows_its_own_has_changed(visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/members/", role="gm")
    for current in ("a" * 32, "b" * 32):
        browser.post("/members/", fields | {"csrfmiddlewaretoken": ["c" * 64, current]})
    assert Link.objects.count() == 1


def test_a_form_sent_twice_says_once_that_it_was_saved(visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/settings/", name="Ébène")
    browser.post("/settings/", fields)
    assert browser.post("/settings/", fields, follow=True).text.count("have been saved") == 1


def test_a_reload_shows_the_same_link(visit, staff):
    browser = visit(staff)
    fields = filled(browser, "/members/", role="gm")
    token = browser.post("/members/", fields).context["address"].split("/")[-2]
    assert token in browser.post("/members/", fields).text
    assert Link.objects.count() == 1


def test_the_key_of_one_answer_opens_no_other(visit, staff):
    browser = visit(staff)
    first = filled(browser, "/members/", role="gm")
    browser.post("/members/", first)
    digest = AnsweredRequest.objects.get().digest
    submit(browser, "/members/", role="gm")
    AnsweredRequest.objects.update(answer=AnsweredRequest.objects.exclude(digest=digest).get().answer)
    with pytest.raises(InvalidToken):
        browser.post("/members/", first)


def test_the_same_values_from_a_new_page_are_a_new_request(visit, staff):
    browser = visit(staff)
    for _ in range(2):
        submit(browser, "/members/", role="gm")
    assert Link.objects.count() == 2


def test_another_file_of_the_same_name_is_a_new_request(visit, gm):
    sheet = Table(gm).sheet("Loup")
    browser, url = visit(gm), reverse("characters:portrait", args=[sheet.pk])
    fields, portraits = filled(browser, url), []
    for colour in ("red", "red", "blue"):
        Image.new("RGB", (8, 8), colour).save(file := BytesIO(), "PNG")
        browser.post(url, fields | {"picture": SimpleUploadedFile("a.png", file.getvalue()), "remove": []})
        sheet.refresh_from_db()
        portraits.append(sheet.portrait)
    assert portraits[0] == portraits[1] != portraits[2]


def test_a_request_that_writes_nothing_is_not_kept(visit, staff):
    fields = filled(visit(staff), "/members/", role="gm")
    assert "You are signed out" in visit().post("/members/", fields).text
    assert visit(staff).post("/members/", fields | {"role": "king"}).status_code == 200
    assert not AnsweredRequest.objects.exists()
    assert visit(staff).post("/members/", fields).context["address"]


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
    fields = filled(browser, "/members/", role="gm")
    with monkeypatch.context() as patch:
        patch.setattr("rpgcombat.community.views.staff.absolute_url", None)
        assert browser.post("/members/", fields).status_code == 500
    assert not Link.objects.exists()
    assert browser.post("/members/", fields).context["address"]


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
    readings = {"paste", "own_line", "player_odds", "odds", "run_simulation", "search_balance"}
    readings |= {"styled_preview", "post_style_preview"}
    readings |= {"upload", "preview"}  # a spreadsheet's draft is imported only once
    editor = {"duels", "part"}  # an edit that comes twice finds its part changed
    device = {"forget", "subscribe", "unsubscribe", "scheme"}
    assert names == readings | editor | device | {"post_copied", "set_language", "sign_in", "sign_out"}
