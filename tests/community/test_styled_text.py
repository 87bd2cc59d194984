"""BBCode as a GM types or pastes it, and how our pages show it."""

import re
from pathlib import Path

import pytest
from PIL import ImageColor

from rpgcombat.community.styled.field import PALETTE
from rpgcombat.community.styled.html import TINTS, on_a_page, tint
from rpgcombat.community.styled.reading import read, words

CSS = Path(__file__).parents[2] / "static" / "css"


def shown(typed):
    html = on_a_page(read(typed)).replace(' rel="nofollow noreferrer"', "")
    return html.removeprefix('<span class="prose styled">').removesuffix("</span>")


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("[B]a[/b] [i]b[/I]", "<b>a</b> <i>b</i>"),
        ("[b]a[i]b[/b]c[/i]", "<b>a</b><i><b>b</b></i><i>c</i>"),
        ("[b]a[b]b[/b]c[/b]d", "<b>abc</b>d"),
        ("[b][i]a[/i]", "[b]<i>a</i>"),
        ("« [b]a[/b] ? » b", "«\u00a0<b>a</b>\u00a0?\u00a0» b"),
        ("a [quote]\nb\nc\n[/quote]\n\nd", "a<q>b\nc</q>d"),
        ("[quote]a[/quote][quote]b[/quote]", "<q>a</q><q>b</q>"),
        ("[quote=A][quote=B]b[/quote][/quote]", "<q><cite>A</cite></q><q><cite>B</cite>b</q>"),
        ("[b]a[quote]b[/b]c[/quote]", "<b>a</b><q><b>b</b>c</q>"),
        ("[url]https://a.fr/?b=1&c[/url]", '<a href="https://a.fr/?b=1&amp;c">https://a.fr/?b=1&amp;c</a>'),
        ("[URL='HTTP://a.fr']b[/URL]", '<a href="http://a.fr">b</a>'),
        ('[URL unfurl="true"]http://a.fr[/URL]', '<a href="http://a.fr">http://a.fr</a>'),
        ("[url=www.a.fr/?b[]=1]c[/url]", '<a href="https://www.a.fr/?b[]=1">c</a>'),
        ("[url=http://a.fr][/url]", '<a href="http://a.fr">http://a.fr</a>'),
        ("(http://a.fr/b_(c)).", '(<a href="http://a.fr/b_(c)">http://a.fr/b_(c)</a>).'),
        ("«www.a.fr», b", '«<a href="https://www.a.fr">www.a.fr</a>», b'),
        (
            "[color=red]a[color=blue]b[/color][/color]",
            '<span class="tint-red">a</span><span class="tint-blue">b</span>',
        ),
        ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;"),
    ],
)
def test_tags_are_read_as_on_a_forum(typed, html):
    assert shown(typed) == html


@pytest.mark.parametrize(
    "option", ["#F00", '"red"', "'#ff0000'", "RED", "ff0000", "rgb(255, 0, 0)", " red ", "hsl(0, 300%, 50%)"]
)
def test_a_colour_is_read_in_each_editors_spelling(option):
    [passage] = read(f"[COLOR={option}]a[/COLOR]")

    assert [(run.text, run.colour) for run in passage.runs] == [("a", "#ff0000")]


@pytest.mark.parametrize(
    "option",
    [
        '="Jean d\'Arc"',
        "=Jean d'Arc",
        '="Jean d\'Arc" post_id=12 time=1700000000 user_id=2',
        '="Jean d\'Arc, post: 12, member: 3"',
        "='Jean d'Arc' pid='12' dateline='1700000000'",
        "=Jean d'Arc;12",
        " author=Jean d'Arc link=topic=1.msg2#msg2 date=1700000000",
    ],
)
def test_a_quotes_author_is_read_in_each_engines_spelling(option):
    assert words(read(f"[quote{option}]Halte ![/quote]")) == "Jean d'Arc\nHalte !"


@pytest.mark.parametrize(
    "typed",
    [
        *("[b]a", "a[/b]", "[u]a[/u]", "[size=200]a[/size]", "[b=1]a[/b]", "[quote de Brann]a[/quote]"),
        *("[color=braise]a[/color]", "[color]a[/color]", "[color=red;top:0]a[/color]", "a[quote][/quote]b"),
        *("[url=javascript:alert(1)]a[/url]", "[url]ftp://a.fr[/url]", "[url=/members/]a[/url]"),
        *("[url=https://]a[/url]", "http://", "www.", "[6] et [hors jeu]", "a@www.b.fr", "[İ]a[/İ]"),
    ],
)
def test_anything_else_stays_as_it_was_typed(typed):
    assert shown(typed) == typed


def test_each_colour_gets_the_nearest_tint():
    names = {"darkred": "red", "navy": "blue", "yellow": "gold", "lime": "green", "silver": "grey"}
    names |= {"white": "ink", "black": "ink", "saddlebrown": "orange", "hotpink": "pink"}

    assert {name: tint(_hex(name)) for name in names} == names
    assert len(set(map(tint, PALETTE))) == len(PALETTE)


def _hex(name):
    return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(name))


def _luminance(colour):
    channels = (one / 255 for one in ImageColor.getrgb(colour))
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


@pytest.mark.parametrize("scheme", [1, 2], ids=["light", "dark"])
def test_every_tint_reads_on_every_surface(scheme):
    def shade(name, file):
        return re.search(rf"{name}: light-dark\((#\w+), (#\w+)\)", (CSS / file).read_text())[scheme]

    for name in TINTS:
        for surface in ("--page", "--card", "--sunk"):
            both = [shade(f"tint-{name} {{ color", "story.css"), shade(surface, "frame.css")]
            darker, lighter = sorted(map(_luminance, both))
            assert lighter / darker >= 4.5, (name, surface)
