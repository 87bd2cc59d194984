"""Every form gets bad values. None may answer with 5xx, and one that refuses must change nothing.

By default, it takes the first form of each route, with one seed. `WALK_SEEDS=0-40` sends more values.
`WALK_THOROUGHLY=1` takes every kind of form, under every rule system, and the whole admin.
"""

import os
import re
from contextlib import suppress
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from characters.models import Character, Signature
from combats.models import Combat
from combats.notices import calling
from equipment.rulesets import Ruleset
from tests.bad_input.pages import Form
from tests.bad_input.walker import Walker
from tests.combats.fights import duel
from tests.combats.table import Table
from tests.tour import picture, tour

_first, _, _last = os.environ.get("WALK_SEEDS", "0").partition("-")
IS_THOROUGH = bool(os.environ.get("WALK_THOROUGHLY"))
BY_SYSTEM = re.compile(
    r"combats:(dashboard|play|declare|odds|fighter|end|add|tool)$|characters:(sheet|edit|loadout|invent)$"
    + "|rulesets:(editor|part|trial|duels)$" * IS_THOROUGH
)
SEEDS = range(int(_first), int(_last or _first) + 1)


@pytest.fixture(autouse=True)
def _no_call(monkeypatch):
    async def unreachable(call):
        return calling.Outcome(calling.Failure.UNREACHABLE)

    monkeypatch.setattr(calling, "post", unreachable)


def routes(patterns=None, namespace=""):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, f"{one.namespace}:" if one.namespace else namespace)
        elif one.name:
            yield namespace + one.name


def assert_no_fault(walker):
    reports = ["\n".join([*sent[:6], trace]) for trace, *sent in walker.faults.values()]
    if reports:
        pytest.fail("\n\n".join(reports), pytrace=False)


def in_the_admin(form):
    return form.path.startswith("/admin/")


def in_imports(form):
    return form.path.startswith("/spreadsheets/")


def pages_of_a_fight(staff, system):
    table = Table(staff, system)
    party, foes = table.cast()
    hero, foe = party[0], foes[0][0]
    for sheet in (hero, foe):
        table.add(sheet.name)
    return [table.url("dashboard"), table.link(hero.name), hero.get_absolute_url(), foe.get_absolute_url()]


def unlinked_pages(browser, staff):
    """Those that the tour's pages do not lead to, such as a script's or a forum post's."""
    dashboard, seat, *_ = pages_of_a_fight(staff, "paliers")
    character = Character.objects.get(name="Aude")
    sheet = character.get_absolute_url()
    log = reverse("combats:log", args=[Combat.objects.latest("pk").slug])
    browser.post(sheet + "portrait/", picture())
    character.refresh_from_db()
    token = Signature.objects.get_or_create(character=character)[0].token
    images = [character.portrait_url, reverse("characters:signature", args=[token, "wide"])]
    following = [f"{page}now/" for page in (dashboard, seat, log)]
    others = [f"{log}card-1.png", f"{log}summary/", f"{sheet}history/", duel().link("Nightmare") + "post/"]
    return [*following, *images, *others, "/links/forget/", "/rules/custom-un/v1/"]


def test_the_site(visit, staff, player):
    walker = Walker(visit(staff), SEEDS, IS_THOROUGH, lambda form: in_the_admin(form) or in_imports(form))
    tour(walker, staff, player)
    walker.explore(Form.to("/"), again=True)
    walker.explore(*map(Form.to, unlinked_pages(walker.browser, staff)))
    walker.browser = visit()
    walker.explore(Form.to("/sign-in/"))
    assert_no_fault(walker)
    assert {
        one for one in routes() if not one.startswith(("admin:", "spreadsheets:"))
    } - walker.routes == set()


def test_imports(visit, staff):
    walker = Walker(visit(staff), SEEDS, IS_THOROUGH, lambda form: not in_imports(form))
    url = reverse("spreadsheets:upload", args=["paliers-monsters"])
    file = SimpleUploadedFile("a.csv", b"Nom;Niveau\nOurs;3")
    preview = walker.browser.post(url, {"file": file}).url
    walker.explore(*map(Form.to, [f"{preview}report.csv", preview, url, reverse("spreadsheets:index")]))
    assert_no_fault(walker)
    assert {one for one in routes() if one.startswith("spreadsheets:")} - walker.routes == set()


@pytest.mark.parametrize("system", ["memtis", "kiukuni", "custom"] if IS_THOROUGH else ["custom"])
def test_the_forms_of_another_system(visit, staff, system):
    walker = Walker(visit(staff), SEEDS, IS_THOROUGH, lambda form: not BY_SYSTEM.match(form.match.view_name))
    pages = pages_of_a_fight(staff, system)
    editors = [reverse("rulesets:editor", args=[one.slug]) for one in Ruleset.objects.all()]
    walker.explore(*map(Form.to, pages + editors), again=True)
    assert_no_fault(walker)
    assert {"combats:play", "combats:declare", "combats:end", "characters:edit"} <= walker.routes


def test_the_admin(visit, staff):
    """Its lists share their code, so a quick walk takes three: sheets, combats, and one with rows inside."""

    def is_walked(text):
        return IS_THOROUGH or not re.search(
            r"(equipment|auth|characters)[/_](?!character|paliersgearkind)\w", text
        )

    pages_of_a_fight(staff, "custom" if IS_THOROUGH else "paliers")
    walker = Walker(
        visit(staff), SEEDS, IS_THOROUGH, lambda form: not in_the_admin(form) or not is_walked(form.path)
    )
    walked = [one for one in routes() if one.startswith("admin:") and is_walked(one)]
    walker.explore(Form.to("/admin/"))
    walker.explore(*map(Form.to, unlinked_admin_pages(set(walked) - walker.routes)))
    assert_no_fault(walker)
    assert set(walked) - walker.routes == {
        "admin:login",
        "admin:password_change",
    }  # ours have their addresses


def unlinked_admin_pages(names):
    """Such as the page that would delete a row that may only be retired."""
    for name, args in product(sorted(names), ([], [1], [1, 1])):
        with suppress(NoReverseMatch):
            yield reverse(name, args=args)
