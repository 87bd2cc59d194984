"""Anyone who has the log's link may open these. All show the published step, except a post's image."""

import inspect
import re
from functools import cache

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.drawing.scenery import Scenery
from characters.drawing.serving import drawn
from rpgcombat.community.access import absolute_url
from rpgcombat.community.heavy_work import kept
from rpgcombat.community.middleware import forum_of
from rpgcombat.rules.rollers import seal_of, sealed_face

from ..access import combat_logged_at
from ..audiences import log
from ..audiences.scene import Scene
from ..audiences.stage import stage
from ..views.replies import is_htmx
from . import card, posted_card
from .chart import chart
from .download import export_file, send
from .links import progress
from .rolls import check_file
from .summary import summary

MINUTE, HOUR, DAY = 60, 3600, 86400
IMAGE_CODES = {
    "BBCode": "[url={log}][img]{image}[/img][/url]",
    "Markdown": "[![rpgcombat]({image})]({log})",
    "HTML": '<a href="{log}"><img class="rpgc-image" src="{image}" alt="rpgcombat"></a>',
}


def _scene(slug: str) -> Scene:
    return Scene(combat_logged_at(slug), gm=False)


def _context(scene: Scene) -> dict[str, object]:
    return {"combat": scene.heading, "slug": scene.combat.slug}


@require_safe
def status_card(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    """As things stand, or at the end of round `number`."""
    now = _scene(slug)
    scene = now if number is None else _at_the_end_of(now, number, request.GET.get("post", ""))
    with translation.override(forum_of(request).language):
        when = progress(scene) if number is None else _("End of round {round}").format(round=number)
        heading, scenery = scene.heading, Scenery.of(forum_of(request), scene.combat.banner)
        chips = (when, heading.system)
        response = drawn(request, card.draw, scenery, heading.title, chips, stage(scene).sides)
    # Until the combat ends, an undo can change even a past round.
    patch_cache_control(response, public=True, max_age=DAY if now.state.ended else HOUR if number else MINUTE)
    return response


def _at_the_end_of(scene: Scene, number: int, post: str) -> Scene:
    if posted := posted_card.step_in(scene.combat, number, post):
        return Scene(scene.combat, gm=False, step=posted)
    if not 0 < number < scene.state.round:
        raise Http404(_("That round is not over yet."))
    return log.scene_before(scene, number + 1)


@require_safe
@never_cache
def image(request: HttpRequest, slug: str) -> HttpResponse:
    """The status card, and how to put it in a post."""
    scene = _scene(slug)
    over, asked = scene.state.round - 1, request.GET.get("round", "")
    if asked and not (re.fullmatch("[0-9]{1,9}", asked) and 0 < int(asked) <= over):
        raise Http404(_("That round is not over yet."))
    path = (
        reverse("combats:round_card", args=[slug, asked]) if asked else reverse("combats:card", args=[slug])
    )
    context = {
        "over": over,
        "rounds": [*map(str, range(over, 0, -1))] if over <= log.ROUNDS_A_PAGE else [],
        "asked": asked,
        "source": f"{path}?step={scene.step.number}",
        "image_url": absolute_url(request, path),
        "codes": _codes(request, path, scene.combat.log_url),
    }
    return render(request, "combats/records/image.html", _context(scene) | context)


def _codes(request: HttpRequest, path: str, log_url: str) -> list[tuple[str, str]]:
    """The image as a link to the log, in each format. The forum's comes first."""
    addresses = {"image": absolute_url(request, path), "log": absolute_url(request, log_url)}
    labels = sorted(IMAGE_CODES, key=lambda label: label.lower() != forum_of(request).post_format)
    return [(label, IMAGE_CODES[label].format(**addresses)) for label in labels]


@require_safe
@never_cache
def final_summary(request: HttpRequest, slug: str) -> HttpResponse:
    scene = _scene(slug)
    if scene.state.ended:
        portraits = tuple(map(scene.history.portrait, scene.state.fighters))
        html = kept(request, ("summary", scene.identity, portraits), lambda: _summary_html(scene))
    else:
        html = render_to_string("combats/records/summary.html")
    if is_htmx(request):
        response = HttpResponse(html)
    else:
        response = render(request, "combats/records/summary_page.html", _context(scene) | {"summary": html})
    patch_vary_headers(response, ["HX-Request"])
    return response


def _summary_html(scene: Scene) -> SafeString:
    figures = summary(scene)
    return render_to_string("combats/records/summary.html", {"summary": figures, "chart": chart(figures)})


@require_safe
@never_cache
def dice(request: HttpRequest, slug: str) -> HttpResponse:
    scene = _scene(slug)
    context = _context(scene) | {"method": _method()}
    if scene.state.ended:
        file = export_file(request, scene)
        checked = kept(request, ("dice", file.etag), lambda: check_file(file.gzipped))
        page = Paginator(checked.pages, 1).get_page(request.GET.get("page"))
        context |= {
            "verdict": checked.verdict,
            "rolls": checked.rolls_on(page.number),
            "page": page,
            "page_numbers": page.paginator.get_elided_page_range(page.number, on_ends=1),
        }
    return render(request, "combats/records/dice.html", context | {"counts": log.interventions(scene)})


@cache
def _method() -> str:
    """The very code that rolls the dice, so that the page cannot describe another method."""
    return "\n\n".join(["import hashlib, hmac\n", inspect.getsource(seal_of), inspect.getsource(sealed_face)])


@require_safe
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    scene = _scene(slug)
    name = f"{slugify(scene.combat.title) or 'combat'}.json"
    headers = {"Content-Disposition": content_disposition_header(True, name) or "", "X-Robots-Tag": "noindex"}
    return send(request, export_file(request, scene), headers)
