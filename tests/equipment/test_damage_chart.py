import pytest
from django.urls import reverse

from equipment.paliers.tables import PaliersKind

CHART = "admin:equipment_palierskind_chart"
HITS_AND_CRITICALS = 34 / 36


def means(response):
    return {
        curve.kind.key: [point.value for point in curve.points]
        for curve in response.context["chart"]["curves"]
    }


def test_the_chart_shows_each_kind_s_mean_and_the_slips_of_the_tables(staff, visit):
    found = means(visit(staff).get(reverse(CHART)))
    assert found["slow_ranged"] == pytest.approx([55 * HITS_AND_CRITICALS] * 10, rel=0.04)
    assert found["one_handed"][0] == pytest.approx(2.5 * (HITS_AND_CRITICALS + 33 / 36 * 21 / 36), rel=0.05)
    assert found["staff"][3] < found["staff"][2]


def test_it_follows_the_chosen_armour_and_an_edit_of_the_tables(staff, visit):
    PaliersKind.objects.get(key="two_handed").tiers.filter(number=2).update(dice="100")
    light = PaliersKind.objects.get(key="light")
    found = means(visit(staff).get(reverse(CHART), {"armour": light.pk, "tier": 10}))
    assert found["two_handed"][1] == pytest.approx(100 * HITS_AND_CRITICALS - 10 * 33 / 36, rel=0.04)
    assert found["one_handed"][0] == 0


def test_it_is_beside_the_tables_with_coordinates_that_french_leaves_alone(staff, visit):
    bow = PaliersKind.objects.get(key="slow_ranged")
    for page in (
        reverse("admin:equipment_palierskind_changelist"),
        reverse("admin:equipment_palierskind_change", args=[bow.pk]),
    ):
        assert 'cx="11.1%"' in visit(staff, "fr").get(page).text


@pytest.mark.parametrize("query", [{"armour": "9" * 30}, {"armour": "\0"}, {"tier": "11"}])
def test_a_bad_choice_shows_an_error(staff, visit, query):
    assert "errorlist" in visit(staff).get(reverse(CHART), query).text


def test_it_is_for_staff(visit, gm, player):
    assert [visit(member).get(reverse(CHART)).status_code for member in (gm, player, None)] == [302] * 3
