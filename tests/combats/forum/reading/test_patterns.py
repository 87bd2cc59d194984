import pytest

from combats.forum.reading.text.patterns import Rule
from combats.forum.reading.text.terms import Role


@pytest.mark.parametrize(
    ("pattern", "holds"),
    [
        ("VERB ARTICLE [NAME]", True),
        ("VERB [NAME]", False),
        ("VERB ARTICLE? ONTO? [NAME] EDGE", True),
        ("EDGE .* [NAME&FOE]", True),
        ("EDGE !VERB* [NAME]", False),
        ("le [THING|NAME]", True),
        ("la [NAME]", False),
        ("[NAME&!FOE|SELF]", False),
        ("[NAME] . .", False),
    ],
)
def test_a_pattern_looks_at_a_terms_neighbours(pattern, holds):
    tags = [{Role.EDGE}, {Role.VERB}, {Role.ARTICLE, "=le"}, {Role.NAME, Role.FOE}, {Role.EDGE}]
    assert Rule(pattern, "+AIMED").matches(tags) == [3] * holds


def test_a_misspelt_role_is_refused():
    with pytest.raises(KeyError):
        Rule("[NAEM]", "+AIMED")
