import re

import pytest
from django import forms
from django.http import QueryDict

from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import Member
from rpgcombat.community.searching import FEW, WHOLE, MultiPicker, Picker, answer_search, matching

ODD = ["Zéphyr d’Œuvre", "Rat", "Сергей", "Pur à 100%", *(f"Grand rat {number}" for number in range(FEW))]


class PartyForm(forms.Form):
    chief = Picker(Member.objects.filter(is_active=True), search_in=["username"], required=False)
    party = MultiPicker(Member.objects.filter(is_active=True), search_in=["username"], required=False)


def add(names, **columns):
    rows = Member.objects.bulk_create(Member(username=one, folded_name=one, **columns) for one in names)
    return {row.username: row.pk for row in rows}


@pytest.fixture
def members(db):
    return add([*ODD, *(f"Abel {number:02}" for number in range(WHOLE))]) | add(
        ["Rat parti"], is_active=False
    )


def drawn(html):
    return re.findall(r'(?:<option value="\d+"[^>]*|type="checkbox"[^>]*><span)>([^<]+)', str(html))


def test_a_short_list_is_drawn_as_django_draws_it(db):
    add(ODD)
    rows = Member.objects.all()

    class Plain(forms.Form):
        chief = forms.ModelChoiceField(rows, required=False)
        party = forms.ModelMultipleChoiceField(rows, required=False, widget=forms.CheckboxSelectMultiple)

    assert str(PartyForm()) == str(Plain())


@pytest.mark.parametrize("name", ["chief", "party"])
def test_a_long_list_has_what_is_chosen_or_stored_and_a_first_few(members, name):
    form = PartyForm(QueryDict(f"{name}={members['Rat']}"), initial={name: members["Сергей"]})
    assert drawn(form[name]) == ["Rat", "Сергей", *(f"Abel {number:02}" for number in range(FEW))]
    assert f">{WHOLE + len(ODD)} names" in str(form[name])


def test_a_search_ignores_case_accents_and_order(members):
    for query, names in {"d'oeu ZEPH": ODD[:1], "Сергей": ODD[2:3], "%": ODD[3:4], "_\0": []}.items():
        assert [one.username for one in matching(Member.objects.all(), query, ["username"])] == names


@pytest.mark.parametrize("name", ["chief", "party"])
def test_an_answer_has_only_what_the_field_offers_with_the_best_match_first(members, rf, name):
    form = PartyForm(initial={name: members["Сергей"]})
    html = answer_search(rf.get("/", {f"find-{name}": "RAT"}), form).text
    assert (drawn(html)[:2], len(drawn(html))) == (["Rat", "Grand rat 0"], FEW)
    assert f"Found: {FEW + 1}. The first {FEW}" in html
    assert answer_search(rf.get("/"), PartyForm()) is None
    assert answer_search(rf.get("/", {"find-other": "rat"}), PartyForm()).status_code == 404


def test_a_row_that_was_never_drawn_is_accepted_at_one_query(members, django_assert_num_queries):
    form = PartyForm(QueryDict(f"chief={members['Rat']}&party={members['Сергей']}"))
    with django_assert_num_queries(2):
        assert form.is_valid()


def test_a_row_that_is_not_offered_is_refused_and_not_named(members):
    for value in (members["Rat parti"], "9" * 25, "x", "%00", "²"):
        form = PartyForm(QueryDict(f"chief={value}&party={value}"))
        assert set(form.errors) == {"chief", "party"}
        assert "Rat parti" not in str(form)


def test_without_javascript_sending_the_form_searches(members):
    form = PartyForm(QueryDict(f"find-party=zephyr&find-chief=&party={members['Rat']}"))
    assert list(form.errors) == ["party"]
    assert drawn(form["party"]) == ["Rat", ODD[0]]


def test_a_conflict_names_the_stored_row(members):
    sent = QueryDict(f"initial-chief={members['Abel 00']}&chief={members['Rat']}")
    form = keep_newer_work(PartyForm(sent, initial={"chief": members["Сергей"]}))
    assert "“Сергей”" in form.errors["chief"][0]
