from datetime import timedelta

import pytest
from axes.models import AccessAttempt, AccessLog
from django.db.models import F

from rpgcombat.community import links
from rpgcombat.community.models import Member

PASSWORD = "un très bon secret"
SPELLINGS = ["Éloïse", "eloise", "ELOÏSE", " Eloise ", "E\u0301loi\u200bse"]


@pytest.fixture(autouse=True)
def eloise(db, settings):
    settings.PROXIES = 1
    return Member.objects.create_user("Éloïse", PASSWORD, is_staff=True)


@pytest.fixture
def attempt(visit):
    def post(name="Éloïse", password=PASSWORD, address="203.0.113.9", language="en"):
        fields = {"username": name, "password": password, "next": "/account/"}
        return visit(language=language).post("/sign-in/", fields, headers={"x-forwarded-for": address})

    return post


@pytest.fixture
def locked(attempt):
    for _ in range(10):
        attempt(password="wrong")


def test_the_tenth_wrong_password_locks_whatever_the_spelling_and_the_forged_address(attempt):
    answers = [attempt(SPELLINGS[n % 5], "wrong", f"198.51.100.{n}, 203.0.113.9") for n in range(10)]
    assert [answer.status_code for answer in answers] == [200] * 9 + [429]
    assert attempt(address="198.51.100.77, 203.0.113.9").status_code == 429


def test_the_refusal_says_how_long_and_keeps_the_form(attempt, locked):
    page = attempt()
    assert (page["Retry-After"], "sessionid" in page.cookies) == ("900", False)
    assert "data-reason>Too many wrong passwords for this pseudonym. Try again in 15 minutes" in page.text
    assert 'value="Éloïse"' in page.text
    assert 'value="/account/"' in page.text
    assert "Réessayez dans 15 minutes" in attempt(language="fr").text


def test_nobody_else_is_locked_out(attempt, locked):
    Member.objects.create_user("Brann", PASSWORD)
    assert attempt("Brann").status_code == 302
    assert attempt(address="203.0.113.10").status_code == 302
    assert attempt().status_code == 429


def test_the_wait_ends_even_if_one_keeps_trying(attempt, locked):
    def wait(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    wait(14)
    assert attempt().status_code == 429
    wait(2)
    assert attempt().status_code == 302


def test_a_password_link_ends_the_wait_and_is_not_recorded(attempt, locked, visit, eloise):
    fields = {"new_password1": "un autre secret", "new_password2": "un autre secret"}
    visit().post(links.password_path(eloise), fields, headers={"x-forwarded-for": "203.0.113.9"})
    assert attempt(password="un autre secret").status_code == 302
    assert not AccessLog.objects.exists()


def test_the_admin_has_no_door_of_its_own(visit):
    browser = visit()
    answer = browser.post("/admin/login/", {"username": "Éloïse", "password": PASSWORD})
    assert answer.url.startswith("/sign-in/")
    assert "_auth_user_id" not in browser.session


def test_a_name_that_grows_when_folded_is_just_a_wrong_name(attempt):
    assert attempt("ﷺ" * 60).status_code == 200
    assert len(AccessAttempt.objects.get().username) == 255


def test_the_log_names_the_address_and_nothing_that_was_typed(attempt, locked, caplog):
    caplog.clear()
    attempt()
    assert caplog.messages == ["Sign-in from 203.0.113.9 refused: too many wrong passwords"]
    assert "wrong" not in AccessAttempt.objects.get().post_data
