"""Sends every POST that changes something twice. The second must get the same answer, and change nothing."""

from itertools import count

from django.apps import apps
from django.urls import URLResolver, get_resolver, resolve

from characters.models import Character
from equipment.rulesets import Ruleset
from rpgcombat.community.models import AnsweredRequest
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on
from tests.tour import tour

ONLY_READ = """
combats:home combats:search combats:dashboard combats:dashboard_now combats:links combats:player_now
combats:log combats:log_now combats:post combats:card combats:round_card combats:image combats:summary
combats:player_home combats:player_sheet combats:challenge_now combats:player_post
combats:dice combats:export combats:simulation combats:scenario
combats:balance combats:encounters combats:manifest combats:service_worker
characters:list characters:bestiary characters:sheet characters:history characters:picture
characters:signature
spreadsheets:index spreadsheets:export spreadsheets:template spreadsheets:report
rulesets:editor rulesets:trial rulesets:versions rulesets:version rulesets:export
community:look_colours community:look_stylesheet community:look_picture
backups combats:feed combats:stage_before
"""


class Presser:
    def __init__(self, browser):
        self.browser, self.ids, self.routes = browser, count(), set()

    def send(self, url, files=dict, **fields):
        headers, kept = {"Press-Id": str(next(self.ids))}, AnsweredRequest.objects.count()
        first = self.browser.post(url, fields | files(), headers=headers)
        assert AnsweredRequest.objects.count() == kept + 1, (url, text_of(first))
        rows = _rows()
        second = self.browser.post(url, fields | files(), headers=headers)
        assert (second.status_code, second.content) == (first.status_code, first.content), url
        assert second.get("Location") == first.get("Location"), url
        assert _rows() == rows, url
        self.routes.add(resolve(url.split("?")[0]).view_name)
        return first

    def form(self, url, **changes):
        return self.send(url, **values_on(self.browser.get(url)) | changes)


def _rows():
    changing = (one for one in apps.get_models() if one._meta.app_label in ("combats", "community"))
    sheets = list(Character.objects.values_list("pk", "revision"))
    return [
        sheets,
        list(Ruleset.objects.values_list("pk", "revision")),
        *(list(one.objects.order_by("pk").values_list()) for one in changing),
    ]


def _routes(patterns, namespace=""):
    for one in patterns:
        if isinstance(one, URLResolver):
            yield from _routes(one.url_patterns, f"{one.namespace}:" if one.namespace else namespace)
        elif one.name and not hasattr(one.callback, "repeatable"):
            yield namespace + one.name


def test_every_route_that_changes_something_does_so_once(visit, staff, player):
    press = Presser(visit(staff))
    tour(press, staff, player)
    routes = {
        one for one in _routes(get_resolver().url_patterns) if not one.startswith(("admin:", "reference:"))
    }
    assert routes - press.routes == set(ONLY_READ.split())
