import pytest

from combats.forum.reading.reader import read

from .pastes import answers, outcome, phpbb, roster

ON_A, ON_B = "Brann: attack Loup A", "Brann: attack Loup B"
LAYOUTS = {
    "no header": lambda then: f"Brann attaque → Loup A\n{then}",
    "one post": lambda then: phpbb(("Brann", f"J'attaque Loup A\n\n{then}")),
    "two posts": lambda then: phpbb(("Brann", "J'attaque Loup A"), ("Brann", then)),
    "a stranger": lambda then: phpbb(("Kevin", "Brann attaque → Loup A"), ("Kevin", then)),
    "discord": lambda then: f"Brann — Aujourd’hui à 21:04\nattaque → Loup A\n[21:05]\n{then}",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    "then",
    [
        *("EDIT : non finalement le B", "EDIT : plutôt le B", "*B", "B*", "le B pardon", "Oups, le B."),
        *("*Loup B", "Loup B*", "(enfin, le B)", "je voulais dire B", "Pas le A, le B", "EDIT : Loup B"),
        *("Edit: B instead", "I meant B", "sorry, B", "make that B", "Le B vu que le A est déjà pris"),
        *("EDIT : l'autre loup", "non, l'autre", "the other one", "Je me suis trompé de loup"),
        *("mauvaise cible", "EDIT : celui qui boite", "J'attaque le B", "→ B"),
        *("Il est mort, le Loup B alors", "MAJ : je reste en retrait", "ETA: going for Loup B"),
        "PS : prenez le Loup B pour cible",
    ],
)
def test_an_amended_target_is_asked_about_and_offered(layout, then):
    assert "Brann?" in outcome(layout(then))
    assert ON_A not in outcome(layout(then))
    [question] = [one for one in read(layout(then), roster()).findings if one.fighter]
    assert {7, 8} <= {answer.actions[0].target for answer in question.answers}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    "then",
    [
        *("EDIT : fautes corrigées", "Edit: typos", "EDIT : désolé pour le retard", "A vous !", "A+"),
        *("Finalement, la nuit tombe sur le col.", "Il l'a bien cherché.", "— Non !", "« Non ! »"),
        *("Merci Ysée !", "PS : bien joué Ysée !", "@Nightmare à toi", "Il y en a."),
        "Le Loup B, mince et nerveux, tourne autour d'eux.",
        *("Il a plutôt fière allure.", "Encore.", "L'autre rive est loin.", "Brann", "Il respire deux fois."),
    ],
)
def test_prose_and_proofreading_leave_the_action_alone(layout, then):
    assert outcome(layout(then)) == [ON_A]


def test_an_amendment_keeps_the_spell():
    assert answers("Éléonore lance Brasier → Loup A\nEDIT : plutôt le B") == [
        "Éléonore: cast Brasier Loup B",
        "Éléonore: cast Brasier Loup A",
    ]
    assert answers("Éléonore lance Soin → Brann\n*Nightmare")[0] == "Éléonore: cast Soin Nightmare"


def test_another_players_afterthought_amends_nothing():
    assert outcome(phpbb(("Brann", "J'attaque Loup A"), ("Nightmare", "plutôt le B")))[0] == ON_A


@pytest.mark.parametrize(
    "text",
    [
        "Il tend la fiole à Ysée, qui agonise.\n\nPotion",
        "Potion\nIl la glisse entre les lèvres d'Ysée.",
        "Ysée s'effondre. Il accourt.\nJ'utilise une potion",
        "Il se tourne vers Ysée. Nightmare utilise Potion",
        "« Tiens bon, Ysée ! »\nAction : Potion",
        "Il regarde Ysée et murmure.\nPotion",
        "Ysée, attrape !\nPotion",
        "Ysée est à terre.\nPotion",
        "Potion\n(pas pour moi)",
        "Antidote → Ysée\nEDIT : Potion",
        "He hands Ysée the vial.\nPotion",
        "Il lui tend sa dernière fiole.\nPotion",
    ],
)
def test_a_receiver_in_the_story_is_offered(text):
    offered = answers(phpbb(("Nightmare", text)))
    assert {"Nightmare: use Potion Ysée de Valombre", "Nightmare: use Potion"} <= set(offered)


@pytest.mark.parametrize(
    "text",
    [
        "Ysée crie quelque chose, au loin.\nPotion",
        "Il tourne le dos au Loup A et sort une fiole.\nPotion",
        "Il sourit à Ysée.\nJe bois une potion",
        "Il sourit à Ysée.\nPotion sur moi",
    ],
)
def test_a_story_with_no_receiver_leaves_it_for_oneself(text):
    assert outcome(phpbb(("Nightmare", text))) == ["Nightmare: use Potion"]


def in_reach():
    known = roster("memtis")
    for fighter in known.state.fighters:
        fighter.position = 0
    return known


def attacks(letters):
    return "Aude: " + ", ".join(f"attack Loup {letter}" for letter in letters)


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        ("Aude attaque Loup B (3 PA)", "BBB"),
        ("Aude attacks Loup B (2 AP)", "BB"),
        ("attaque Loup B et garde 1 PA", "BBB"),
        ("attaque Loup B\nx3", "BBB"),
        ("attaque Loup B\n(3 PA)", "BBB"),
        ("attaque Loup B\nEDIT : deux fois", "BB"),
        ("attaque Loup B\nattaque Loup B", "BB"),
        ("attaque → Loup B\nattaque → Loup B\nattaque → Loup B", "BBB"),
        ("attaque Loup B\nEt une deuxième fois !", "BB"),
        ("J'attaque Loup B. Et je recommence.", "BB"),
        ("attaque → Loup B\nElle frappe encore.", "BB"),
        ("attacks Loup B\nAnd again!", "BB"),
        ("attaque Loup B\nidem sur le A", "BA"),
        ("attaque Loup A et Loup B", "AB"),
        ("attaque Loup B\nTrois attaques en tout", "BBB"),
        ("attaque Loup B\nPA utilisés : 3", "BBB"),
        ("attaque Loup B\nJe garde 1 PA", "BBB"),
        ("attaque Loup B\nPuis le A", "BA"),
        ("attaque → Loup B\nEnsuite elle frappe le Loup A au flanc.", "BA"),
        ("attaque Loup A puis le B", "AB"),
        ("attaque Loup B x3 et garde 1 PA pour parer", "BBB"),
    ],
)
def test_a_repetition_is_never_dropped(text, likeliest):
    assert answers(phpbb(("Aude", text)), in_reach())[0] == attacks(likeliest)


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("attaque Loup A puis Loup B", "AB"),
        ("attacks Loup A, then Loup B twice", "ABB"),
        ("attaque Loup A x2 et Loup B x1", "AAB"),
        ("attaque Loup B trois fois et garde 1 PA", "BBB"),
        ("attaque Loup B x3 (3 PA)", "BBB"),
        ("attaque Loup B x3\n(3 PA)\nIl me reste 1 PA", "BBB"),
        ("3x attaque Loup B", "BBB"),
        ("Trois attaques sur le Loup B", "BBB"),
        ("attaque Loup A (1 PA), attaque Loup B x2 (2 PA)", "ABB"),
        ("Aude attaque le Loup B.\nAction : attaque → Loup B", "B"),
        ("Elle esquive une branche.\nattaque Loup B", "B"),
    ],
)
def test_a_whole_turn_is_read(text, letters):
    assert outcome(phpbb(("Aude", text)), in_reach()) == [attacks(letters)]


@pytest.mark.parametrize(
    "order",
    [
        "Défense : parade",
        "Si on me vise, j'esquive",
        "Stance: dodge",
        "Ma défense : esquive",
        "Mode parade",
        "(parade)",
    ],
)
def test_a_defence_is_said_not_to_be_taken(order):
    action, note = read(phpbb(("Aude", f"attaque Loup B\n{order}")), in_reach()).findings
    assert (action.question, note.line) == ("", order)
    assert "not taken" in note.question


def test_kiukuni_reads_a_second_target_and_offers_the_aimed_blow():
    known = roster("kiukuni")
    assert outcome("Aude attaque Troll puis Garde A", known) == ["Aude: attack Troll, attack Garde A"]
    for words, part in (("à la tête", "tête"), ("aux jambes", "jambes"), ("in the head", "head")):
        assert answers(f"Aude attaque Garde A {words}", known) == [
            f"Aude: attack {part} Garde A",
            "Aude: attack Garde A",
        ]
    assert answers("Aude attaque → Troll\nen visant la tête", known)[0] == "Aude: attack tête Troll"
