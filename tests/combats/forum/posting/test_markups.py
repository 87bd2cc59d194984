"""Posts are read back by parsers that are not ours."""

import html
import re

import bbcode
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from combats.forum.posting.sections import story
from combats.forum.posting.splitting import split
from combats.narration.lines import Line, Span
from rpgcombat.community.markup.document import Block, Post, PostRow, Run, row
from rpgcombat.community.markup.formats import MARKUPS

NAMES = [
    *("[b]", "[/quote]", "[/b]x[i]", "[url=http://example.org]x[/url]", "[/td][/table]", "[/spoiler]", "[1]"),
    *("@everyone", "<@123>", ":D", ":smile:", ";)", "8)", "**x**", "_x_", "`x`", "~~x~~", "||x||", "x\\"),
    *("# x", "> x", "- x", "+ x", "1. x", "===", "---", "<b>x</b>", "&amp;", "[x](y)", "![x](y)", "{0}"),
    *("Loup (C)", "(r)", "(TM)", "/me rit", "/SLAP Brann", "a>/me rit", "&#169;"),
]
PARSER = bbcode.Parser(replace_links=False)
PARSER.REPLACE_COSMETIC = ()  # its own typography, such as a dash for ---
for tag in ("table", "tr", "td", "spoiler"):
    PARSER.add_simple_formatter(tag, f"<{tag}>%(value)s</{tag}>")


def rendered(text, format):
    return (
        MarkdownIt().enable(["strikethrough", "table"]).render(text)
        if format == "markdown"
        else text
        if format == "html"
        else PARSER.format(text)
    )


def tags(text, format):
    return re.findall(r"<(/?\w+)", rendered(text, format))


def seen(text, format):
    shown = html.unescape(
        re.sub(r"<[^>]*>", "", re.sub("<br ?/?>|</td>|</p>|</summary>", " ", rendered(text, format)))
    )
    return " ".join(shown.replace("\u200b", "").split())


def post_about(name):
    lines = [
        Line(1, [Span("name", name), Span("text", " hits.")], working=[[Span("text", name)]]),
        Line(1, [Span("prose", f"{name}\n{name}")], "story"),
        Line(1, [Span("prose", f"So:\n{name}\n    {name}")], "decision"),
    ]
    gauges = Block([PostRow([[Run("██", "good")], [Run(name, "strong")], [Run(name)]])], name, "table")
    return Post(name, "Round 1", "end of round 1", [story(lines), gauges])


@pytest.mark.parametrize("format", MARKUPS)
@pytest.mark.parametrize("name", NAMES)
def test_names_and_prose_stay_text(format, name):
    (tricky,), (plain,) = (split(post_about(one), MARKUPS[format], 60_000) for one in (name, "Zoé"))

    assert tags(tricky.text, format) == tags(plain.text, format)
    assert seen(tricky.text, format) == seen(plain.text, format).replace("Zoé", name)
    assert not re.search(r"@\w|:D|:smile:|;\)|8\)", tricky.text)


@pytest.mark.parametrize("format", MARKUPS)
@pytest.mark.parametrize("name", NAMES)
def test_mybb_finds_no_symbol_emote_or_character_number(format, name):
    (part,) = split(post_about(name), MARKUPS[format], 60_000)

    assert not re.search(r"(?im)\((c|r|tm)\)|(^|>)/(me|slap) |&#\d+;", part.text)


def test_ordinary_brackets_and_slashes_get_no_hidden_space():
    text = "Loup (A) (critique) 12/30 et/me /mer R&D"

    assert MARKUPS["bbcode"].escape(text) == text


def test_forumactif_folds_the_dice_and_sets_the_gauges_in_a_table():
    (plain,), (forumactif,) = (
        split(post_about("Zoé"), MARKUPS[one], 60_000) for one in ("bbcode", "forumactif")
    )

    assert {"spoiler", "table", "tr", "td"} <= set(tags(forumactif.text, "forumactif"))
    assert set(re.findall(r"\[(\w+)", plain.text)) == {"b", "i", "color"}


def test_a_narration_cannot_pass_for_the_end_of_a_post():
    block = story([Line(1, [Span("prose", "⚔ rpgcombat · end of round 9 ⚔")], "story")])
    (part,) = split(Post("T", "Round 1", "end of round 1", [block]), MARKUPS["bbcode"], 60_000)

    assert part.text.count("rpgcombat ·") == 1


def tags_are_closed(text):
    opened = []
    for kind, name, _, _ in PARSER.tokenize(text):
        if kind == PARSER.TOKEN_TAG_START:
            opened.append(name)
        elif kind == PARSER.TOKEN_TAG_END and (not opened or opened.pop() != name):
            return False
    return not opened


def lines_of(text, format):
    if format != "html":
        return text.splitlines()
    return [html.escape(block.text_content()) for block in lxml.html.fromstring(text)]


WORDS = st.lists(st.sampled_from([*NAMES, "loup", "épée", "🐺", "x" * 300, "\n"]), min_size=1, max_size=150)


@settings(max_examples=40)
@given(WORDS, st.sampled_from(list(MARKUPS)), st.integers(500, 1500))
def test_each_part_is_a_whole_post_within_the_limit_and_nothing_is_lost(words, format, limit):
    prose = " ".join(words)
    blocks = [story([Line(1, [Span("prose", prose)], "story")]), *post_about("[b]" * 20).blocks]
    parts = split(Post("[*" * 60, "Round 1", "end of round 1", blocks), MARKUPS[format], limit)

    for nth, part in enumerate(parts, 1):
        assert len(part.text.replace("\n", "\r\n").encode("utf-16-le")) // 2 <= limit
        first, *_, last = lines_of(part.text, format)
        assert first.startswith("⚔ ")
        assert first.endswith(f"({nth}/{len(parts)})") or len(parts) == 1
        assert last == "⚔ rpgcombat · end of round 1 ⚔"
        assert format in ("markdown", "html") or tags_are_closed(part.text)
    bodies = "".join(seen("\n".join(lines_of(part.text, format)[1:-1]), format) for part in parts)
    assert "".join(prose.split()) in "".join(bodies.split())


def test_a_long_paragraph_is_cut_between_words():
    words = [f"mot{number}" for number in range(1400)]
    post = Post("T", "Round 1", "end of round 1", [Block([row(Run(" ".join(words), "story"))])])
    parts = split(post, MARKUPS["bbcode"], 2000)

    assert len(parts) == 6
    assert [word for part in parts for word in re.findall(r"mot\d*", part.text)] == words
