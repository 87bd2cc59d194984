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
        ("Brann", "PV : 50 | Attaque → Loup A", "Brann: attack Loup A"),
        ("Brann", f"Brann tente « {'a' * 501} »", "Brann?"),
        ("Brann", "Brann fonce regarder le Loup A", "Brann?"),
    ],
)
def test_rules_that_the_voices_never_call_on(author, text, expected):
    assert outcome(phpbb((author, text))) == [expected]


def test_another_kind_of_potion_is_a_question():
    assert outcome(phpbb(("Aude", "Je bois une potion de force")), roster("memtis")) == ["Aude?"]


@pytest.mark.parametrize("before", ["remercie Ysée pour la carapace", "sourit à Ysée", "rejoint Ysée"])
def test_a_friend_named_before_drinking_does_not_get_the_potion(before):
    assert outcome(phpbb(("Brann", f"Brann {before} et boit sa potion."))) == ["Brann: use Potion"]


@pytest.mark.parametrize("denial", ["pas sur moi", "pas pour moi", "mais pas sur Brann"])
def test_saying_whom_it_is_not_for_leaves_the_target_open(denial):
    assert outcome(phpbb(("Éléonore", f"Soin, {denial}"))) == ["Éléonore?"]


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        ("Éléonore", "Elle rejoint Brann et se soigne", "Éléonore: cast Soin"),
        ("Nightmare", "Nightmare rejoint Ysée et utilise une potion", "Nightmare?"),
        ("Brann", "Brann fuit le Loup A et attaque", "Brann?"),
        ("Brann", "Brann laisse le Loup A et attaque", "Brann?"),
        ("Ysée", "Carapace, mais je soigne Brann", "Ysée de Valombre?"),
        ("Brann", "Loup A mort, j'attaque", "Brann?"),
        ("Ysée", "Je troque ma carapace pour un soin. Cible : Brann", "Ysée de Valombre?"),
    ],
)
def test_what_is_named_first_is_not_always_meant(author, text, expected):
    assert outcome(phpbb((author, text))) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        *("Brann arrête d'attaquer le Loup A", "Brann a peur d'attaquer le Loup A"),
        *("Impossible d'attaquer le Loup A", "Brann stops attacking Loup A"),
        *("Attaquez le Loup A !", "Il faut qu'on attaque le Loup A", "Everyone attack Loup A"),
        "J'attaque le frère du Loup A",
    ],
)
def test_a_verb_and_a_foe_are_not_always_an_attack_on_it(text):
    assert outcome(phpbb(("Brann", text))) == ["Brann?"]
