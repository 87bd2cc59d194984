"""Topic pages of our own making, in the layouts of forum engines and of role-play themes."""

from datetime import datetime

from django.template import Context, Engine
from django.utils import translation

from tests.combats.forum.reading.pastes import POSTS

THEMES = sorted(path.stem for path in (POSTS / "themes").glob("*.html"))


def topic(theme, title, posts):
    """Each post has an `author` and a `body`, and may have a `quote`, `spoiler`, `signature` or `partner`."""
    dated = [
        post | {"number": n, "date": datetime(2026, 12, 21, 9 + n, 5 * n)} for n, post in enumerate(posts, 1)
    ]
    engine = Engine(dirs=[POSTS / "themes"], libraries={"i18n": "django.templatetags.i18n"})
    with translation.override("fr"):
        return engine.get_template(f"{theme}.html").render(
            Context({"title": title, "viewer": "Maëlle", "posts": dated})
        )


def copy_all(page, html):
    """Ctrl+A, Ctrl+C on this page, served from an address of its own so that its links have one."""
    address = "http://localhost/t1-topic"
    page.route(
        "**/*", lambda route: route.fulfill(body=html, content_type="text/html; charset=utf-8"), times=1
    )
    page.goto(address)
    page.keyboard.press("Control+A")
    page.keyboard.press("Control+C")
