import pytest

from .pastes import answers, outcome, phpbb, roster

CHARGE = "Aude: move Loup B, attack Loup B, attack Loup B"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("avance, attaque Loup B ×2", CHARGE),
        ("J'avance puis j'attaque deux fois le Loup B", CHARGE),
        ("Aude avance vers le Loup B et attaque → Loup B x2", CHARGE),
        ("Aude advances, attacks Loup B twice", CHARGE),
        ("1. avance → Loup B\n2. attaque Loup B\n3. attaque Loup B", CHARGE),
        ("Actions :\n- avance\n- attaque Loup B ×2", CHARGE),
        ("[list][*]avance[*]attaque Loup B ×2[/list]", CHARGE),
        ("Aude avance de 2, attaque → Loup A", "Aude: move Loup A, move Loup A, attack Loup A"),
        ("Aude va en position 2", "Aude: move 1, move 2"),
        ("Aude recule", "Aude: move -1"),
        ("Aude dégaine son arc, tire sur le Loup A avec son arc", "Aude: switch Arc court, attack Loup A"),
        (
            "Aude boit une potion, donne une potion à Maël",
            "Aude: use Potion de soin, give Potion de soin Maël",
        ),
        ("Aude porte secours à Iris", "Aude: aid Iris"),
        ("Aude avance et achève l'Ogre", "Aude: move Ogre, attack True Ogre"),
        ("Aude avance, attaque l'Ogre", "Aude?"),
        ("Aude attaque → Loup A", "Aude?"),
        ("Aude avance, attaque → Loup B avec son arc", "Aude?"),
        ("Aude avance, attaque → Loup B ×4", "Aude?"),
        ("Aude avance, attaque → Loup B puis s'enfuit", "Aude?"),
        ("Aude se déplace", "Aude?"),
        ("Aude va en position 9999", "Aude?"),
        ("Aude avance\nAude attaque → Loup B", "Aude?"),
        ("Aude boit une potion\nAude recule", "Aude?"),
        ("Aude boit une potion. Elle s'enfuit vers le Loup A et le frappe.", "Aude?"),
        ("Aude boit une potion\nEDIT : Aude recule", "Aude: move -1"),
    ],
)
def test_memtis_queues(text, expected):
    assert outcome(phpbb(("Aude", text)), roster("memtis")) == [expected]


def test_two_lines_are_offered_as_one_turn_or_as_a_change_of_mind():
    assert answers("Aude boit une potion\nAude recule", roster("memtis")) == [
        "Aude: use Potion de soin, move -1",
        "Aude: move -1",
        "Aude: use Potion de soin",
    ]
    assert answers("Aude avance\nAude attaque → Loup B", roster("memtis"))[0] == (
        "Aude: move Loup B, attack Loup B"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Aude attaque → Garde A", "Aude: attack Garde A"),
        ("Aude : Estoc → Garde A", "Aude: attack Estoc Garde A"),
        ("Aude attaque le Garde A d'un coup de taille", "Aude: attack Taille Garde A"),
        ("Aude attaque (estoc) → Troll, puis se repose", "Aude: attack Estoc Troll, rest"),
        ("Action 1 : Aude attaque → Troll\nAction 2 : repos", "Aude: attack Troll, rest"),
        ("Aude attaque → Troll\nSeconde action : boit une potion", "Aude: attack Troll, use Potion"),
        ("Aude attaque le Troll en visant la tête", "Aude: attack tête Troll"),
        ("Aude attacks Troll, aiming at the head", "Aude: attack head Troll"),
        ("Aude attaque → Troll, vise « le nez » car « il dépasse »", "Aude: attack il dépasse le nez Troll"),
        ("Aude garde Maël", "Aude: guard Maël"),
        ("Aude immobilise le Garde B", "Aude: restrain Garde B"),
        ("Maël lance Éclair sur le garde B", "Maël: cast Éclair Garde B"),
        ("Aude immobilise le Troll", "Aude?"),
        ("Aude attaque le Troll à la tête", "Aude?"),
        ("Aude protège Maël du Troll", "Aude: guard Maël"),
        ("Aude se protège", "Aude?"),
        ("Seconde action : Aude attaque → Troll", "Aude?"),
        ("Maël attaque → Troll, puis se repose", "Maël?"),
    ],
)
def test_kiukuni_actions(text, expected):
    assert outcome(text, roster("kiukuni")) == [expected]
