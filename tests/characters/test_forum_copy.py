import bbcode
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from characters.models import Character, OwnField, OwnValue, Signature
from rpgcombat.community.models import Forum

NAME = '[u]x[/u] <u>*y*</u> "z"](a)'
LINK = "https://forum.example/t12?a=1&b=2"


def read_bbcode(text):
    parser = bbcode.Parser(replace_cosmetic=False)
    parser.add_simple_formatter("img", '<img src="%(value)s">', replace_links=False)
    return parser.format(text)


READERS = {"bbcode": read_bbcode, "forumactif": read_bbcode, "markdown": MarkdownIt().render, "html": str}


@pytest.mark.parametrize("post_format", Forum.PostFormat.values)
def test_a_sheet_and_its_images_are_pasted_in_the_forums_format_and_names_stay_text(
    browser, nightmare, post_format
):
    Forum(post_format=post_format).save()
    Character.objects.filter(pk=nightmare.pk).update(name=NAME, portrait="a" * 40)
    OwnValue.objects.create(
        character=nightmare, field=OwnField.objects.create(name="Sujet", kind="link"), text=LINK
    )
    Signature.objects.create(character=nightmare)
    page = browser.get(nightmare.get_absolute_url()).context
    wide = page["signature"]["images"][0]
    copy, code = (
        BeautifulSoup(READERS[post_format](text), "lxml") for text in (page["forum_copy"], wide.code)
    )

    bold = [one.text.replace("\u200b", "") for one in copy.select("b, strong")]
    assert bold[:2] == [NAME, "Level"]
    assert "HP: 121/121" in copy.text
    assert not copy.select("u, em")
    assert [one["href"] for one in copy.select("a")] == [LINK]
    assert [one["src"] for one in copy.select("img")] == [f"http://testserver/portraits/{'a' * 32}.webp"]
    assert ([one["src"] for one in code.select("img")], code.text.strip()) == ([wide.address], "")
