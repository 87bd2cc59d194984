import pytest

from combats.forum.reading.reader import read

from .pastes import answers, outcome, phpbb, roster

ON_A, ON_B = "Brann: attack Loup A", "Brann: attack Loup B"
LAYOUTS = {
    "no header": lambda then: f"Brann attaque → Loup A\n{then}",
    "one post": lambda then: phpbb(("Brann", f"J'attaque Loup A\n\n{then}")),
    "two posts": lambda then: phpbb(("Brann", "J'attaque Loup A"), ("Brann", then)),
    "discord": lambda then: f"Brann — Aujourd’hui à 21:04\nattaque → Loup A\n[21:05]\n{then}",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    "then",
    [
        *(
            "EDIT : non finalement le B",
            "EDIT : plutôt le B",
            "*B",
            "B*",
            "Oups, le B.",
            "*Loup B",
            "Loup B*",
        ),
        *("je voulais dire B", "EDIT : Loup B", "Edit: B instead", "I meant B", "make that B"),
        *("EDIT : l'autre loup", "ETA: going for Loup B"),
    ],
)
def test_a_plain_correction_changes_the_target(layout, then):
    assert outcome(layout(then)) == [ON_B]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    "then",
    [
        *("le B pardon", "(enfin, le B)", "Pas le A, le B", "sorry, B", "Le B vu que le A est déjà pris"),
        *("non, l'autre", "the other one", "Je me suis trompé de loup", "mauvaise cible", "→ B"),
        *("EDIT : celui qui boite", "Il est mort, le Loup B alors", "MAJ : je reste en retrait"),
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


@pytest.mark.parametrize(
    "then",
    [
        "Finalement je change tout, je grimpe sur le rocher",
        "Finalement, Brann se cache derrière le rocher.",
        "— Finalement j'attaque le Loup B",
        "Action : je protège Ysée",
        "Je change d'avis, je grimpe sur le rocher.",
        "Ah non, changement de plan : je reste près d'Ysée pour la couvrir.",
    ],
)
def test_a_second_post_that_changes_its_mind_is_a_question(then):
    assert outcome(LAYOUTS["two posts"](then)) == ["Brann?"]


@pytest.mark.parametrize(
    "then",
    [
        "--\nEDIT : plutôt le B",
        "Modifié le 03/03/2026 : j'attaque le Loup B",
        "« Attention !\nFinalement j'attaque le Loup B",
    ],
)
def test_a_correction_is_not_taken_for_a_signature_a_note_or_speech(then):
    assert outcome(LAYOUTS["one post"](then)) == [ON_B]


@pytest.mark.parametrize(
    ("then", "attempt"),
    [
        ("Oubliez mon post, je m'enfuis.", "Oubliez mon post, je m'enfuis."),
        ("Action : je protège Ysée", "je protège Ysée"),
        ("HRP : finalement je grimpe", "finalement je grimpe"),
        ("Tour 2 : je grimpe", "je grimpe"),
    ],
)
def test_the_free_action_is_the_later_line_without_its_title(then, attempt):
    [question] = read(LAYOUTS["two posts"](then), roster()).findings
    assert question.attempt == attempt


def test_a_later_post_that_changes_nothing_is_shown_beside_the_action():
    [proposal] = read(LAYOUTS["two posts"]("Il regarde le ciel et soupire."), roster()).findings
    assert not proposal.doubt
    assert [one.text for one in proposal.sequel] == ["Il regarde le ciel et soupire."]


def test_a_stone_thrown_at_a_foe_offers_a_blow_and_no_potion():
    assert answers(phpbb(("Brann", "Action : je jette une pierre au Loup B"))) == [ON_B]


def test_taking_a_foe_is_not_taking_a_potion():
    assert outcome(LAYOUTS["two posts"]("Oups, finalement je prends l'autre loup")) == [ON_B]


def test_an_amendment_keeps_the_spell():
    assert outcome("Éléonore lance Brasier → Loup A\nEDIT : plutôt le B") == ["Éléonore: cast Brasier Loup B"]
    assert outcome("Éléonore lance Soin → Brann\n*Nightmare") == ["Éléonore: cast Soin Nightmare"]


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
    ("text", "meant"),
    [
        ("Aude attaque Loup B (3 PA)", "BBB"),
        ("Aude attacks Loup B (2 AP)", "BB"),
        ("attaque Loup B et garde 1 PA", "BBB"),
        ("attaque Loup B\n(3 PA)", "BBB"),
        ("attaque Loup B\nEDIT : deux fois", "BB"),
        ("attaque Loup B\nattaque Loup B", "BB"),
        ("attaque → Loup B\nattaque → Loup B\nattaque → Loup B", "BBB"),
        ("attaque Loup B\nEt une deuxième fois !", "BB"),
        ("J'attaque Loup B. Et je recommence.", "BB"),
        ("attaque → Loup B\nElle frappe encore.", "BB"),
        ("attacks Loup B\nAnd again!", "BB"),
        ("attaque Loup B\nidem sur le A", "BA"),
        ("attaque Loup B\nTrois attaques en tout", "BBB"),
        ("attaque Loup B\nPA utilisés : 3", "BBB"),
        ("attaque Loup B\nJe garde 1 PA", "BBB"),
        ("attaque Loup B\n1 PA restant", "BBB"),
    ],
)
def test_a_repetition_is_never_dropped(text, meant):
    assert attacks(meant) in answers(phpbb(("Aude", text)), in_reach())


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
        ("Double attaque sur le Loup B", "BB"),
        ("attaque Loup A puis le B", "AB"),
        ("attaque → Loup B\nEnsuite elle frappe le Loup A au flanc.", "BA"),
        ("attaque Loup B\nPuis le A", "BA"),
        ("attaque Loup A et Loup B", "AB"),
        ("attaque Loup B\nx3", "BBB"),
        ("Trois attaques sur le Loup B", "BBB"),
        ("attaque Loup A (1 PA), attaque Loup B x2 (2 PA)", "ABB"),
        ("Aude attaque le Loup B.\nAction : attaque → Loup B", "B"),
        ("Elle esquive une branche.\nattaque Loup B", "B"),
    ],
)
def test_a_whole_turn_is_read(text, letters):
    assert outcome(phpbb(("Aude", text)), in_reach()) == [attacks(letters)]


@pytest.mark.parametrize(
    ("order", "stance"),
    [
        ("Défense : parade", "parry"),
        ("Si on me vise, j'esquive", "dodge"),
        ("Stance: dodge", "dodge"),
        ("(parade)", "parry"),
        ("Je garde 3 PA pour parer", "parry"),
        ("Défense : aucune", "never"),
    ],
)
def test_a_defence_is_proposed_beside_the_action(order, stance):
    action, defence = read(phpbb(("Aude", f"attaque Loup B\n{order}")), in_reach()).findings
    assert (action.doubt, defence.doubt, defence.line) == (None, None, order)
    assert [answer.stance for answer in defence.answers] == [stance]


@pytest.mark.parametrize(
    "text",
    [
        "HRP : belle esquive !",
        "Maël, pense à la parade",
        "Elle esquive.",
        "Tour précédent : parade",
        "Défense : parade\nEDIT : pas de parade finalement",
        "Tour 1 : parade",
    ],
)
def test_a_word_about_a_defence_proposes_none(text):
    known = roster("memtis", round=4)
    findings = read(phpbb(("Aude", text)), known).findings
    assert findings
    assert all(one.doubt for one in findings)


@pytest.mark.parametrize("distance", ["de deux cases", "de 2 positions", "deux fois"])
def test_advancing_by_squares_closes_in_on_the_target(distance):
    known = in_reach()
    next(one for one in known.state.fighters if one.name == "Loup A").position = 2
    meant = "Aude: move Loup A, move Loup A, attack Loup A"
    assert outcome(phpbb(("Aude", f"J'avance {distance} et j'attaque le loup A.")), known) == [meant]
    for too_far in ("Action : attaque le Loup A", "J'avance et j'attaque le loup A"):
        assert answers(phpbb(("Aude", too_far)), known)[0] == meant


def test_each_offer_to_close_in_strikes_the_one_approached():
    known = in_reach()
    for one in known.state.fighters:
        one.position = 2 if one.name.startswith("Loup") else 0
    assert answers(phpbb(("Aude", "J'avance et je tape le loup")), known)[:2] == [
        f"Aude: move Loup {letter}, move Loup {letter}, attack Loup {letter}" for letter in "AB"
    ]


def test_two_defences_are_a_question():
    _action, defence = read(
        phpbb(("Aude", "attaque Loup B\nDéfense : parade ou esquive")), in_reach()
    ).findings
    assert defence.doubt
    assert [answer.stance for answer in defence.answers] == ["parry", "dodge"]


def test_kiukuni_reads_a_second_target_and_offers_the_aimed_blow():
    known = roster("kiukuni")
    assert outcome("Aude attaque Troll puis Garde A", known) == ["Aude: attack Troll, attack Garde A"]
    for words, part in (("à la tête", "tête"), ("aux jambes", "jambes"), ("in the head", "head")):
        assert answers(f"Aude attaque Garde A {words}", known) == [
            f"Aude: attack {part} Garde A",
            "Aude: attack Garde A",
        ]
    assert outcome("Aude attaque → Troll\nen visant la tête", known) == ["Aude: attack tête Troll"]
