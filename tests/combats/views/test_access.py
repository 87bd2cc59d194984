"""Every route of the combats app, as its GM, another GM, a player and a stranger."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from combats.models import Combat
from combats.services import roster
from tests.combats.table import text_of

ARGUMENTS = {"fighter_id": 1, "seat_id": 1, "name": "narrate", "source": "new", "verb": "veil"}


def routes(resolver=None, inherited=()):
    resolver = resolver or get_resolver().namespace_dict["combats"][1]
    for entry in resolver.url_patterns:
        parameters = (*inherited, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes(entry, parameters)
        else:
            yield entry.name, parameters


def paths(key, value):
    """Those of every route that takes this key."""
    return [
        reverse(f"combats:{name}", kwargs={one: {**ARGUMENTS, key: value}.get(one, 1) for one in parameters})
        for name, parameters in routes()
        if key in parameters
    ]


def statuses(client, path, **fields):
    """Of GET and POST, for the methods that the route has."""
    return {client.get(path).status_code, client.post(path, fields).status_code} - {405}


@pytest.mark.parametrize("who", ["other_gm", "staff", "player"])
def test_no_other_member_reaches_any_page_of_the_gm(table, visit, request, who):
    client, revision = visit(request.getfixturevalue(who)), table.combat.revision
    assert len(paths("pk", table.pk)) >= 20
    for path in paths("pk", table.pk):
        assert statuses(client, path, revision=revision) == {403}, path
    assert table.combat.revision == revision


def test_a_stranger_is_sent_to_sign_in(table, visit):
    for path in [*paths("pk", table.pk), reverse("combats:new")]:
        assert statuses(visit(), path) == {302}, path
    assert visit().get(table.url("dashboard")).url.startswith("/sign-in/")


@pytest.mark.parametrize("ended", [False, True])
def test_its_gm_reaches_every_page_and_an_empty_post_changes_nothing(table, visit, gm, ended):
    if ended:
        table.end()
    client, revision = visit(gm), table.combat.revision
    for path in paths("pk", table.pk):
        assert statuses(client, path) <= {200, 302, 400, 404, 409, 422}, path
    assert table.combat.revision == revision
    assert client.get(table.url("dashboard")).status_code == 200


def test_a_co_gm_runs_the_combat_until_removed_or_no_longer_a_gm(table, visit, other_gm):
    table.configure(co_gms=[other_gm])
    assert table.post(visit(other_gm), "resolve").status_code == 204
    other_gm.is_gm = False
    other_gm.save()
    assert table.post(visit(other_gm), "resolve").status_code == 403


@pytest.mark.parametrize("who", ["gm", "other_gm", "player", None])
def test_a_link_or_the_log_opens_the_same_for_anyone(table, visit, request, who):
    client = visit(who and request.getfixturevalue(who))
    for path in (
        table.link("Brann"),
        table.link("Brann") + "now/",
        table.combat.log_url,
        table.combat.log_url + "now/",
    ):
        response = client.get(path)
        assert response.status_code == 200
        assert "45/45" not in response.text


def test_a_wrong_replaced_or_monsters_link_opens_nothing(table, visit):
    old = table.seat("Brann").token
    roster.replace_link(table.combat, table.by_gm, table["Brann"].id)
    for token in (old, table.seat("Loup A").token, table.combat.slug):
        for path in paths("token", token):
            assert statuses(visit(), path) == {404}, path
    for path in paths("slug", table.seat("Brann").token):
        assert statuses(visit(), path) == {404}, path
    assert "ask for the new one" in text_of(visit().get(f"/play/{old}/"))


def test_the_log_takes_no_write(table, visit):
    assert {visit().post(path).status_code for path in paths("slug", table.combat.slug)} == {405}


def test_a_link_declares_for_its_own_fighter_only(table, visit):
    visit().post(
        table.link("Brann"), {"round": 1, "queued": 0, "action": "wait", "fighter": 1, "fighter_id": 1}
    )
    assert [name for name in ("Nightmare", "Brann") if table.seat(name).declarations.exists()] == ["Brann"]


def test_only_a_gm_creates_a_combat(visit, player):
    assert visit(player).post("/combats/new/", {"title": "Mien", "system": "paliers"}).status_code == 403
    assert not Combat.objects.exists()


def test_a_post_from_another_site_is_refused(table, gm):
    client = Client(enforce_csrf_checks=True)
    client.force_login(gm)
    assert table.post(client, "resolve").status_code == 403


def test_home_lists_only_what_is_ones_own(table, visit, gm, other_gm, player):
    table.add("Ysée", visibility="reserve")
    for name in ("Brann", "Ysée"):
        sheet = table.sheet(name)
        sheet.owner = player
        sheet.save()
    assert table.url("dashboard") in visit(gm).get("/").text
    assert "Les loups du col" not in visit(other_gm).get("/").text + visit().get("/").text
    assert table.link("Brann") in visit(player).get("/").text
    assert visit(player).get("/").text.count("/play/") == 1


def test_staff_hand_a_combat_over_without_seeing_its_secrets(table, visit, staff, gm, other_gm):
    client, page = visit(staff), f"/admin/combats/combat/{table.pk}/change/"
    shown = client.get(page).text + client.get("/admin/combats/combat/").text
    assert table.combat.title in shown
    assert table.combat.secret not in shown
    assert table.combat.slug not in shown
    assert client.post(page, {"title": "Repris", "gm": other_gm.pk}).status_code == 302
    assert [visit(member).get(table.url("dashboard")).status_code for member in (gm, other_gm)] == [403, 200]
