"""The formats that forums read. Every run is escaped: names and prose stay text."""

from ...models import Forum
from .base import Markup
from .bbcode import BBCode, Forumactif
from .html import HTML
from .markdown import Markdown

__all__ = ["MARKUPS", "Markup"]

MARKUPS: dict[str, Markup] = {
    Forum.PostFormat.BBCODE: BBCode(),
    Forum.PostFormat.FORUMACTIF: Forumactif(),
    Forum.PostFormat.MARKDOWN: Markdown(),
    Forum.PostFormat.HTML: HTML(),
}
