"""The reader against what the Copy button really writes."""

import html
import re

import pytest

from combats.forum.reading.dashboard.review import roster_of
from combats.forum.reading.reader import read
from combats.forum.reading.results import Doubt
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import Narrate

from .pastes import outcome, phpbb, roster


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("markup", Forum.PostFormat.values)
def test_a_topic_of_two_rounds_gives_only_the_second(table, visit, gm, markup, language):
    Forum(language=language).save()

    def ours(kind):
        page = visit(gm).get(table.url("post"), {"kind": kind, "format": markup}).text
        return [("Maëlle", html.unescape(text)) for text in re.findall(r"<textarea[^>]*>(.*?)</", page, re.S)]

    posts = [*ours("opening"), ("Nightmare", "J'attaque le Loup A")]
    table.declare("Nightmare", target="Loup A")
    table.decide(Narrate("Éléonore attaque → Loup A"))
    table.resolve()
    posts += [*ours("result"), ("Brann", "J'attaque le Loup B"), *ours("reminder")]

    assert len(posts) >= 5
    known = roster_of(table.scene())
    for page in (phpbb(*posts), "\n".join(text for _name, text in posts).replace("J'", "Brann ")):
        assert outcome(page, known) == ["Brann: attack Loup B"]
        assert not read(page, known).warnings


RESULTS = "⚔ Les loups du col · Tour 1\nNightmare attaque → Loup A\n⚔ rpgcombat · fin du tour 1"


def test_results_posted_twice_leave_the_posts_in_between_as_questions():
    page = phpbb(("Maëlle", RESULTS), ("Brann", "J'attaque le Loup B"), ("Maëlle", RESULTS))
    [question] = read(page, roster(round=2)).findings
    assert question.doubt == Doubt.OTHER_ROUND
    assert [answer.actions[0].target for answer in question.answers] == [8]


def test_results_pasted_by_a_player_end_no_round():
    page = phpbb(
        ("Maëlle", RESULTS), ("Brann", "J'attaque le Loup B"), ("Éléonore", f"{RESULTS}\nSoin sur Brann")
    )
    assert outcome(page, roster(round=2)) == ["Brann: attack Loup B", "Éléonore: cast Soin Brann"]
