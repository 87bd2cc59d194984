import pytest

from .pastes import answers, outcome, phpbb, roster


@pytest.mark.parametrize(
    "text",
    [
        *("Brann fuit", "Brann prend la fuite.", "Brann s'enfuit !", "Je fuis", "Action : fuite"),
        *("Brann flees", "Brann runs away.", "I flee!", "Brann fuit le combat", "Brann : fuit"),
        "Les loups sont trop nombreux, et la nuit tombe.\nHRP : Brann prend la fuite",
    ],
)
def test_a_plain_flight_is_read(text):
    assert outcome(phpbb(("Brann", text))) == ["Brann: flee"]


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_in_every_system(system):
    against = roster(system)
    name = against.state.fighter(1).name
    assert outcome(f"{name} prend la fuite", against) == [f"{name}: flee"]


@pytest.mark.parametrize(
    "text",
    [
        *("Brann ne fuit pas", "Brann fuit ?", "Le Loup A fuit", "Brann fuit le regard du Loup A"),
        *("Si ça tourne mal, Brann fuit", "Brann fuyait.", "Ysée fuit", "Brann never flees", "« Je fuis ! »"),
    ],
)
def test_nobody_is_made_to_flee_on_a_doubt(text):
    assert "Brann: flee" not in outcome(phpbb(("Brann", text)))


def test_a_flight_told_as_a_story_is_offered():
    assert answers(phpbb(("Brann", "Brann lâche sa hache et s'enfuit vers le village.")))[0] == "Brann: flee"


@pytest.mark.parametrize("text", ["Ysée s'enfuit dans les bois.", "Ysée prend la fuite vers la sortie."])
def test_it_needs_no_header(text):
    assert answers(text)[0] == "Ysée de Valombre: flee"
    among_others = f"Brann attaque le Loup A.\n{text}\nNightmare attaque le Loup B."
    assert outcome(among_others) == ["Brann: attack Loup A", "Ysée de Valombre?", "Nightmare: attack Loup B"]
