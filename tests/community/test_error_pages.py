import re

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.test import Client
from django.urls import path

from rpgcombat import urls
from rpgcombat.community.models import Forum
from rpgcombat.urls import handler400, handler403, handler404  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]


def raising(kind, *args):
    def view(request):
        raise kind(*args)

    return view


urlpatterns = [
    path("gone/", raising(Http404, "This <b>fighter</b> has left.")),
    path("not-yours/", raising(PermissionDenied, "Not your fighter.")),
    path("no/", raising(PermissionDenied)),
    path("bug/", raising(ValueError, "a secret")),
    *urls.urlpatterns,
]


def reason(response):
    return response.status_code, re.search(r"<p data-reason>(.*?)</p>", response.text)[1]


def test_our_own_explanations_are_shown_as_text(visit):
    assert reason(visit().get("/gone/")) == (404, "This &lt;b&gt;fighter&lt;/b&gt; has left.")
    assert reason(visit().get("/not-yours/")) == (403, "Not your fighter.")
    assert reason(visit().get("/no/")) == (403, "You may not open this page, or do this.")


@pytest.mark.parametrize("address", ["/nowhere/", "/members/999/", "/admin/nowhere/", "/static/nothing.css"])
def test_djangos_explanations_are_not(visit, staff, address):
    status, words = reason(visit(staff, "fr").get(address))
    assert (status, words.split(".")[0]) == (404, "Il n’y a rien à cette adresse")


def test_an_expired_form_says_what_to_do():
    status, words = reason(Client(enforce_csrf_checks=True).post("/sign-in/"))
    assert (status, words.split(".")[0]) == (403, "Rien n’a été modifié")


def test_an_unknown_host_names_the_setting(visit):
    status, words = reason(visit().get("/sign-in/", headers={"host": "other.example"}))
    assert (status, "RPGCOMBAT_URL" in words) == (400, True)


def test_an_oversized_form_says_so(visit):
    status, words = reason(visit().post("/sign-in/", {"username": "x" * 3_000_000}))
    assert (status, "holds too much" in words) == (400, True)


def test_a_bug_keeps_its_details_to_itself():
    page = Client(raise_request_exception=False).get("/bug/")
    assert reason(page)[1].startswith("Le serveur a rencontré une erreur")
    assert "a secret" not in page.text


def test_the_server_error_page_needs_no_database(monkeypatch):
    monkeypatch.setattr(Forum, "current", lambda: 1 / 0)
    assert reason(Client(raise_request_exception=False).get("/sign-in/"))[0] == 500
