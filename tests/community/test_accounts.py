import pytest
from django.db import IntegrityError

from rpgcombat.community import links
from rpgcombat.community.models import Member

OLD, NEW = "un vieux secret", "un secret tout neuf"


@pytest.fixture
def eloise(db):
    return Member.objects.create_user("  Éloïse   d’Arc ", OLD)


def test_a_pseudonym_is_tidied_and_unique_whatever_its_case_and_accents(eloise):
    assert eloise.username == "Éloïse d’Arc"
    with pytest.raises(IntegrityError):
        Member.objects.create_user("ELOISE D'ARC")


@pytest.mark.parametrize(
    "typed", ["Éloïse d’Arc", "eloise d'arc", " ÉLOÏSE  D'ARC", "E\u0301loise d'Arc\u200b"]
)
def test_signing_in_forgives_case_accents_and_spaces(visit, eloise, typed):
    browser = visit()
    assert (
        browser.post("/sign-in/", {"username": typed, "password": OLD, "next": "/account/"}).url
        == "/account/"
    )
    assert browser.get("/account/").context["user"] == eloise


@pytest.mark.parametrize(
    ("typed", "password"),
    [("eloise d'arc", NEW), ("Nobody", OLD), ("a\0b", OLD), ("x" * 9999, OLD), ("", "")],
)
def test_a_failed_sign_in_says_so_and_keeps_the_pseudonym(visit, eloise, typed, password):
    page = visit().post("/sign-in/", {"username": typed, "password": password})
    assert "errorlist" in page.text
    assert page.context["form"]["username"].value() == typed
    assert not page.context["user"].is_authenticated


def test_signing_in_never_leads_to_another_site(visit, eloise):
    form = {"username": eloise.username, "password": OLD, "next": "https://elsewhere.example/"}
    assert visit().post("/sign-in/", form).url == "/"


def test_a_new_site_says_how_to_get_the_first_account(visit, db):
    assert "no staff yet" in visit().get("/sign-in/").text
    Member.objects.create_user("Staff", is_staff=True)
    assert "no staff yet" not in visit().get("/sign-in/").text


def test_signing_out_takes_a_post(visit, eloise):
    browser = visit(eloise)
    browser.get("/sign-out/")
    assert browser.get("/account/").status_code == 200
    browser.post("/sign-out/")
    assert browser.get("/account/").status_code == 302


def test_changing_a_password_shuts_out_other_devices_and_old_links(visit, eloise):
    here, elsewhere, link = visit(eloise), visit(eloise), links.password_path(eloise)
    form = {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW}
    assert "old_password" in here.post("/account/", form).context["form"].errors
    assert "has been changed" in here.post("/account/", form | {"old_password": OLD}, follow=True).text
    eloise.refresh_from_db()
    assert eloise.check_password(NEW)
    assert elsewhere.get("/account/").status_code == 302
    assert elsewhere.get(link).status_code == 410


def test_an_account_with_no_password_can_choose_one(visit, gm):
    visit(gm).post("/account/", {"new_password1": NEW, "new_password2": NEW})
    gm.refresh_from_db()
    assert gm.check_password(NEW)


@pytest.mark.parametrize(
    ("asked", "shown"), [("en-GB,fr;q=0.5", "en"), ("fr-CA", "fr"), ("de", "fr"), ("", "fr")]
)
def test_the_language_is_the_browsers_or_else_french(visit, db, asked, shown):
    assert f'<html lang="{shown}" ' in visit(language=asked).get("/sign-in/").text


def test_the_switch_beats_the_browser(visit, db):
    page = visit(language="en").post("/i18n/setlang/", {"language": "fr", "next": "/sign-in/"}, follow=True)
    assert "Se connecter" in page.text


def test_a_name_on_the_forum_cannot_be_another_members(visit, player, gm):
    gm.forum_name = "Éloi"
    gm.save(update_fields=["forum_name"])
    browser = visit(player)
    for taken in ("@eloi", gm.username.upper()):
        assert "Another member goes by this name." in browser.post("/account/", {"forum_name": taken}).text
    browser.post("/account/", {"forum_name": player.username.upper()})
    player.refresh_from_db()
    assert player.forum_name == player.username.upper()
