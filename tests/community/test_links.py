from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core import serializers
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from rpgcombat.community import links
from rpgcombat.community.models import Forum, Link, Member, Role
from rpgcombat.community.signals import samples_wanted

PASSWORD = "un secret tout neuf"
FORM = {
    "username": " Zoé  la Rouge",
    "systems": ["paliers", "memtis", "kiukuni"],
    **dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], PASSWORD),
}


@pytest.fixture(params=Link.Purpose)
def any_link(request, player):
    if request.param == Link.Purpose.INVITATION:
        return links.invitation_path(Role.GM, request.getfixturevalue("staff"))
    if request.param == Link.Purpose.FIRST_ACCOUNT:
        return links.first_account_path()
    return getattr(links, f"{request.param}_path")(player)


@pytest.fixture
def sample_requests(monkeypatch):
    heard = []
    monkeypatch.setattr(samples_wanted, "receivers", [])
    samples_wanted.connect(lambda member, **kwargs: heard.append(member), weak=False)
    return heard


def signed_in(browser):
    return browser.get("/account/").wsgi_request.user


def test_a_link_survives_previews_then_works_once(visit, any_link):
    for preview in (visit().get, visit().head):
        assert preview(any_link).status_code == 200
    first, second = visit(), visit()
    assert first.post(any_link, FORM).url == "/"
    assert signed_in(first).is_authenticated
    again = second.post(any_link, FORM | {"username": "Autre"})
    assert (again.status_code, signed_in(second).is_authenticated) == (410, False)
    assert "already been used" in again.text


def test_an_expired_link_says_so(visit, any_link):
    Link.objects.update(expires_at=timezone.now())
    assert "has expired" in visit().post(any_link, FORM).text


def test_the_database_does_not_hold_the_link(any_link):
    assert any_link.split("/")[2] not in serializers.serialize("json", [Link.objects.get()])


@pytest.mark.parametrize("token", ["abc", "%00", "é" * 500])
def test_a_mangled_link_says_so(visit, db, token):
    assert "incomplete" in visit().get(f"/link/{token}/").text


@pytest.mark.django_db(transaction=True)
def test_of_eight_people_at_once_one_gets_the_invitation(visit, staff):
    path = links.invitation_path(Role.PLAYER, staff)

    def join(number):
        try:
            return visit().post(path, FORM | {"username": f"Membre {number}"}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(join, range(8))) == [302] + [410] * 7
    assert Member.objects.count() == 2


def test_the_first_account_is_staff_and_gm_and_names_the_forum(visit, db, sample_requests):
    earlier, path, browser = links.first_account_path(), links.first_account_path(), visit()
    assert 'id="id_samples" checked' in browser.get(path).text
    browser.post(path, FORM | {"forum_name": "Les Terres d’Ébène", "samples": "on", "systems": ["memtis"]})
    assert Forum.current().system_names == {"memtis": "Memtis"}
    member = signed_in(browser)
    assert (member.username, member.is_staff, member.is_gm) == ("Zoé la Rouge", True, True)
    assert member.check_password(PASSWORD)
    assert (Forum.current().name, Forum.current().language) == ("Les Terres d’Ébène", "en")
    assert sample_requests == [member]
    assert visit().get(earlier).status_code == 410


def test_samples_can_be_declined(visit, db, sample_requests):
    assert visit().post(links.first_account_path(), FORM).url == "/"
    assert sample_requests == []


def test_samples_that_fail_leave_no_account_and_a_working_link(visit, db, sample_requests):
    samples_wanted.connect(lambda **kwargs: 1 / 0, weak=False)
    path = links.first_account_path()
    with pytest.raises(ZeroDivisionError):
        visit().post(path, FORM | {"samples": "on"})
    assert not Member.objects.exists()
    assert visit().get(path).status_code == 200


def test_the_first_account_link_dies_once_there_is_staff(visit, staff):
    assert "already been created" in visit().post(links.first_account_path(), FORM).text


@pytest.mark.parametrize("role", Role)
def test_an_invitation_gives_its_role_and_no_other(visit, staff, role):
    browser = visit()
    browser.post(links.invitation_path(role, staff), FORM | {"role": "staff", "is_staff": "on"})
    member = signed_in(browser)
    assert (member.role, member.is_superuser) == (role, False)
    assert member.has_module_perms("equipment") == (role == Role.STAFF)


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("username", "MAELLE"),
        ("username", "Maëlle"),
        ("username", " \u200b\0"),
        ("username", "\u0301"),
        ("username", "x" * 61),
        ("password2", "something else"),
    ],
)
def test_a_refused_form_explains_beside_the_field_and_keeps_the_link(visit, staff, gm, field, typed):
    path = links.invitation_path(Role.PLAYER, staff)
    form = visit().post(path, FORM | {field: typed}).context["form"]
    assert {name: len(errors) for name, errors in form.errors.items()} == {field: 1}
    assert Member.objects.count() == 2
    assert visit().post(path, FORM).status_code == 302


def test_a_weak_password_is_refused(visit, db):
    page = visit().post(links.first_account_path(), FORM | {"password1": "password", "password2": "password"})
    assert "too common" in page.text


def test_links_die_with_their_makers_role(visit, staff, player):
    paths = [links.invitation_path(Role.STAFF, staff), links.password_path(player, staff)]
    staff.role = Role.GM
    staff.save()
    assert [visit().get(path).status_code for path in paths] == [410, 410]


def test_a_link_to_a_closed_account_is_dead(visit, player):
    path = links.sign_in_path(player)
    Member.objects.update(is_active=False)
    assert visit().post(path).status_code == 410


def test_a_link_warns_whoever_is_signed_in_as_someone_else(visit, gm, player):
    path = links.sign_in_path(player)
    assert "signed in as Maëlle" in visit(gm).get(path).text
    assert "signed in as" not in visit(player).get(path).text


def test_the_command_line_makes_a_password_link_that_replaces_the_last(visit, gm, settings):
    settings.PUBLIC_URL = "https://combats.example.org"
    earlier, printed = links.password_path(gm), StringIO()
    call_command("reset_password", "maelle", stdout=printed)
    address = printed.getvalue().split()[-1]
    assert address.startswith("https://combats.example.org/link/")
    assert visit().get(earlier).status_code == 410
    visit().post(address, FORM)
    gm.refresh_from_db()
    assert gm.check_password(PASSWORD)


def test_the_command_line_names_the_staff_when_a_pseudonym_is_unknown(staff):
    with pytest.raises(CommandError, match="On the staff: Staff"):
        call_command("reset_password", "Nobody")
