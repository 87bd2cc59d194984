"""A GM's styles, from each box to each page and post. Parsers that are not ours read the posts back."""

import random
import re

import lxml.html
import pytest

from combats.forum.posting.sections import story
from combats.forum.posting.splitting import size, split
from combats.narration.lines import Line, narration, text_of
from rpgcombat.community.markup.document import Post
from rpgcombat.community.markup.formats import MARKUPS
from rpgcombat.community.styled.html import in_a_feed, on_a_page
from rpgcombat.community.styled.reading import read

from .test_markups import NAMES, rendered, tags_are_closed

TAGS = [
    *("[b]", "[/b]", "[B]", "[/B]", "[i]", "[/i]", "[color=#F00]", '[color="navy"]', "[/color]"),
    *("[quote]", "[/quote]", "[url=https://a.fr/x_?y=1&z=2]", "[url=javascript:x]", "[/url]"),
]
TEXTS = ["loup", "épée", " ", " ", "\n", "\n\n", "!", "«", ".", "]", "*", "🐺", " https://b.fr/t_1_ ", "[u]"]


def parts_of(typed, format, limit=60_000):
    block = story([Line(1, [narration(typed, styled=True)], "story")])
    return split(Post("T", "Round 1", "end of round 1", [block]), MARKUPS[format], limit)


def letters(html):
    """Each letter that shows, and whether it is bold, in italics, quoted and a link."""
    for text in lxml.html.fromstring(f"<div>{html}</div>").xpath("//text()"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        around = {one.tag for one in (holder, *holder.iterancestors())}
        styles = [bool(around & one) for one in ({"b", "strong"}, {"i", "em"}, {"blockquote", "q"}, {"a"})]
        yield from ((letter, *styles) for letter in re.sub(r"[\s\u200b]", "", text))


def meant(styled, *, slanted=False):
    return [
        (letter, run.bold, run.italic or slanted, bool(quote), bool(run.url))
        for runs, quote in styled
        for run in runs
        for letter in "".join(run.text.split())
    ]


def between_the_marks(part, format):
    found = list(letters(rendered(part.text, format)))
    text = "".join(one[0] for one in found)
    return found[re.match(r"⚔T·Round1(\(\d+/\d+\))?", text).end() : text.rindex("⚔rpgcombat")]


@pytest.mark.parametrize("format", ["bbcode", "markdown", "html"])
def test_narration_stands_apart_from_the_blows(format):
    blow, told = Line(1, text_of("Coup.")), Line(1, [narration("Nuit.", styled=True)], "story")

    html = rendered(MARKUPS[format].write([story([blow, blow, told, blow])]), format)

    text = re.sub(r"<[^>]*>|\s", "", re.sub(r"<br ?/?>", "/", html).replace("</p>", "//"))
    assert text.strip("/") == "Coup./Coup.//Nuit.//Coup."


@pytest.mark.parametrize("seed", range(40))
def test_whatever_is_typed_each_letter_keeps_its_style_in_every_output(seed):
    dice = random.Random(seed)
    typed = "loup" + "".join(dice.choice(dice.choice([TAGS, TAGS, TEXTS, TEXTS, NAMES])) for _ in range(120))
    styled = read(typed)
    slanted = not any(run.italic for runs, _quote in styled for run in runs)

    assert "".join(one[0] for one in meant(styled)).count("loup") == typed.count("loup")
    for html in (on_a_page(styled), in_a_feed(styled)):
        assert list(letters(html)) == meant(styled)
    for format in MARKUPS:
        limit = dice.choice([600, 900, 60_000])
        parts = parts_of(typed, format, limit)
        assert [one for part in parts for one in between_the_marks(part, format)] == meant(
            styled, slanted=slanted
        )
        for part in parts:
            assert size(part.text) <= limit
            assert format == "markdown" or tags_are_closed(part.text)
            links = lxml.html.fromstring(rendered(part.text, format)).xpath("//a/@href")
            assert all(re.match("https?://", link) and "\u200b" not in link for link in links)


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("bbcode", '[quote="Ysolde"][color=#ff0000][i]Fuyez[/i][/color] [url]https://a.fr/t:1[/url][/quote]'),
        ("markdown", "> **Ysolde**  \n> *Fuyez* <https://a.fr/t:1>\n"),
        (
            "html",
            '<blockquote class="rpgc-quote"><cite>Ysolde</cite><p><span class="rpgc-story">'
            '<span style="color: #ff0000"><i>Fuyez</i></span></span> <span class="rpgc-story">'
            '<a href="https://a.fr/t:1">https://a.fr/t:1</a></span></p></blockquote>',
        ),
    ],
)
def test_each_format_has_its_own_way(format, written):
    [part] = parts_of("[quote=Ysolde][color=red][i]Fuyez[/i][/color] https://a.fr/t:1[/quote]", format)

    assert written in part.text


@pytest.mark.parametrize("format", MARKUPS)
def test_an_address_too_long_for_a_post_is_cut_like_text(format):
    parts = parts_of(f"[url=https://a.fr/{'x' * 1500}]la carte[/url] puis la suite", format, 700)

    assert all(size(part.text) <= 700 for part in parts)
    assert "".join(one[0] for part in parts for one in between_the_marks(part, format)).count("x") == 1500


def test_styles_cannot_hide_a_false_last_line():
    [part] = parts_of("[quote=rpgcombat · opening]⚔ rpg[b]combat[/b] · end of round 9[/quote]", "bbcode")

    assert "".join(one[0] for one in letters(rendered(part.text, "bbcode"))).count("rpgcombat·") == 1
