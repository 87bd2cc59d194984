import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.urls import reverse

from rpgcombat.community import links, staff_group, urls
from rpgcombat.community.models import Link, Member, Role

STAFF_ROUTES = {"members", "member", "password_link", "revoke", "settings", "look", "look_colours"}


@pytest.fixture
def routes(staff, other_gm):
    links.invitation_path(Role.PLAYER, staff)
    args = {"member": [other_gm.pk], "password_link": [other_gm.pk], "revoke": [Link.objects.get().pk]}
    return {name: reverse(f"community:{name}", args=args.get(name)) for name in STAFF_ROUTES}


def test_no_route_escapes_these_tests():
    assert {route.name for route in urls.urlpatterns} == STAFF_ROUTES | {
        "sign_in",
        "sign_out",
        "account",
        "link",
        "scheme",
        "look_stylesheet",
        "look_picture",
        "styled_preview",
    }


@pytest.mark.parametrize("method", ["get", "post"])
def test_only_staff_reach_the_staff_pages(visit, routes, staff, gm, player, method):
    for path in routes.values():
        assert getattr(visit(), method)(path).url == f"/sign-in/?next={path}"
        for member in (gm, player):
            refusal = getattr(visit(member), method)(path, {"role": "staff"})
            assert refusal.status_code == 403
            assert "<p data-reason>Only staff can do this.</p>" in refusal.text
    assert Link.objects.count() == 1


def test_a_form_sent_after_signing_out_is_kept_unless_it_has_a_password(db, visit):
    form = {"csrfmiddlewaretoken": "x", "forum_name": "Zoé <la> Rouge"}
    kept = visit().post("/account/", form)
    assert (kept.status_code, "no-store" in kept["Cache-Control"]) == (403, True)
    assert 'name="forum_name" value="Zoé &lt;la&gt; Rouge"' in kept.text
    assert visit().post("/account/", form | {"old_password": "secret"}).url == "/sign-in/?next=/account/"
    from_elsewhere = visit().post("/account/", form, headers={"sec-fetch-site": "cross-site"})
    assert from_elsewhere.url == "/sign-in/?next=/account/"


def test_staff_open_their_pages_from_the_menu(visit, routes, staff, gm):
    for name in ("members", "settings", "look"):
        assert f'href="{routes[name]}"' in visit(staff).get("/account/").text
        assert f'href="{routes[name]}"' not in visit(gm).get("/account/").text
        assert visit(staff).get(routes[name]).status_code == 200
    assert f'href="{routes["member"]}"' in visit(staff).get(routes["members"]).text


def test_every_member_has_an_account_page(visit, staff, gm, player):
    for member in (staff, gm, player):
        assert str(member.role.label) in visit(member).get("/account/").text
    assert visit().get("/account/").url == "/sign-in/?next=/account/"


def test_the_admin_uses_our_sign_in_and_password_pages(visit, staff, gm, player):
    assert visit().get("/admin/", follow=True).redirect_chain[-1] == ("/sign-in/?next=/admin/", 302)
    assert visit(staff).get("/admin/login/", follow=True).request["PATH_INFO"] == "/admin/"
    assert visit(staff).get("/admin/password_change/").url == "/account/"
    for member in (gm, player):
        assert visit(member).get("/admin/", follow=True).status_code == 403


def test_staff_edit_the_catalogue_and_sheets_but_not_permissions(visit, staff):
    for app in ("equipment", "characters"):
        assert staff.has_module_perms(app)
    assert visit(staff).get("/admin/equipment/").status_code == 200
    assert visit(staff).get("/admin/auth/group/").status_code == 403
    assert visit(staff).get(f"/admin/community/member/{staff.pk}/change/").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_migrating_completes_the_staff_group():
    Permission.objects.filter(content_type__app_label="equipment").delete()
    call_command("migrate", verbosity=0)
    granted = set(Group.objects.get(name=staff_group.NAME).permissions.all())
    assert any(each.content_type.app_label == "equipment" for each in granted)
    django_apps = ["admin", "auth", "axes", "contenttypes", "sessions"]
    assert granted == set(Permission.objects.exclude(content_type__app_label__in=django_apps))


def test_permissions_leave_with_the_role(staff):
    staff.role = Role.GM
    staff.save()
    assert not Member.objects.get(pk=staff.pk).get_all_permissions()


def test_staff_cannot_become_superuser(visit, staff):
    root = Member.objects.create_superuser("Root")
    browser = visit(staff)
    browser.post(f"/members/{staff.pk}/", {"username": "Staff", "is_superuser": "on"})
    staff.refresh_from_db()
    assert not staff.is_superuser
    assert browser.post(f"/members/{root.pk}/password-link/").status_code == 403
    assert browser.post(f"/members/{root.pk}/", {"username": "x", "role": "player"}).status_code == 403
    assert not Link.objects.exists()
