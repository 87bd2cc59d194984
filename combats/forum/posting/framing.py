"""Puts the forum's header and footer around a post, and cuts it into parts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from django.utils.text import Truncator

from rpgcombat.community.markup.document import Post
from rpgcombat.community.markup.formats import Markup
from rpgcombat.community.models import Forum

from ...models import PostStyle
from .sections import unmarked
from .splitting import LONGEST_TITLE, Part, room_in, split

PLACEHOLDER = re.compile(r"\{(\w+)\}")
NAMES = {"title": "titre", "subject": "sujet", "round": "tour", "forum": "forum", "log": "journal"}
"""Each placeholder, and its French spelling. Both work on any site."""
LEAST_ROOM = 300
"""What a header and a footer must leave, in each part, for the post itself."""


class Written(NamedTuple):
    parts: list[Part]
    lost_its_frame: bool
    """The header and the footer left too little room."""


def write(post: Post, forum: Forum, style: PostStyle, format: str) -> Written:
    markup, whole = style.markup(format), framed(post, forum, style, format)
    is_cramped = whole != post and room_in(whole, markup, forum.post_limit) < LEAST_ROOM
    return Written(split(post if is_cramped else whole, markup, forum.post_limit), is_cramped)


def framed(post: Post, forum: Forum, style: PostStyle, format: str) -> Post:
    if not style.frames(format):
        return post
    markup = style.markup(format)
    values = _values(post, forum, markup)
    header, footer = (
        unmarked(PLACEHOLDER.sub(lambda found: values.get(found[1].lower(), found[0]), text))
        for text in (style.header, style.footer)
    )
    return replace(post, header=header, footer=footer)


def _values(post: Post, forum: Forum, markup: Markup) -> Mapping[str, str]:
    title = Truncator(post.title).chars(LONGEST_TITLE)
    words = {"title": title, "subject": post.subject, "round": str(post.round), "forum": forum.name}
    values = {name: markup.escape_anywhere(text) for name, text in words.items()} | {"log": post.log}
    return values | {NAMES[name]: value for name, value in values.items()}
