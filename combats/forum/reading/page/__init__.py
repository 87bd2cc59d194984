"""Stage 1: from a paste to posts, found by the page's structure if it has one, or else by its dates."""

from . import html, markup, structure
from .plain import PlainPage
from .posts import RE, Authors, PastedLine, Post, Tells, shorten

_MAX_CHARACTERS = 400_000


def posts_in(paste: str, authors: Authors, tells: Tells, *, is_html: bool) -> tuple[list[Post], bool]:
    """Also whether the start was left out, for its length."""
    found, cut = html.lines_in(paste) if is_html else ([], False)
    text = "" if is_html else paste.strip()
    typed = _without_our_html(text[-_MAX_CHARACTERS:])
    lines = [*found, *map(PastedLine, filter(str.strip, typed.splitlines()))]
    cut |= shorten(lines, _MAX_CHARACTERS)
    uncut = [line for line in lines if line.text]
    posts, earlier = list[Post](), set[str]()
    for post in structure.posts_in(found, authors, tells) or PlainPage(uncut, authors, tells).posts():
        # Discord names the author once for several messages, and gives the others only a time.
        continues = posts and not post.poster and any(RE["stamp"].fullmatch(line.text) for line in post.lines)
        markup.clean(post, earlier, authors)
        earlier.update(line.text for line in post.lines)
        if continues and is_html:
            posts[-1].lines += post.lines
        else:
            posts.append(post)
    return posts, cut


def _without_our_html(text: str) -> str:
    """A forum that does not allow HTML shows the source of our post, and so does its editor."""
    return RE["our_html"].sub(lambda ours: "\n".join(line.text for line in html.lines_in(ours[0])[0]), text)
