import pytest

from combats.forum.reading.text.patterns import Rule
from combats.forum.reading.text.terms import Role

from .pastes import outcome, phpbb, roster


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


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        ("Nightmare", "Je bois une Potion de Soin", "Nightmare: use Potion"),
        ("Brann", "Le Loup A venait de tomber que je frappe le Loup B", "Brann: attack Loup B"),
        ("Brann", "vu que le Loup A saigne Brann attaque le Loup B", "Brann: attack Loup B"),
        ("Brann", "Brann fonce regarder le Loup A", "Brann?"),
    ],
)
def test_rules_that_the_voices_never_call_on(author, text, expected):
    assert outcome(phpbb((author, text))) == [expected]


def test_another_kind_of_potion_is_a_question():
    assert outcome(phpbb(("Aude", "Je bois une potion de force")), roster("memtis")) == ["Aude?"]
