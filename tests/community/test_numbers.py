import pytest
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.urls import reverse

from characters.models import Character
from equipment.number_fields import WeightFormField
from rpgcombat.community.numbers import NumberField
from tests import rulesets
from tests.equipment.admin_pages import url
from tests.equipment.page_forms import submit


@pytest.mark.parametrize(
    ("typed", "read"),
    [("1 000", 1000), ("1.000.000", 10**6), ("−5", -5), ("+5", 5), ("12,0", 12), (" ", None)],
)
def test_a_form_reads_a_number_as_the_importer_does(typed, read):
    assert NumberField(required=False).clean(typed) == read


@pytest.mark.parametrize("field", [NumberField(), WeightFormField()])
@pytest.mark.parametrize("typed", ["1.000", "1,000"])
def test_a_mark_before_three_digits_is_not_guessed(field, typed):
    with pytest.raises(ValidationError, match="ambiguous"):
        field.clean(typed)


def test_a_sheet_says_how_to_write_a_thousand(visit, gm):
    assert "Write 1000 or 1." in submit(visit(gm), reverse("characters:new"), name="Aël", xp="1.000").text


def test_no_page_leaves_a_number_to_the_browser(visit, staff):
    ninja = rulesets.sheet(rulesets.published(), "Kaito")
    browser, monsters = visit(staff), [ninja, *Character.objects.filter(key__endswith="-loup")]
    pages = ["/settings/", *(reverse("characters:edit", args=[one.pk]) for one in monsters)]
    for model in admin.site._registry:
        if model._meta.app_label in ("equipment", "characters"):
            rows = admin.site.get_model_admin(model).get_queryset(browser.get("/settings/").wsgi_request)
            pages.append(url(model, "change", rows.first().pk))
    for page in pages:
        response = browser.get(page)
        assert (response.status_code, 'type="number"' in response.text) == (200, False), page
