from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rpgcombat.community import links
from rpgcombat.community.models import Forum, Link, Member, Role

SETTINGS = {
    "name": "Ébène",
    "language": "en",
    "time_zone": "America/Toronto",
    "post_format": "forumactif",
    "post_limit": 2000,
    "systems": ["memtis"],
}


def test_an_invitation_is_shown_once_and_can_be_revoked(visit, staff):
    browser = visit(staff)
    address = browser.post("/members/", {"role": "gm", "note": "<b>Léo</b>"}).context["address"]
    assert "Game master" in visit().get(address).text
    listing = browser.get("/members/").text
    assert "&lt;b&gt;Léo" in listing
    assert address not in listing
    revoke = f"/invitations/{Link.objects.get().pk}/revoke/"
    assert "has been revoked" in browser.post(revoke, follow=True).text
    assert "withdrawn" in visit().get(address).text
    assert "already used, expired or revoked" in browser.post(revoke, follow=True).text


def test_an_unknown_role_makes_no_invitation(visit, staff):
    assert "role" in visit(staff).post("/members/", {"role": "king"}).context["form"].errors
    assert not Link.objects.exists()


def test_staff_make_a_password_link(visit, staff, player):
    path = f"/members/{player.pk}/password-link/"
    assert visit(staff).get(path).url == f"/members/{player.pk}/"
    assert not Link.objects.exists()
    assert "account of Joueuse" in visit().get(visit(staff).post(path).context["address"]).text


def test_staff_rename_and_promote_a_member(visit, staff, player):
    visit(staff).post(f"/members/{player.pk}/", {"username": "Zoé", "role": "gm", "is_active": "on"})
    assert Member.objects.get_by_natural_key("zoe").role == Role.GM


def test_a_taken_pseudonym_changes_nothing(visit, staff, gm, player):
    page = visit(staff).post(f"/members/{player.pk}/", {"username": "maelle", "role": "gm"})
    assert "This pseudonym is taken" in page.text
    assert "<h1>Joueuse</h1>" in page.text


def test_closing_an_account_signs_it_out(visit, staff, player):
    theirs = visit(player)
    visit(staff).post(f"/members/{player.pk}/", {"username": "Joueuse", "role": "player"})
    assert theirs.get("/account/").status_code == 302
    assert "account is closed" in visit(staff).post(f"/members/{player.pk}/password-link/", follow=True).text


def test_staff_cannot_lock_themselves_out(visit, staff):
    visit(staff).post(f"/members/{staff.pk}/", {"username": "Staff", "role": "player"})
    assert list(Member.objects.staff()) == [staff]


@pytest.mark.parametrize("pk", [999, 10**30])
def test_a_stale_id_is_no_server_error(visit, staff, pk):
    assert visit(staff).get(f"/members/{pk}/").status_code == 404
    assert visit(staff).post(f"/invitations/{pk}/revoke/").status_code == 302


def test_the_members_page_makes_no_query_for_each_row(visit, staff):
    def queries_with(rows):
        for number in rows:
            links.invitation_path(Role.PLAYER, Member.objects.create_user(f"S{number}", role=Role.STAFF))
        browser = visit(staff)
        with CaptureQueriesContext(connection) as queries:
            browser.get("/members/")
        return len(queries)

    assert queries_with(range(1)) == queries_with(range(1, 20))


def test_the_settings_are_one_row_and_keep_the_rule_options(visit, staff):
    Forum(rule_options={"paliers": {"retarget": False}}).save()
    assert "have been saved" in visit(staff).post("/settings/", SETTINGS, follow=True).text
    assert Forum.objects.values(*SETTINGS, "rule_options").get() == {
        **SETTINGS,
        "rule_options": {"paliers": {"retarget": False}},
    }


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("name", " "),
        ("systems", []),
        ("systems", ["chess"]),
        ("language", "de"),
        ("time_zone", "../x"),
        ("post_limit", 0),
        ("post_limit", 10**30),
    ],
)
def test_a_bad_setting_changes_nothing(visit, staff, field, typed):
    page = visit(staff).post("/settings/", SETTINGS | {field: typed})
    assert list(page.context["form"].errors) == [field]
    assert page.context["forum"].name == "rpgcombat"
    assert not Forum.objects.exists()


def test_times_are_shown_in_the_forums_zone(visit, staff):
    links.invitation_path(Role.PLAYER, staff)
    Link.objects.update(expires_at=datetime(2099, 1, 15, 12, 30, tzinfo=UTC))
    assert "à 13\xa0h\xa030" in visit(staff, "fr").get("/members/").text
    Forum(time_zone="America/Toronto").save()
    assert "à 7\xa0h\xa030" in visit(staff, "fr").get("/members/").text


def test_reopening_an_account_does_not_sign_its_old_browsers_in_again(visit, staff, player):
    old, office = visit(player), visit(staff)
    assert old.get("/account/").status_code == 200
    page, typed = f"/members/{player.pk}/", {"username": player.username, "role": "player"}
    office.post(page, typed)
    office.post(page, typed | {"is_active": "on"})
    assert old.get("/account/").url.startswith("/sign-in/")
    assert [one.get("/account/").status_code for one in (office, visit(player))] == [200, 200]


@pytest.mark.parametrize("ended", [{"role": "staff"}, {"role": "gm", "is_active": "on"}])
def test_giving_access_back_revives_no_link(visit, staff, player, ended):
    office, page, name = visit(staff), f"/members/{player.pk}/", {"username": player.username}
    on_staff = name | {"role": "staff", "is_active": "on"}
    office.post(page, on_staff)
    theirs = [links.invitation_path(Role.STAFF, player), links.password_path(staff, player)]
    to_them, unrelated = links.password_path(player, staff), links.invitation_path(Role.GM, staff)
    office.post(page, name | ended)
    office.post(page, on_staff)
    answers = [visit().get(path).status_code for path in (*theirs, to_them, unrelated)]
    assert answers == [410, 410, 200 if "is_active" in ended else 410, 200]
