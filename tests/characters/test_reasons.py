from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from characters.models import Character
from characters.refusals import SheetDeniedError
from characters.services import sheets
from rpgcombat.community.models import Member
from tests.characters.combat_end import changed_since
from tests.combats.table import Table
from tests.equipment.page_forms import submit, values_on

WHY = "Trop de <b>PV</b>"
SHOWN = "Reason: Trop de &lt;b&gt;PV&lt;/b&gt;"


def url(name, character):
    return reverse(f"characters:{name}", args=[character.pk])


def awaits_approval(browser, character):
    return character in browser.get("/").context["to_approve"]


@pytest.mark.parametrize(
    ("page", "typed"), [("edit", {"xp": 7}), ("edit", {}), ("retire", {}), ("refuse", {})]
)
def test_a_reason_is_read_by_gms_and_the_player_alone(browser, visit, draft, player, page, typed):
    assert submit(browser, url(page, draft), reason=WHY, **typed).status_code == 302
    stranger = visit(Member.objects.create_user("Curieux"))
    for name in ("sheet", "history"):
        seen = [SHOWN in one.get(url(name, draft)).text for one in (browser, visit(player), stranger)]
        assert seen == [True, True, False]


def test_a_reason_alone_is_no_change_and_others_find_no_trace_of_it(browser, visit, player, nightmare):
    earlier = timezone.now() - timedelta(hours=1)
    submit(browser, url("edit", nightmare), reason=WHY)
    for name in ("sheet", "history"):
        seen = [len(one.get(url(name, nightmare)).context["changes"]) for one in (browser, visit(player))]
        assert seen == [1, 0]
    assert not changed_since(nightmare, earlier)


def test_an_edit_in_the_admin_takes_a_reason(visit, staff, nightmare):
    submit(visit(staff), reverse("admin:characters_character_change", args=[nightmare.pk]), xp=9, reason=WHY)
    assert nightmare.changes.get().reason == WHY


def test_a_refused_player_learns_why_and_asks_again_by_saving(browser, visit, draft, player):
    own = visit(player)
    opened_before = values_on(own.get(url("edit", draft)))
    submit(browser, url("refuse", draft), reason=WHY)
    assert all(SHOWN in own.get(page).text for page in ("/", url("edit", draft)))
    own.post(url("edit", draft), opened_before | {"xp": 1})
    submit(browser, url("edit", draft), xp=2)
    assert not awaits_approval(browser, draft)
    submit(own, url("edit", draft), xp=3)
    assert awaits_approval(browser, draft)
    assert SHOWN not in own.get("/").text


def test_a_refusal_needs_a_reason_and_the_sheet_as_it_was_read(browser, visit, draft, player):
    assert submit(browser, url("refuse", draft), reason=" ").status_code == 422
    read = values_on(browser.get(url("refuse", draft)))
    submit(visit(player), url("edit", draft), xp=3)
    page = browser.post(url("refuse", draft), read | {"reason": "Trop fort"})
    assert "has changed since" in page.text
    assert "Trop fort" in page.text
    assert awaits_approval(browser, draft)


def test_only_a_gm_refuses_and_only_a_draft(browser, draft, player, gm):
    with pytest.raises(SheetDeniedError):
        sheets.refuse(draft, player, draft.revision, WHY)
    sheets.refuse(draft, gm, draft.revision, WHY)
    sheets.approve(draft, gm, draft.revision)
    assert "no longer waits" in submit(browser, url("refuse", draft), reason=WHY).text
    draft.refresh_from_db()
    assert (draft.approved, draft.refused) == (True, False)


def test_a_retirement_is_on_the_players_home_page_for_a_while(browser, visit, mine, player):
    browser.post(url("retire", mine), {"reason": WHY})
    assert SHOWN in visit(player).get("/").text
    mine.changes.update(made_at=timezone.now() - timedelta(days=31))
    assert SHOWN not in visit(player).get("/").text


def test_the_home_page_makes_as_many_queries_for_many_setbacks_as_for_one(visit, party, player, gm):
    own, counts = visit(player), []
    own.get("/")
    for sheet in party.values():
        Character.objects.filter(pk=sheet.pk).update(owner=player)
        sheets.set_retired(sheet, gm, True, reason=WHY)
        with CaptureQueriesContext(connection) as queries:
            assert own.get("/").text.count(SHOWN) == len(counts) + 1
        counts.append(len(queries))
    assert counts[0] == counts[-1]


def test_an_earlier_retirement_lends_its_reason_to_no_later_one(browser, mine, gm):
    browser.post(url("retire", mine), {"reason": WHY})
    sheets.set_retired(mine, gm, False)
    sheets.set_retired(mine, gm, True)
    assert browser.get(url("sheet", mine)).context["setback"].reason == ""


def test_a_player_with_no_account_reads_why_from_their_link(browser, visit, gm):
    table = Table(gm)
    table.add("Brann")
    browser.post(url("retire", table.sheet("Brann")), {"reason": WHY})
    assert SHOWN in visit().get(table.link("Brann") + "sheet/").text
