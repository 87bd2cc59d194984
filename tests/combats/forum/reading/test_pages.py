import pytest

from combats.forum.reading.reader import read
from combats.forum.reading.results import Doubt

from .pastes import answers, outcome, phpbb, roster

ON_B, SPELL = "Brann: attack Loup B", "Éléonore: cast Brasier Loup A"

LAYOUTS = {
    "forumactif": "{name}\nVétéran\n{name}\nMessages : 212\nDate d'inscription : 02/01/2025\nMulticompte :\n"
    "Nightmare\nSorts :\nSoin\nPV: 50/50  (50/50)\n"
    "MessageSujet: Re: Les loups du col   Les loups du col EmptyMar 3 Mar - 21:04\n{text}\n\n"
    "_________________\nJ'attaque le Loup A\nRevenir en haut Aller en bas\n",
    "forumactif, no footer": "{name}\nMessages : 3\nSoin\nSujet: Re: Les loups  Aujourd'hui à 9:04\n{text}\n",
    "forumactif, by": "Re: Les loups\nMessage par {name} Lun 3 Mar - 21:04\n{text}\n{name}\nMessages : 4\n",
    "forumactif, a date": "{name}\nApprentie\nMar 3 Mar 2026 - 21:04\n{text}\nRevenir en haut\n",
    "forumactif, a date first": "Hier à 21:04\n{name}\n{text}\nRevenir en haut\n",
    "xooit": "{name}\nMembre\nHors ligne\nInscrit le: 02 Jan 2008\nMessages: 12\n"
    "MessagePosté le: Lun 3 Mar - 21:04 (2008)    Sujet du message: Brann attaque le Loup A\n{text}\n"
    "Revenir en haut\n",
    "phpbb": "{name}\nMessages : 12\nInscription : 02 janv. 2025, 10:00\nRe: Nightmare attaque le Loup A\n"
    "Messagepar {name} » mar. 3 mars 2026 21:04\n{text}\nHaut\n",
    "phpbb, english": "Re: Wolves\nPost by {name} » Tue Mar 03, 2026 9:04 pm\n{text}\nTop\n",
    "flarum": "{name[0]}{name}\n \nil y a 7 heures Modifié\n{text}\nRépondreJ'aime\n",
    "discourse": "{name}\nHabitué\n6 h\n Nightmare:\nIl contourne le chêne.\n{text}\n",
    "discord": "{name} — Aujourd’hui à 21:04\nBonsoir.\n[21:05]\n{text}\n",
    "discord, a date": "{name} — 03/03/2026 21:04\n{text}\n",
    "discord, a time": "{name} [COL],  — 9:04 PM\n{text}\n",
    "discord, on three lines": "{name}\n — \nYesterday at 9:04 PM\n{text}\n",
    "discord, compact": "[21:04]{name}: {text}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_each_post_is_its_authors(layout):
    posts = [("Brann", "J'attaque le Loup B"), ("Éléonore", "Brasier → Loup A")]
    page = "".join(layout.format(name=name, text=text) for name, text in posts)
    assert outcome(page) == outcome(page.replace("\n", "\r\n")) == [ON_B, SPELL]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_strangers_post_is_never_the_previous_authors(layout):
    posts = [("Brann", "J'attaque le Loup B"), ("Kevin", "J'attaque le Loup A")]
    assert outcome("".join(layout.format(name=name, text=text) for name, text in posts)) == [ON_B, "?"]


def test_messages_that_only_have_a_time_are_by_the_author_above():
    first = (
        '<li><h3><b class="username">{}</b> <time>Hier à 21:04</time></h3><div class="content">{}</div></li>'
    )
    more = '<li><div><time>[21:05]</time></div><div class="content">{}</div></li>'
    page = first.format("Éléonore", "Brasier → Loup A") + first.format("Brann", "Il grogne contre le Loup A.")
    page += more.format("Attaque → Loup B") + first.format("Nightmare", "Attaque → Loup A")
    assert outcome(f"<ol>{page}</ol>", is_html=True) == [SPELL, ON_B, "Nightmare: attack Loup A"]


def test_a_name_alone_on_a_line_may_be_a_header_that_we_do_not_know():
    assert outcome("Brann\nattaque → Loup B") == [ON_B]


def test_an_action_under_a_signature_rule_is_asked_about_only_if_there_is_no_other():
    assert outcome(phpbb(("Brann", "Rien.\n_________________\nBrann attaque → Loup A"))) == ["Brann?"]
    assert outcome(phpbb(("Brann", "J'attaque le Loup B\n_________________\nBrann attaque → Loup A"))) == [
        ON_B
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nightmare a écrit:\nNightmare attaque → Loup A\nBien vu.\nBrann attaque → Loup B", [ON_B]),
        ("Nightmare a écrit : ↑\n03 mars 2026, 21:04\nJ'attaque le Loup A\nBrann attaque → Loup B", [ON_B]),
        ("Nightmare a écrit:\nIl bondit.\nJ'attaque le Loup A\nBrann attaque → Loup B", [ON_B]),
        ("Nightmare wrote: J'attaque le Loup A\nBien vu.", ["Brann?"]),
        ("Nightmare a écrit:\nIl bondit.\nJ'attaque le Loup A", ["Brann?"]),
        ("Brann a écrit:\nIl hésite.\nBrann attaque → Loup A", ["Brann?"]),
        ("Maëlle a écrit:\nBrann attaque → Loup A\nJe réfléchis.", ["Brann?"]),
        ("Brann attaque → Loup B\nBrann a écrit:\nBrann attaque → Loup A", [ON_B]),
    ],
)
def test_a_plain_text_quote_has_no_end(text, expected):
    assert outcome(phpbb(("Brann", text))) == expected


def test_a_line_seen_in_the_quoted_players_post_is_the_quote():
    page = phpbb(
        ("Nightmare", "Il bondit.\nJ'attaque le Loup A"),
        ("Brann", "J'attaque le Loup B\nNightmare a écrit:\nIl bondit.\nJ'attaque le Loup A"),
    )
    assert outcome(page) == ["Nightmare: attack Loup A", ON_B]


PHPBB = """<div class="post"><dl class="postprofile"><dt><a title="a > b">{name}</a></dt>
<dd>Messages : 3</dd></dl>
<h3><a>Re: Les loups</a></h3><p class="author"><a><span class="sr-only">Message</span></a>
<span>par <strong><a>{name}</a></strong> &raquo; </span><time>03 mars 2026,
21:04</time></p><div class="content">{text}</div><div class="signature">J'attaque le Loup A</div></div>"""
FORUMACTIF = """<tr class="post"><td><span class="name"><strong>{name}</strong></span><br>
<span>Messages</span> : 2</td><td><span class="postdetails"><img alt="Message">Sujet: Re: Les loups&nbsp;
<img alt="Empty">Mar 3 Mar - 21:04</span><div class="postbody">{text}<div class="signature_div">
_________________<br>Soin</div></div></td></tr>
<tr><td><a><img alt="Revenir en haut"></a></td></tr>"""
DISCORD = """<li><div class="repliedMessage_c1">@Nightmare J'attaque le Loup A</div><h3><span>{name}</span>
<time><i> — </i>Aujourd’hui à 21:04</time></h3><div style="white-space: break-spaces">Bonsoir
{text}</div></li>"""


@pytest.mark.parametrize("layout", [PHPBB, FORUMACTIF, DISCORD], ids=["phpbb", "forumactif", "discord"])
@pytest.mark.parametrize(
    "unsaid",
    [
        "<blockquote><cite>X a écrit:</cite><blockquote>x</blockquote>J'attaque le Loup A</blockquote>",
        "<table><tr><td><b>X a écrit:</b></td></tr><tr><td class=quote>J'attaque le Loup A</td></tr></table>",
        '<span style="text-decoration: line-through">J\'attaque le Loup A</span><br>',
        "<DEL>J'attaque <b>le Loup A</DEL><br>",
        "<script>if (a <b) x = '<br>J'attaque le Loup A<br>'</script><!-- <br>J'attaque le Loup A<br> -->",
        "<textarea>J'attaque le Loup A</textarea><div hidden>J'attaque le Loup A</div>",
    ],
)
def test_html_tells_what_was_not_said(layout, unsaid):
    page = layout.format(name="Brann", text=f"{unsaid}J'attaque le Loup&#160;B<br>{unsaid}")
    page += layout.format(name="&Eacute;léonore", text='Bra<b>sier</b> <img alt="Arrow"> Loup A')
    assert outcome(page, is_html=True) == [ON_B, SPELL]


def test_a_closed_spoiler_is_reported_whoever_wrote_it():
    html = PHPBB.format(name="Kevin", text='<dl class="codebox spoiler"><dt>Mon secret:</dt></dl>')
    [finding] = read(html, roster(), is_html=True).findings
    assert finding.doubt == Doubt.SPOILER


def ours(what, swords="⚔"):
    return (
        f"{swords} Les loups du col\nNight\u200bmare attaque → Loup A\n{swords} rpgcombat · {what} {swords}"
    )


@pytest.mark.parametrize("swords", ["⚔", "⚔️", ":crossed_swords:", ""])
@pytest.mark.parametrize("what", ["fin du tour 2", "end of round 2"])
def test_only_what_follows_the_last_results_counts(swords, what):
    page = phpbb(
        ("Maëlle", ours("fin du tour 1", swords)),
        ("Éléonore", "Brasier → Loup A"),
        ("Maëlle", ours(what, swords)),
        ("Brann", "J'attaque le Loup B"),
    )
    assert outcome(page, roster(round=3)) == [ON_B]
    assert not read(page, roster(round=3)).warnings


@pytest.mark.parametrize("swords", ["⚔", ""])
@pytest.mark.parametrize("what", ["rappel", "reminder", "correction", "tour 1 en cours", "round 1 under way"])
def test_our_other_posts_are_not_read_and_cut_nothing_off(swords, what):
    page = phpbb(
        ("Maëlle", ours("ouverture")), ("Brann", "J'attaque le Loup B"), ("Maëlle", ours(what, swords))
    )
    assert outcome(page, roster(round=1)) == [ON_B]


def test_our_posts_are_found_without_headers():
    assert outcome(f"⚔ Brann attaque → Loup B\n{ours('rappel')}\nÉléonore : Brasier → Loup A") == [
        ON_B,
        SPELL,
    ]
    reading = read(f"Brann attaque → Loup B\n{ours('rappel', swords='')}", roster())
    assert not reading.findings
    assert "left out" in reading.warnings[0]


@pytest.mark.parametrize("quote", ["[quote]{}[/quote]", "Maëlle a écrit:\n{}"])
def test_quoted_results_cut_nothing_off(quote):
    results = ours("fin du tour 1")
    page = phpbb(
        ("Maëlle", results),
        ("Éléonore", "Brasier → Loup A"),
        ("Brann", f"{quote.format(results)}\nAttaque → Loup B"),
    )
    assert outcome(page, roster(round=2)) == [SPELL, ON_B]


def test_results_that_may_only_be_quoted_cast_doubt_on_what_precedes():
    page = phpbb(
        ("Éléonore", "Brasier → Loup A"), ("Maëlle", f"Brann a écrit:\nHé !\n{ours('fin du tour 1')}")
    )
    assert outcome(page, roster(round=2)) == ["Éléonore?"]


@pytest.mark.parametrize(("what", "warning"), [("fin du tour 1", "round 1"), ("opening", "opening post")])
def test_an_old_page_is_said_to_be_old(what, warning):
    page = phpbb(("Maëlle", ours(what)), ("Brann", "J'attaque le Loup B"))
    assert outcome(page, roster(round=3)) == ["Brann?"]
    assert warning in read(page, roster(round=3)).warnings[0]


def test_a_line_for_another_round_is_asked_about():
    assert outcome("Tour 2 : Brann attaque → Loup B", roster(round=3)) == ["Brann?"]
    assert outcome("Tour 2\nBrann attaque → Loup B", roster(round=3)) == ["Brann?"]
    assert outcome("Tour 3 : Brann attaque → Loup B", roster(round=3)) == [ON_B]


@pytest.mark.parametrize("title", ["\nTour 3 : ", ". Tour 3 : ", "\nTour 3\n", "\n[T3] ", "\nAu tour 3, "])
def test_a_line_for_this_round_counts_even_above_the_last_results(title):
    early = f"Tour 2 : j'attaque le Loup A{title}j'attaque le Loup B"
    page = phpbb(("Brann", early), ("Éléonore", "Brasier → Loup A"), ("Maëlle", ours("fin du tour 2")))
    assert outcome(page, roster(round=3)) == [ON_B]


@pytest.mark.parametrize(
    "plan",
    [
        "\nPour le prochain tour : j'attaque le Loup B",
        " Pour le prochain tour : j'attaque le Loup B",
        "\nPour le prochain tour j'attaque le Loup B",
        "\nPour le prochain tour - attaque → Loup B",
        "\n(HRP : au tour suivant, j'attaque le Loup B)",
        "\nJ'attaque le Loup B au prochain tour.",
        "\n**Next round:** attack Loup B",
        "\nProchain tour :\nj'attaque le Loup B",
    ],
)
def test_a_plan_for_the_next_round_above_the_last_results_is_asked_about(plan):
    posts = [("Brann", f"J'attaque le Loup A.{plan}"), ("Maëlle", ours("fin du tour 2"))]
    [finding] = read(phpbb(*posts), roster(round=3)).findings
    assert (finding.doubt, answers(phpbb(*posts), roster(round=3))) == (Doubt.OTHER_ROUND, [ON_B])
    assert outcome(phpbb(*posts, ("Brann", "Attaque → Loup A")), roster(round=3)) == ["Brann: attack Loup A"]
    assert outcome(phpbb(*posts, ("Maëlle", ours("fin du tour 3"))), roster(round=4)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Brasier → Loup A\nJe garde mon Soin pour le prochain tour.",
        "Je garde mon Soin pour le prochain tour.\nBrasier → Loup A",
        "Brasier → Loup A\nAu prochain tour, on verra.",
        "Brasier → Loup A, on verra au prochain tour.",
        "Brasier → Loup A (je serai absente au prochain tour)",
        "Brasier → Loup A\nSee you next round",
        "Brasier → Loup A\nTour suivant",
        "Elle souffle. Je serai absente tour 3.\nBrasier → Loup A",
        "Je serai absente tour 3\nBrasier → Loup A",
        "Vivement le tour 3 ! Elle attaque le Loup A.",
    ],
)
def test_talk_of_the_next_round_does_not_bring_back_the_action_that_was_played(text):
    assert outcome(phpbb(("Éléonore", text), ("Maëlle", ours("fin du tour 2"))), roster(round=3)) == []


def test_a_plan_does_not_hide_a_later_post():
    plan, results = ("Brann", "Prochain tour : j'attaque le Loup B"), ("Maëlle", ours("fin du tour 2"))
    [finding] = read(phpbb(plan, results, ("Brann", "Action : je grimpe")), roster(round=3)).findings
    assert finding.attempt == "je grimpe"


def test_a_free_action_leaves_out_the_label_and_its_brackets():
    [finding] = read(phpbb(("Brann", "(HRP : je grimpe sur le rocher)")), roster()).findings
    assert finding.attempt == "je grimpe sur le rocher"


def test_a_plan_outlasts_later_chatter():
    plan = ("Brann", "Au prochain tour, j'attaque le Loup B.")
    page = phpbb(plan, ("Maëlle", ours("fin du tour 1")), ("Brann", "Bien joué tout le monde !"))
    [finding] = read(page, roster(round=2)).findings
    assert answers(page, roster(round=2)) == [ON_B]
    assert finding.attempt == "j'attaque le Loup B."


def test_after_an_undo_every_post_of_the_round_is_read_however_many_there_are():
    posts = [("Maëlle", ours("fin du tour 1")), ("Éléonore", "Brasier → Loup A"), *[("Brann", "Aïe.")] * 120]
    page = phpbb(*posts, ("Maëlle", ours("fin du tour 2")))
    assert SPELL in outcome(page, roster(round=2, undone_until=2))


def test_after_an_undo_the_undone_results_cut_nothing_off():
    known = roster(round=2, undone_until=2)
    posts = [
        ("Maëlle", ours("fin du tour 1")),
        ("Éléonore", "Brasier → Loup A"),
        ("Maëlle", ours("fin du tour 2")),
        ("Nightmare", "J'attaque le Loup A"),
    ]
    assert outcome(phpbb(*posts), known) == [SPELL, "Nightmare?"]  # his post was for round 3
    page = phpbb(*posts, ("Maëlle", ours("correction")), ("Brann", "J'attaque le Loup B"))
    assert outcome(page, known) == [SPELL, "Nightmare?", ON_B]
    protest = phpbb(*posts, ("Éléonore", "Erreur MJ ! Soin sur Brann"), ("Maëlle", ours("correction")))
    assert outcome(protest, known) == ["Nightmare?", "Éléonore?"]
    assert not read(page, known).warnings
    assert read(page, roster(round=2)).warnings  # with no undo, these results are not ours


@pytest.mark.parametrize(
    ("title", "slug", "is_other"),
    [
        ("Les loups du col", "", False),
        ("La crypte", "", True),
        ("La crypte", "a" * 32, False),  # renamed since
        ("Les loups du col", "b" * 32, True),  # a duplicate
    ],
)
def test_another_combats_topic_is_told_by_its_log_or_else_its_title(title, slug, is_other):
    link = f"https://example.org/log/{slug and 'a' * 32}/"
    results = f"⚔ Les loups du col · Tour 1\n[url={link}]Le journal[/url]\n⚔ rpgcombat · fin du tour 1 ⚔"
    known, page = (
        roster(round=2, title=title, slug=slug),
        phpbb(("Maëlle", results), ("Brann", "→ attaque Loup B")),
    )
    assert outcome(page, known) == ["Brann?" if is_other else ON_B]
    assert ["another combat" in text for text in read(page, known).warnings] == [True] * is_other


@pytest.mark.parametrize("layout", [PHPBB, FORUMACTIF], ids=["phpbb", "forumactif"])
def test_an_open_spoiler_is_read_and_never_said_to_be_closed(layout):
    spoiler = (
        '<dl class="codebox spoiler"><dt>Action:</dt><dd><div class="spoiler_content">{}</div></dd></dl>'
    )
    page = layout.format(name="Ysée de Valombre", text=spoiler.format("Carapace sur Night' (8 PM)"))
    assert outcome(page, is_html=True) == ["Ysée de Valombre: cast Carapace Nightmare"]
    [finding] = read(page.replace("Carapace sur", "Chante pour"), roster(), is_html=True).findings
    assert finding.doubt == Doubt.UNCLEAR


@pytest.mark.parametrize(
    ("filler", "is_html"),
    [("Le vent souffle sur le col.\n", False), ("<p>Le vent</p>", True), ("<div>", True)],
)
def test_a_huge_paste_is_read_from_its_end_and_says_so(filler, is_html):
    reading = read(filler * 40_000 + "Brann attaque → Loup B", roster(), is_html=is_html)
    assert [finding.doubt for finding in reading.findings] == [None]
    assert "only its end" in reading.warnings[0]


def test_a_selection_that_starts_within_our_results_shifts_no_author():
    post = "{}\nMessages : 3\nLun 3 Mar - 21:04\n{}\n"
    page = f"{ours('fin du tour 1')}\n{post.format('Éléonore', 'Soin')}{post.format('Brann', 'Potion')}"
    assert outcome(page) == ["Éléonore: cast Soin", "Brann: use Potion"]


@pytest.mark.parametrize("text", ["— Attaque sur le Loup A", "Spoiler:"])
def test_a_strangers_post_has_a_row_although_it_declares_nothing(text):
    assert outcome(phpbb(("Kevin", text))) == ["?"]


def test_a_player_with_two_fighters_has_a_row_for_each():
    known = roster(other_names={1: ["Zed"], 3: ["Zed"]})
    page = phpbb(
        ("Zed", "Brann attaque Loup A\nNightmare escagasse tout le monde dans un grand cri de rage.")
    )
    assert outcome(page, known) == ["Brann: attack Loup A", "Nightmare?"]


def test_preformatted_lines_count_towards_the_size_of_a_page():
    reading = read("<pre>" + "abc\n" * 40_000 + "</pre><p>Brann attaque → Loup A", roster(), is_html=True)
    assert [answer.actions[0].target for one in reading.findings for answer in one.answers] == [7]
    assert reading.warnings


def test_a_strangers_action_has_a_row_although_every_player_has_posted():
    known = roster(gms=["Maëlle"], run_by_gm=set(range(2, 20)))
    page = phpbb(("Nightmare", "J'attaque le Loup A"), ("Kevin", "Action : je grimpe sur le rocher"))
    assert outcome(page, known) == ["Nightmare: attack Loup A", "?"]
