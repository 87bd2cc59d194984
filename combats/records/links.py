"""What a forum or a chat shows for a link to the log."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from rpgcombat.community.access import absolute_url

from ..audiences.scene import Scene


@dataclass(frozen=True)
class LinkPreview:
    url: str
    description: str
    image: str


def progress(scene: Scene) -> str:
    return _("Combat over") if scene.state.ended else _("Round {round}").format(round=scene.state.round)


def link_preview(request: HttpRequest, scene: Scene, language: str) -> LinkPreview:
    """In the forum's `language`: it is read there, whichever robot fetches it."""
    with translation.override(language):
        names = ", ".join(fighter.name for fighter in scene.state.present_or_fled())
        words = " · ".join(filter(None, (scene.heading.system, progress(scene), names)))
    # Engines keep the first image that they get at an address, so each step has its own.
    image = f"{reverse('combats:card', args=[scene.combat.slug])}?step={scene.step.number}"
    return LinkPreview(
        absolute_url(request, scene.combat.log_url), Truncator(words).chars(200), absolute_url(request, image)
    )
