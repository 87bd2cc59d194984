"""For the preview of a post."""

from urllib.parse import urlsplit

from django import template

from rpgcombat.community.markup.document import Run
from rpgcombat.community.styled.html import tint

register = template.Library()


@register.filter
def classes(run: Run) -> str:
    chosen = ["as-strong"] * run.bold + ["as-story"] * run.italic
    return " ".join([f"as-{run.style}", *chosen, *([f"tint-{tint(run.colour)}"] if run.colour else [])])


@register.filter
def on_this_site(address: str) -> str:
    """The GM may have opened the site by another name than its public one."""
    return urlsplit(address)._replace(scheme="", netloc="").geturl()
