"""The style that staff choose, the hashes and the mentions."""

import html
import re

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from characters.signals import owner_replaced
from combats.forum.posting.splitting import size
from combats.forum.posting.style.showing import as_shown
from combats.forum.reading.dashboard.review import roster_of
from combats.forum.reading.reader import read
from combats.models import PostStyle
from rpgcombat.community.markup.document import Run
from rpgcombat.community.markup.formats import MARKUPS
from rpgcombat.rules.commands import Narrate, SetGauge
from tests.combats.forum.reading.pastes import outcome, phpbb
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on

PAGE, PREVIEW = "/settings/posts/", "/settings/posts/preview/"
BAIT = "Éléonore attaque → Loup A"
FRAMES = {
    "bbcode": (f"[center]⚔ [b]{{title}}[/b] ⚔\n{BAIT}", f"{BAIT}\n_________________\n{{log}}[/center]"),
    "forumactif": (f'[quote="Le MJ"]{{titre}}[/quote]\n{BAIT}', f"[spoiler]{BAIT}[/spoiler]"),
    "markdown": (f"# ⚔ {{title}}\n> {BAIT}", f"---\n{BAIT}"),
    "html": (f'<div class="cadre">\n<h2>⚔ {{title}}</h2>{BAIT}', f'<p class="signature">{BAIT}</p>\n</div>'),
}


@pytest.fixture
def table(gm, forum):
    table = Table(gm)
    for name in ("Brann", "Éléonore"):
        table.add(name)
    for name in ("Loup A", "Loup B"):
        table.improvise(name)
    return table


@pytest.fixture
def send(forum, visit, staff):
    browser = visit(staff)
    return lambda url=PAGE, **changes: browser.post(url, values_on(browser.get(PAGE)) | changes)


def use(forum, **settings):
    vars(forum).update(settings)
    forum.save()


def test_only_staff_open_the_page_which_the_settings_lead_to(forum, visit, staff, gm):
    assert PAGE in visit(staff).get(reverse("community:settings")).text
    assert [visit(gm).get(url).status_code for url in (PAGE, PREVIEW)] == [403, 403]


def test_saving_the_page_as_it_is_changes_no_post(table, look, send):
    table.resolve()
    before = look(table).parts

    assert send().status_code == 302
    assert look(table).parts == before


def test_posts_take_what_staff_chose_once_it_is_saved(table, look, send):
    table.configure(title="[b]Le gué")
    table.resolve()
    chosen = {"header": "[u]{title}, {round}[/u]", "footer": "{Sujet}", "heal": "#112233", "gauges": "dots"}
    chosen |= {"heading": "#445566", "colours_headings": "on"}

    sample = send(PREVIEW, **chosen)
    assert "<u>The wolves of the pass, 2</u>" in sample.text
    assert "sandbox allow-same-origin" in sample["Content-Security-Policy"]
    assert not PostStyle.objects.exists()

    send(**chosen)
    [post] = look(table).parts
    first, header, *_, footer, last = post.split("\n\n")
    assert first.startswith("⚔ [color=#445566][b]")
    assert (header, footer) == ("[u][\u200bb]Le gué, 1[/u]", "Round 1")
    assert last == "⚔ rpgcombat · end of round 1 ⚔"
    assert "[color=#112233]●●●●●●●●●●[/color]" in post
    assert "[u]" not in look(table, format="markdown").parts[0]


@pytest.mark.parametrize(
    ("format", "header"),
    [("html", "<a title='{title}' href=\"{log}\">{title}</a>"), ("markdown", "[{title}]({log})")],
)
def test_a_title_cannot_leave_its_place_in_the_header(table, forum, parts, format, header):
    PostStyle(header=header, written_in=format).save()
    use(forum, post_format=format)
    table.configure(title="L'antre' href='/a' ](/b)")
    link = BeautifulSoup(as_shown(parts(table)[0], format), "lxml").a

    assert link.text == "L’antre’ href=’/a’ ](/b)"
    assert link["href"].endswith(table.combat.log_url)


@pytest.mark.parametrize(
    ("format", "typed", "message"),
    [
        ("bbcode", {"header": "{titel}"}, "cannot fill in {titel}"),
        ("bbcode", {"footer": "x" * 700}, "must be shorter by at least"),
        ("bbcode", {"harm": "red;}"}, "Give a colour"),
        ("bbcode", {"header": '[quote="Le MJ"]'}, "would not recognise its own posts"),
        ("html", {"footer": "<!-- fin"}, "would not recognise its own posts"),
    ],
)
def test_a_mistake_is_explained_and_what_was_typed_stays(forum, send, format, typed, message):
    use(forum, post_format=format, post_limit=1000)
    page = send(**typed)

    assert message in text_of(page)
    assert message in text_of(send(PREVIEW, **typed))
    assert typed.items() <= values_on(page).items()
    assert not PostStyle.objects.exists()


def test_a_header_of_tags_without_end_is_previewed(send):
    assert send(PREVIEW, header="[b]" * 1600).status_code == 200


def test_each_part_has_the_frame_unless_the_limit_has_become_too_low_for_it(table, forum, look, send):
    send(header="h" * 300, footer="f" * 100)
    table.decide(Narrate("mot " * 500))
    use(forum, post_limit=900)
    parts = look(table).parts

    assert len(parts) > 4
    assert all("h" * 300 in part and "f" * 100 in part and size(part) <= 900 for part in parts)

    use(forum, post_limit=600)
    preview = look(table)
    assert "too long for the length of a post" in preview.words
    assert all("hhh" not in part and size(part) <= 600 for part in preview.parts)


def topic(posts, format):
    """As a browser copies it: in HTML, and as text."""
    shown = [(name, as_shown(text, format).replace("</cite>", " a écrit :</cite>")) for name, text in posts]
    page = "".join(
        f'<div class="post"><p class="author">par <b>{name}</b> » 03 mars 2026, 21:0{nth}</p>'
        f'<div class="content">{body}</div></div>'
        for nth, (name, body) in enumerate(shown)
    )
    breaks = r"<br ?/?>|</?(?:p|div|tr|h\d|cite|summary|details|blockquote)\b[^>]*>"
    lines = [(name, html.unescape(re.sub("<[^>]*>", "", re.sub(breaks, "\n", body)))) for name, body in shown]
    return page, phpbb(*lines)


@pytest.mark.parametrize("format", MARKUPS)
def test_the_reader_skips_our_posts_with_their_header_footer_and_quotes(table, forum, parts, send, format):
    use(forum, post_format=format)
    header, footer = FRAMES[format]
    assert send(header=header, footer=footer, has_image="on").status_code == 302
    posts = [("Maëlle", *parts(table)), ("Éléonore", "J'attaque le Loup A")]
    table.decide(Narrate(f"[quote=Ysolde]{BAIT}[/quote]\n{BAIT}", styled=True))
    table.resolve()
    posts += [("Maëlle", *parts(table)), ("Brann", "J'attaque le Loup B")]
    posts += [("Maëlle", *parts(table, kind="reminder"))]

    known, (page, text) = roster_of(table.scene()), topic(posts, format)
    bare = "\n".join(text for _name, text in posts).replace("J'", "Brann ")
    for paste in (page, text, phpbb(*posts), bare):
        assert outcome(paste, known, is_html=paste is page) == ["Brann: attack Loup B"]
        assert not read(paste, known, is_html=paste is page).warnings


def test_the_page_lists_every_class_that_html_posts_use(table, forum, parts, send, visit, staff):
    use(forum, post_format="html")
    send(has_image="on", harm="#112233")
    table.resolve()
    used = set(re.findall(r'class="(rpgc[\w-]*)"', parts(table)[0] + send(PREVIEW).text))
    page = visit(staff).get(PAGE).text

    assert len(used) > 15
    assert used <= set(re.findall("<code>(.*?)</code>", page))
    assert ".rpgc-harm, .rpgc-bad { color: #112233; }" in page


def test_a_posts_image_is_of_its_own_round_even_if_that_is_held_back_or_played_again(table, parts, client):
    def image():
        return re.search(r"\[img\](.*?)\[/img\]", parts(table)[0])[1]

    PostStyle(has_image=True).save()
    assert "[img]" not in parts(table)[0]
    table.configure(hold_back=True)
    table.resolve()
    first = image()
    held = client.get(first).content

    assert client.get(first.partition("?")[0]).status_code == 404
    assert client.get(re.sub(r"post=\d+", "post=1", first)).status_code == 404
    table.configure(hold_back=False)
    assert client.get(first.partition("?")[0]).content == held

    table.undo()
    table.decide(SetGauge(table["Brann"].id, "hp", 1))
    table.resolve()
    assert client.get(image()).content != held == client.get(first).content
    table.end()
    assert client.get(image())["Content-Type"] == "image/png"


@pytest.mark.parametrize(
    ("format", "engine", "tucked"),
    [
        ("bbcode", "", r"\[spoiler\](.*?)\[/spoiler\]"),
        ("bbcode", "phpbb", r"\[size=85\](.*?)\[/size\]"),
        ("forumactif", "", r'\[spoiler="To check the dice"\](.*?)\[/spoiler\]'),
        ("markdown", "", r"\|\|(.*?)\|\|"),
        ("markdown", "discourse", "<small>(.*?)</small>"),
        ("markdown", "discord", r"\n-# ([^\n]*)"),
        ("html", "", '<details class="rpgc-hashes">(.*?)</details>'),
    ],
)
def test_hashes_are_whole_and_out_of_the_way(table, forum, parts, format, engine, tucked):
    PostStyle(engine=engine).save()
    use(forum, post_format=format, post_limit=700)
    text = "\n".join(parts(table))
    table.end()
    text += "\n".join(parts(table))
    hashes = re.findall("[0-9a-f]{64}", "".join(re.findall(tucked, text, re.S)))

    assert hashes == re.findall("[0-9a-f]{64}", text)
    assert [hashes[0], *hashes[2:]] == [table.combat.seal, table.combat.seal, table.combat.secret]


@pytest.mark.parametrize(("engine", "written"), [("", "![a](/b.png)"), ("discord", "[a](/b.png)")])
def test_discord_gets_an_image_as_a_link(engine, written):
    assert PostStyle(engine=engine).markup("markdown").line([Run("a", "image", "/b.png")]) == written


@pytest.mark.parametrize(
    ("format", "engine", "name", "written"),
    [
        ("bbcode", "", "Tom", "@Tom"),
        ("bbcode", "", "Jean Luc", '@"Jean Luc"'),
        ("bbcode", "xenforo", "Jean Luc", "@Jean Luc"),
        ("bbcode", "", "[b]x", '@"[\u200bb]x"'),
        ("forumactif", "", "Zoé", '@"Zoé"'),
        ("html", "", "<i> x", '@"&lt;\u200bi&gt; x"'),
        ("markdown", "", "Jean Luc_2", "@Jean_Luc_2"),
        ("markdown", "", "everyone", "@\u200beveryone"),
    ],
)
def test_each_format_mentions_in_its_own_way(format, engine, name, written):
    assert PostStyle(engine=engine).markup(format).line([Run(name, "mention")]) == written


def test_a_reminder_mentions_the_late_by_the_name_that_they_or_a_gm_gave(table, look, visit, gm, player):
    def mentions(table=table):
        return re.findall(r'@("[^"]+"|\w+)', look(table, kind="reminder").text)

    sheet = table.sheet("Brann")
    type(sheet).objects.filter(pk=sheet.pk).update(owner=player)
    assert [name.strip('"') for name in mentions()] == [player.username]
    assert "No mention for Éléonore" in look(table, kind="reminder").words

    visit(player).post(reverse("community:account"), {"forum_name": "@Jean Luc"})
    browser, url = visit(gm), table.url("forum_names")
    names = values_on(browser.get(url)) | {f"fighter-{table['Éléonore'].id}": "Elo"}
    assert "@Elo" in browser.post(url, names, follow=True).text
    assert mentions() == ['"Jean Luc"', "Elo"]
    assert outcome(phpbb(("Elo", "J'attaque le Loup A")), roster_of(table.scene())) == [
        "Éléonore: attack Loup A"
    ]
    table.declare("Brann", target="Loup A")
    assert mentions() == ["Elo"]

    table.end()
    sequel = Table(gm)
    for name in ("Éléonore", "Loup"):
        sequel.add(name)
    assert mentions(sequel) == ["Elo"]
    assert outcome(phpbb(("Elo", "J'attaque le Loup")), roster_of(sequel.scene())) == [
        "Éléonore: attack Loup"
    ]
    owner_replaced.send(None, characters=[table.sheet("Éléonore")], author=None)
    assert mentions(sequel) == []


def test_a_header_of_several_lines_is_merged_like_any_field(send):
    PostStyle(header="a\nb", footer="c\nd").save()
    as_sent = {"initial-header": "a\r\nb", "initial-footer": "old\r\none", "footer": "old\r\none"}

    assert send(header="e\r\nf", **as_sent).status_code == 302
    assert (PostStyle.current().header, PostStyle.current().footer) == ("e\nf", "c\nd")
