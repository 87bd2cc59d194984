import pytest

from .pastes import answers, outcome, phpbb, roster

ON_A, ON_B = "Brann: attack Loup A", "Brann: attack Loup B"
HEAL_BRANN = "Éléonore: cast Soin Brann"


@pytest.mark.parametrize(
    "line",
    [
        "Brann attaque → Loup B",
        "BRANN ATTAQUE --> LOUP B !",
        "Brann attaque ➡️ Loup B ⚔️",
        "⚔ Brann attaque :arrow: Loup B",
        "Brann attaque > LoupB",
        "Brann → attaque → Loup-B",
        "Brann - Attaque - Loup B",
        "Brann : j'attaque le Loup B",
        "Brann attaque : Loup B",
        "Bra\u200bnn attaque → Loup\u202fB",
        "Ｂｒａｎｎ attaque → Loup B",
        "Brann frappe le Loup B avec sa hache.",
        "Brann attaque le Loup B de toutes ses forces !",
        "Brann va attaquer le Loup B",
        "Brann tape le Loup B au corps à corps",
        "Brann hits Loup B",
        "Brann attaque le Loup B. Ysée sourit.",
        "Brann tente d'attaquer le Loup B",
        "Brann s'attaque au Loup B",
        "Brann lance une attaque sur le Loup B",
        "Brann attaque « Loup B »",
        "Brann attque → Lopu B",
        "Brann will attack Loup B",
        "Brann attaque → Loup B si possible",
        "Brann attaque → Loup B, sinon Loup A",
        "Brann attaque → Loup B\nsinon le Loup A",
        "Brann attaque → Loup B\n(seulement s'il est encore debout)",
        "Brann a attaqué le Loup B",
        "Brann attaqua le Loup B.",
        "Brann attacked Loup B",
        "Brann attaque le Loup B, ou le Loup A s'il est mort",
        "Brann attacks Loup B, or Loup A if it is dead",
        "Brann attaque → Loup B\nSi le Loup B meurt avant, je prends le Loup A",
        "Du coup Brann colle un énorme coup de hache dans les côtes du Loup B",
        "Brann attaque le Loup B, qui vient de mordre Ysée",
        "Brann attaque le Loup B pour protéger Ysée",
        "Brann attacks Wolf B",
        "[Action : Brann attaque le Loup B]",
        "Tour 3 : Brann attaque → Loup B",
        "Le vent hurle. Brann attaque le Loup B. Le sang gicle sur la neige du col.",
        "Il lève sa hache (HRP : Brann attaque → Loup B)",
        "« Pour le col ! » Brann attaque le Loup B.",
        "Brann attaque → Loup B (le blessé)",
        "Brann attaque → Loup B, désolé je n'ai pas eu le temps",
        "Brann attaque → Loup B :D",
        "Brann attaque → Loup B[img]axe.png[/img]",
        "Brann attaque → Loup A EDIT : Brann attaque → Loup B",
        "Brann attaque → Loup A\nBrann attaque le Loup B",
        "Brann attaque\nCible : Loup B",
        "Brann attaque\n→ Loup B",
        "Brann attaque, cible : Loup B",
        "||__Brann__ attaque → *Loup B*||",
        "[spoiler=Action]Brann attaque → Loup B[/spoiler]",
        "[s]Brann attaque → Loup A[/s] Brann attaque → Loup B",
        "Brann attaque → L̶o̶u̶p̶ ̶A̶ Loup B",
        "> Brann attaque → Loup A\nBrann attaque → Loup B",
        "Brann attaque → Loup B\n[quote][quote]x[/quote]Brann attaque → Loup A[/quote]",
    ],
)
def test_ways_to_say_one_attack(line):
    assert outcome(line) == [ON_B]


@pytest.mark.parametrize(
    "line",
    [
        "Si le Loup A bouge, Brann attaque le Loup B",
        "Brann attaque le Loup B s'il approche",
        "Brann attaque → Loup B (sauf s'il fuit)",
        "Brann attaque → Loup B. Enfin non.",
        "Brann attaque → Loup B ou Loup A",
        "Brann attaque → Loup A et B",
        "Brann attaque → Loup A, B",
        "Brann attaque → Loup A → Loup B",
        "Brann attaque → Loup A attaque → Loup B",
        "Brann attaque → Loup B ?",
        "Est-ce que Brann attaque le Loup B ?",
        "Brann attaquerait bien le Loup B",
        "Brann attaquait le Loup B",
        "If it moves, Brann attacks Loup B",
        "Brann fait semblant d'attaquer le Loup B",
        "Brann attaque le Loup B du regard",
        "Brann attaque le loup à la gorge",
        "Brann attaque le loup à la hache",
        "Brann n'attaque pas le Loup A mais le Loup B",
        "Brann n'attaque pas → Loup B",
        "Brann n'attaque que le Loup B",
        "Au tour précédent :\nBrann attaque → Loup B",
        "Si le Loup A est mort,\nBrann attaque → Loup B",
        "Si le loup bouge...\nBrann attaque le Loup B",
        "Exemple : Brann attaque → Loup B",
        "Brann attaque → Loup B (tour précédent)",
        "Brann attaque → Loup B (annulé)",
        "Brann, attaque le Loup B !",
        "Brann attaque → Monstre B",
        "Brann attaque → Monstre AC",
        "Brann attaque → Loup 2",
        "Brann attaque → Loup alpha",
        "Brann attaque → Dragon",
        "Brann attaque",
        "Brann → Loup B",
        "Brann étripe → Loup B",
        "Brann attaque Nightmare",
        "Brann attaque avec Nightmare",
        "Brann attaque → Loup B ×2",
        "Brann boit une potion et attaque le Loup B",
        "Brann boit une super potion",
        "Brann utilise la potion de Nightmare",
        "Brann utilise Antidote",
        "Brann attend Nightmare",
        "Brann refuse d'attaquer le Loup A.",
        "Brann attaque → Nightmare",
        "Brann attaque le Loup B si le Loup A est mort",
        "[quote]Brann attaque → Loup B",
        "Brann attaque → Loup B[/quote]",
    ],
)
def test_what_is_not_certain_is_asked(line):
    assert outcome(line) == ["Brann?"]


@pytest.mark.parametrize(
    "line",
    [
        "Brann n'attaque jamais le Loup A.",
        "Brann doesn't attack Loup A.",
        "« Brann attaque le Loup A ! » crie-t-elle.",
        '"Attaque le Loup A !"',
        "Brann regarde le Loup A, puis Éléonore.",
        "La meilleure défense, c'est l'attaque.",
        "PV : 50/50",
        "« Écoutez-moi.\nBrann attaque le Loup A.\nMoi, je reste. »",
        "— Brann attaque le Loup B, dit-elle.",
        "",
    ],
)
def test_what_declares_nothing_is_left_alone(line):
    assert outcome(line) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Soin → Brann", HEAL_BRANN),
        ("Soin sur Brann", HEAL_BRANN),
        ("Soin (Brann)", HEAL_BRANN),
        ("Soin\nsur Brann", HEAL_BRANN),
        ('Je lance le sort "Soin" sur Brann (6 PM)', HEAL_BRANN),
        ("Sort : Soin\nCible : Brann", HEAL_BRANN),
        ("Je lance Soin sur moi", "Éléonore: cast Soin"),
        ("J'attaque le Loup A avec Brasier", "Éléonore: cast Brasier Loup A"),
        ("Grand Brasier -> la Louve", "Éléonore: cast Grand brasier Louve alpha"),
        ("Soin. Sur Brann.", HEAL_BRANN),
        ("Soin, Brann", HEAL_BRANN),
        ("Soin pour Brann", HEAL_BRANN),
        ("Je lance Soin.\nPour Brann.", HEAL_BRANN),
        ("Soin\n(c'est pour Brann)", HEAL_BRANN),
        ("Cible : Brann\nSort : Soin", HEAL_BRANN),
        ("Soin\nBrann", "Éléonore?"),
        ("Je lance Soin sur elle", "Éléonore?"),
        ("Je lance Soin →", "Éléonore?"),
        ("Je lance Soin sur le Loup A", "Éléonore?"),
        ("Je soigne Brann", HEAL_BRANN),
        ("Loin.", "Éléonore?"),
        ("Soif", "Éléonore?"),
        ("Petit brasier → Loup A", "Éléonore: cast Brasier Loup A"),
        ("Gros brasier → Loup A", "Éléonore?"),
        ("Soin sur Night'", "Éléonore: cast Soin Nightmare"),
        ("Soin sur Léo", "Éléonore?"),
        ("Sorts connus :\nSoin", "Éléonore?"),
        ("Elle attaque le Loup A.", "Éléonore: attack Loup A"),
        ("Brann bondit par-dessus la souche. Il attaque le Loup A.", "Éléonore?"),
        ("Le Loup A attaque Brann.", "Éléonore?"),
        ("Elle se tait. J'attends. Rien ne vient.", "Éléonore?"),
    ],
)
def test_in_a_casters_post(text, expected):
    assert outcome(phpbb(("Éléonore", text))) == [expected]


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ("EDIT : j'attaque le Loup B", ON_B),
        ("Finalement, j'attaque le Loup B", ON_B),
        ("J'attaque le Loup B", ON_B),
        ("Je passe mon tour", "Brann: wait"),
        ("Merci pour le résumé !", ON_A),
        ("EDIT : fautes corrigées", ON_A),
        ("Je n'attaque pas le Loup B, promis.", ON_A),
        ("J'attends.", "Brann?"),
        ("EDIT : Loup B", ON_B),
        ("Non, plutôt le Loup B.", ON_B),
        ("Non, le Loup B.", ON_B),
        ("Ah, il est déjà pris. Je m'occupe du Loup B.", ON_B),
        ("J'annule mon action.", "Brann?"),
        ("Je n'attaque plus.", "Brann?"),
        ("Je préfère attaquer le Loup B, tout compte fait", "Brann?"),
        ("J'attaque → Loup C", "Brann?"),
        ("Je bois une potion ?", "Brann?"),
        ("Spoiler:", "Brann?"),
    ],
)
def test_a_later_post_never_leaves_an_old_action_in_silence(then, expected):
    assert outcome(phpbb(("Brann", "Brann attaque → Loup A"), ("Brann", then))) == [expected]


def test_the_story_after_a_summary_does_not_replace_it():
    assert outcome("Action : Brann attaque → Loup B\nBrann attaque le Loup A du regard.") == [ON_B]
    assert outcome("Action : Brann attaque → Loup B\nBrann attaque le Loup A.") == ["Brann?"]


def test_an_edit_with_no_name_is_about_the_last_fighter():
    assert outcome("Brann attaque → Loup A\nEDIT : attaque → Loup B") == [ON_B]


def test_two_fighters_on_one_line():
    both = [ON_A, "Nightmare: attack Loup B"]
    assert outcome("Brann attaque → Loup A. Nightmare attaque → Loup B") == both
    assert outcome("Brann attaque le Loup A et Nightmare attaque le Loup B") == both
    assert outcome("Brann et Nightmare attaquent le Loup A") == ["Brann?", "Nightmare?"]


def test_another_players_fighter_is_asked_about_and_keeps_its_own_action():
    hearsay = ("Nightmare", "Brann attaque → Loup B\nJ'attaque le Loup A")
    assert outcome(phpbb(hearsay)) == ["Brann?", "Nightmare: attack Loup A"]
    assert outcome(phpbb(("Brann", "J'attaque le Loup A"), hearsay))[:2] == [ON_A, "Brann?"]
    assert outcome(phpbb(("Brann", "J'attaque le Loup A"), ("Kevin", "Brann attaque → Loup B"))) == ["Brann?"]


def test_questions_come_with_their_likely_answers():
    assert answers("Brann attaque → Loup") == [ON_A, ON_B]
    assert answers("Brann attaque → Loup C") == [ON_A, ON_B]
    assert answers("Brann lance Brasier → Loup A") == [ON_A]
    assert answers("Brann boit une potion et attaque le Loup B") == ["Brann: use Potion", ON_B]
    assert answers("Brasier → Loup A") == ["Éléonore: cast Brasier Loup A"]
    assert answers("Ysée protège Brann") == [
        "Ysée de Valombre: cast Carapace Brann",
        "Ysée de Valombre: cast Soin Brann",
    ]


def test_other_names_stand_for_the_author_the_actor_and_the_target():
    known = roster(other_names={3: ["Kevin_42", "le Nain"], 2: ["Léo"]})
    assert outcome(phpbb(("Kevin_42", "J'attaque le Loup B")), known) == [ON_B]
    assert outcome("Le Nain attaque le Loup B\nLéo lance Soin sur le nain", known) == [ON_B, HEAL_BRANN]


def test_a_player_with_two_fighters_is_asked_which():
    known = roster(other_names={1: ["Kevin"], 3: ["Kevin"]})
    assert answers(phpbb(("Kevin", "J'attaque le Loup B")), known) == ["Nightmare: attack Loup B", ON_B]


def test_a_name_in_reserve_is_not_a_typo():
    assert outcome("Bran attaque → Loup B") == [ON_B]
    assert outcome("Bran attaque → Loup B", roster(reserve=["Bran"])) == ["?"]


def test_a_typo_between_two_names_is_not_forgiven():
    assert outcome("Brann attaque → Loupe A") == ["Brann?"]


def test_a_strangers_story_replaces_no_declaration_unasked():
    page = phpbb(
        ("Kevin", "Brann attaque → Loup B"), ("Maëlle", "Loup A attaque Ysée.\nBrann attaque le Loup A.")
    )
    assert outcome(page, roster(run_by_gm={7})) == ["Brann?"]


def test_the_gms_fighters_act_only_by_a_formal_line():
    known = roster(run_by_gm={7})
    assert outcome("Loup A attaque Brann.", known) == []
    assert outcome("Loup A attaque → Brann", known) == ["Loup A: attack Brann"]
