from cProfile import Profile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combats.forum.reading.reader import read
from combats.forum.reading.results import MAX_LINE
from combats.forum.reading.text.words import VOCABULARY
from rpgcombat.rules import declaring

from .pastes import FILES, outcome, roster

MARKUP = [
    *("[quote]", "[/quote]", "[s]", "[/s]", "~~", "<blockquote>", "</blockquote>", "<s>"),
    *("<br>", "<a x='", "<!--", "&#", "&#99999999999;", "\x00", "\u200b"),
    *("«", "»", "Spoiler:", "Haut", "_________________", "Brann a écrit:"),
    *("[21:05]", "Aude — 21:04"),
    *("Message par Brann » 03 mars 2026, 21:04", "Lun 3 Mar - 21:04"),
    *(
        "⚔ rpgcombat · fin du tour 1 ⚔",
        "⚔ rpgcombat · rappel ⚔",
        "Assassin",
        "Gandalf",
        "0",
        "2",
        "-1",
        "9999",
        "×3",
        "« x »",
    ),
]


def pastes(known):
    names = [fighter.name for fighter in known.state.fighters]
    verbs = [verb.written("fr") for verb in known.phrasebook.verbs]
    things = [entry.name for one in known.interpreters.values() for entry in one.entries if entry.name]
    small = [form for forms in VOCABULARY["roles"].values() for form in forms.split(", ")[:3]]
    word = st.one_of(*map(st.sampled_from, (names, verbs, things, small, MARKUP)), st.text(max_size=4))
    action = st.tuples(*map(st.sampled_from, (names, verbs, ["", *things], ["→", ""], names)))
    line = st.one_of(st.lists(word, max_size=7), action, st.tuples(st.sampled_from(MARKUP))).map(" ".join)
    return st.lists(line, max_size=8).map("\n".join)


@pytest.mark.parametrize("system", FILES)
def test_whatever_is_pasted_only_allowed_actions_of_present_fighters_are_offered(system):
    known = roster(system, round=2, reserve=["Assassin"])
    known.state.fighter(4).removed = True
    present = {fighter.id for fighter in known.state.present()}
    offered = []

    @settings(max_examples=200)
    @given(pastes(known), st.booleans())
    def check(paste, is_html):
        for finding in read(paste, known, is_html=is_html).findings:
            assert finding.doubt or len(finding.answers) == 1
            for answer in finding.answers:
                offered.append(answer)
                assert {answer.fighter, *(one.target for one in answer.actions if one.target)} <= present
                actor = known.state.fighter(answer.fighter)
                assert not declaring.check(known.phrasebook.system, known.state, actor, answer.actions)

    check()
    assert offered


@given(
    st.text(st.characters(categories=["Ll"], max_codepoint=122), min_size=5, max_size=9), st.integers(0, 4)
)
def test_an_unknown_word_is_no_obstacle(word, place):
    parts = ["Brann", "attaque", "le", "Loup B"]
    parts.insert(place, f"zq{word}x")
    assert outcome(" ".join(parts)) == ["Brann: attack Loup B"]


def test_only_the_end_of_a_long_line_is_kept():
    [finding] = read("Le vent souffle. " * 500 + "Brann attaque → Loup B", roster()).findings
    assert len(finding.line) <= MAX_LINE + 1
    assert finding.line.endswith("Brann attaque → Loup B")


@pytest.mark.parametrize("filler", ["1 ", "Potion Grand brasier ", "Brann attaque le Loup A, ", "Soin\n"])
def test_the_work_grows_no_faster_than_the_paste(filler):
    known = roster()

    def calls(count):
        with Profile() as profile:
            read(filler * count, known)
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # fills the caches
    assert calls(200) < 4.5 * calls(50)
