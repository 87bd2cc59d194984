from datetime import UTC, datetime

import pytest
from django.template import engines
from django.utils import timezone, translation


@pytest.mark.parametrize(
    ("language", "day", "written", "expected"),
    [
        ("fr", 1, "date", "1er janvier 2027"),
        ("fr", 1, "date:'l j F'", "vendredi 1er janvier"),
        ("fr", 1, "date:'DATETIME_FORMAT'", "1er janvier 2027 à 9\xa0h\xa005"),
        ("fr", 1, "date:'SHORT_DATE_FORMAT'", "01/01/2027"),
        ("fr", 1, "date:'c'", "2027-01-01T09:05:00+00:00"),
        ("fr", 21, "date", "21 janvier 2027"),
        ("en", 1, "date:'l j F'", "Friday 1 January"),
    ],
)
def test_only_the_first_of_a_french_month_is_an_ordinal(language, day, written, expected):
    page = engines["django"].from_string("{{ moment|" + written + " }}")
    with translation.override(language), timezone.override(UTC):
        assert page.render({"moment": datetime(2027, 1, day, 9, 5, tzinfo=UTC)}) == expected


def test_the_first_of_the_month_is_the_forums_own():
    page = engines["django"].from_string("{{ moment|date }}")
    with translation.override("fr"), timezone.override("Europe/Paris"):
        assert page.render({"moment": datetime(2026, 12, 31, 23, 30, tzinfo=UTC)}) == "1er janvier 2027"
        assert page.render({"moment": None}) == ""
