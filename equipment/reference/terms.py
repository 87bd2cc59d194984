"""An effect or a state, explained wherever a page names it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString


@dataclass(frozen=True)
class Term:
    anchor: str
    name: str
    meaning: str
    leads_to: tuple["Term", ...] = ()
    """The terms that its meaning names."""
    listed: bool = True
    """The rules have its anchor. A retired state has none, though a spell may still put it on."""

    @property
    def button(self) -> SafeString:
        """Opens the note that `reference/notes.html` writes for it."""
        markup = '<button type="button" class="term" popovertarget="about-{}">{}</button>'
        return format_html(markup, self.anchor, self.name)


def explained(text: str, terms: Iterable[Term]) -> SafeString:
    """The text, with each of these terms' names as a button."""
    by_name = {term.name: term for term in terms}
    if not by_name:
        return escape(text)
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({names})(?!\w)", text)  # the names are at the odd places
    return format_html_join(
        "", "{}", ([by_name[piece].button if place % 2 else piece] for place, piece in enumerate(pieces))
    )
