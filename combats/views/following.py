"""The three live pages, and the address from which each catches up when it has missed something."""

from contextlib import AbstractContextManager, nullcontext

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.heavy_work import turn
from rpgcombat.community.middleware import forum_of

from .. import devices
from ..access import combat_logged_at, combat_run_by, seat_opened_by
from ..audiences import fragments, log, overview
from ..audiences.log_pages import log_page
from ..audiences.round_html import round_parts
from ..audiences.scene import Scene
from ..audiences.stage import stage
from ..records.links import link_preview

FEW_ROUNDS = 10


def _number(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 8 else 0


def _turn_to_tell(
    request: HttpRequest, scene: Scene, first: int, last: int | None = None
) -> AbstractContextManager[None]:
    """Many rounds are heavy work. Their HTML is kept, so those who wait for the same ones find it done."""
    last = min(last or scene.last_round, scene.last_round)
    if scene.gm or last - first < FEW_ROUNDS:
        return nullcontext()
    return turn(request, ("rounds", scene.combat.slug))


def _live_page(
    scene: Scene, url: str, first: int, last: int | None = None, *, newest_first: bool
) -> dict[str, object]:
    rounds = list(round_parts(scene, first, last).items())
    return {
        "combat": scene.heading,
        "live_url": url,
        "parts": fragments.shared_parts(scene),
        "rounds": rounds[::-1] if newest_first else rounds,
        "newest_first": newest_first,
        "first": first,
        "last": last,
    }


@require_safe
@never_cache
@ensure_csrf_cookie
@members_only
def dashboard(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    context = _live_page(scene, request.path, log.first_live_round(scene), newest_first=True)
    return render(request, "combats/dashboard.html", context | {"notes": scene.combat.notes})


def player_page(
    request: HttpRequest, scene: Scene, url: str, panel: dict[str, object], status: int = 200
) -> HttpResponse:
    context = _live_page(scene, url, log.first_live_round(scene), newest_first=True)
    return render(request, "combats/player.html", context | panel, status=status)


@require_safe
@never_cache
def public_log(request: HttpRequest, slug: str) -> HttpResponse:
    """It opens on the latest round. `?round=3` asks for an older one, and `?round=1-50` for several."""
    scene = Scene(combat_logged_at(slug), gm=False)
    start, _dash, end = request.GET.get("round", "").partition("-")
    shown = log_page(log.latest_round(scene), _number(start), _number(end))
    with _turn_to_tell(request, scene, shown.first, shown.last):
        context = _live_page(scene, request.path, shown.first, shown.last, newest_first=False)
    preview = link_preview(request, scene, forum_of(request).language)
    context |= {
        "shown": shown,
        "step": scene.step.number,
        "preview": preview,
        "played": _played(request, scene),
    }
    if shown.is_past:
        then = log.scene_before(scene, shown.first + 1)
        context |= {"stage": stage(then), "board": scene.presenter.board(then.state, gm=False)}
    return render(request, "combats/log.html", context)


@require_safe
@never_cache
def stage_before(request: HttpRequest, slug: str) -> HttpResponse:
    """Where the replay of `?round=N` starts from."""
    scene = Scene(combat_logged_at(slug), gm=False)
    number = min(_number(request.GET.get("round", "")), scene.state.round)
    then = log.scene_before(scene, number)
    return render(request, "combats/log/stage_before.html", {"stage": stage(then), "step": then.step.number})


def _played(request: HttpRequest, scene: Scene) -> list[overview.Listed]:
    """The reader's own fighters. Their links are private, so they are in no part that is pushed."""
    if scene.state.ended or not (request.user.is_authenticated or devices.tokens_of(request)):
        return []
    return overview.played_in(devices.seats_played(request).filter(combat=scene.combat), ended=False)


def _catch_up(request: HttpRequest, scene: Scene) -> HttpResponse:
    earliest = max(scene.state.round - log.ROUNDS_A_PAGE, 1)
    first = min(max(_number(request.GET.get("from", "")), earliest), log.first_live_round(scene))
    with _turn_to_tell(request, scene, first):
        snapshot = fragments.snapshot(scene, first)
    return HttpResponse(msgspec.json.encode(snapshot), content_type="application/json")


@require_safe
@never_cache
@members_only
def dashboard_now(request: MemberRequest, pk: int) -> HttpResponse:
    return _catch_up(request, Scene(combat_run_by(request.user, pk), gm=True))


@require_safe
@never_cache
def player_now(request: HttpRequest, token: str) -> HttpResponse:
    return _catch_up(request, Scene(seat_opened_by(token).combat, gm=False))


@require_safe
@never_cache
def log_now(request: HttpRequest, slug: str) -> HttpResponse:
    return _catch_up(request, Scene(combat_logged_at(slug), gm=False))
