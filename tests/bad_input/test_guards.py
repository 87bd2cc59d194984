import pickle
from io import BytesIO

import pytest
from django.db.models import Q
from django.urls import reverse

from characters.models import Character
from rpgcombat.community.models import Member
from rpgcombat.handler import Handler
from tests.combats.table import Table

HUGE = 10**25


def test_a_value_that_no_column_can_hold_matches_no_row(staff):
    mine = Character.objects.filter(pk=Table(staff).sheet("Brann").pk)
    mine.update(owner=staff)
    never = {"pk__in": [HUGE], "owner": HUGE, "owner__in": [-HUGE], "owner__gte": HUGE, "owner__lt": -HUGE}
    never |= {"name": "Brann\0", "name__in": ["\0"], "name__icontains": "\0", "owner__username__iexact": "\0"}
    always = {"owner__in": [str(HUGE), staff.pk], "owner__lt": HUGE, "name__in": ["\0", "Brann"]}
    for lookups, count in ((never, 0), (always, 1)):
        for test in lookups.items():
            assert (mine.filter(test).count(), mine.exclude(Q(test)).count()) == (count, 1 - count), test
    assert pickle.loads(pickle.dumps(mine.filter(**always))).filter().exists()


def test_a_huge_id_is_refused_beside_its_field(visit, staff, gm):
    table = Table(staff)
    assert "co_gms" in table.post(visit(staff), "settings", co_gms=HUGE).context["form"].errors


def test_a_request_must_be_in_utf8(visit, staff):
    browser = visit(staff)

    def rename(charset):
        body = b'--b\r\nContent-Disposition: form-data; name="forum_name"\r\n\r\nTom+2AA-\r\n--b--\r\n'
        kind = f"multipart/form-data; boundary=b; charset={charset}"
        return browser.generic("POST", reverse("community:account"), body, kind)

    for charset in ("utf-7", "utf-16", "unicode_escape", "hex", "idna", "undefined"):
        assert "could not read this request" in rename(charset).text, charset
    assert Member.objects.get().forum_name == ""
    assert [rename(charset).status_code for charset in ("UTF8", "unknown")] == [302, 302]
    assert Member.objects.get().forum_name == "Tom+2AA-"


@pytest.mark.parametrize("charset", ["unknown", "hex", "undefined", "a%00"])
def test_a_content_type_that_cannot_be_read_is_no_error(charset):
    kind = f"text/plain; name*={charset}''%41".encode()
    scope = {"method": "POST", "path": "/", "headers": [(b"content-type", kind)]}
    request, refusal = Handler().create_request(scope, BytesIO())
    assert request.content_type == "text/plain" if request else refusal.status_code == 400


@pytest.mark.parametrize("page", ["characters_character", "auth_group"])
def test_the_admin_refuses_what_its_lists_never_send(visit, staff, page):
    browser, url = visit(staff), reverse(f"admin:{page}_changelist")
    for ticked in ("x", HUGE, ""):
        assert browser.post(url, {"action": "retire", "_selected_action": ticked}).status_code == 400
    for query in ({"name__regex": "("}, {"id__range": f"1,{HUGE}"}):
        assert browser.get(url, query).status_code == 400
    assert browser.get(f"{url}1/change/?_to_field=").status_code == 400
    for query in ({"id__in": HUGE}, {"name": "\0"}):
        assert browser.get(url, query).context["cl"].result_count == 0
