"""A made-up round, with one of everything that the style changes."""

from hashlib import sha256

from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.community.markup.document import Block, Post, PostRow, Run

from ....models import PostStyle
from ....narration.lines import Line, Span, fill, narration, text_of
from .. import sections

ROUND = 2


def sample(style: PostStyle, site: str) -> Post:
    """In the active language. `site` is the site's address with no final slash."""
    log, title = f"{site}/log/{'0' * 32}/", pgettext("sample post", "The wolves of the pass")
    wolf, unit = pgettext("sample post", "Wolf"), pgettext("sample post", "HP")
    sides = {
        pgettext("sample post", "Adventurers"): [("Ysolde", 42, 48), ("Brann", 27, 60)],
        pgettext("sample post", "The pack"): [(wolf, 6, 30)],
    }
    blocks = [
        sections.story(_lines(wolf, unit)),
        *([sections.picture(site + static("sample-card.svg"), ROUND)] if style.has_image else []),
        *(
            Block([_gauge(style, unit, *one) for one in fighters], side, "table", "gauges")
            for side, fighters in sides.items()
        ),
        sections.seal(sha256(b"sample").hexdigest()),
        Block([sections.link(_("Round {round} in the log").format(round=ROUND), log)], role="links"),
    ]
    subject, mark = _("Round {round}"), pgettext("mark", "end of round {round}")
    return Post(title, subject.format(round=ROUND), mark.format(round=ROUND), blocks, ROUND, log)


def _lines(wolf: str, unit: str) -> list[Line]:
    story = pgettext("sample post", "The wind drops. [quote=Ysolde]Stay [b]behind[/b] me![/quote]")
    names = {"one": Span("name", "Brann"), "other": Span("name", "Ysolde"), "wolf": Span("name", wolf)}
    blow = fill(
        pgettext("sample post", "{one} hits {wolf}: {harm}, {effect}."),
        harm=Span("harm", f"−9\u00a0{unit}"),
        effect=Span("notable", pgettext("sample post", "Poison")),
        **names,
    )
    cure = fill(
        pgettext("sample post", "{other} casts {spell} on {one}: {heal}."),
        spell=Span("magic", pgettext("sample post", "Cure")),
        heal=Span("heal", f"+6\u00a0{unit}"),
        **names,
    )
    return [
        Line(ROUND, [narration(story, styled=True)], "story"),
        Line(ROUND, blow, working=[text_of("2d6 ", Span("die", "4"), " ", Span("die", "5"), " = 9")]),
        Line(ROUND, cure, working=[text_of("1d8 ", Span("die", "6"))]),
    ]


def _gauge(style: PostStyle, unit: str, name: str, value: int, maximum: int) -> PostRow:
    figures = Run(f"{value}/{maximum}\u00a0{unit}")
    return PostRow([sections.bar(value, maximum, style.gauges), [Run(name, "strong")], [figures]])
