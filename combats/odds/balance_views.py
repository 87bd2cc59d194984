"""Balance: its page, its search, and applying what it proposes."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.repeats import repeatable
from rpgcombat.rules.balance import Goal

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..models import Combat
from ..opposition import Opposition
from ..services import balancing
from ..services.locked import DeclinedError
from ..views.replies import author, posted_number
from . import runs, streams
from .proposals import LEVELS, LEVERS, proposal
from .views import LINES_OF_JSON
from .worker import Progress


@require_safe
@never_cache
@members_only
def balance(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    foes = Opposition(scene.history, scene.state)
    context = {
        "combat": scene.heading,
        "problem": foes.problem(),
        "levels": LEVELS,
        "levers": LEVERS,
        "percents": sorted({seat.hp_percent for seat in foes.seats} - {100}),
        "can_put_back": not scene.state.ended and balancing.last_change(combat),
        "has_begun": balancing.has_begun(combat),
    }
    return render(request, "combats/odds/balance.html", context)


def _why_not_search(foes: Opposition, target: int, lever: str) -> str:
    if target not in LEVELS or lever not in LEVERS:
        return _("Choose how hard the fight should be, and what to change.")
    if lever == "number" and not foes.problem() and not foes.groups:
        return _("There is no monster to add or take out: a boss is never copied. Try their health.")
    return foes.problem()


@repeatable
@require_POST
@members_only
def search(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    foes = Opposition(scene.history, scene.state)
    target, lever = posted_number(request, "target"), request.POST.get("lever", "")
    if problem := _why_not_search(foes, target, lever):
        return HttpResponse(streams.line(problem), content_type=LINES_OF_JSON)
    goal = foes.goal(target, "hp" if lever == "hp" else "number")
    job = replace(runs.job_for(scene, foes.script), goal=goal)
    show = partial(_line, foes, goal, scene.revision, translation.get_language())
    lines = streams.follow(scene, job, show, request.session.session_key)
    return StreamingHttpResponse(lines, LINES_OF_JSON, headers=streams.HEADERS)  # type: ignore[return-value]


def _line(foes: Opposition, goal: Goal, revision: int, language: str | None, progress: Progress) -> str:
    """It runs in another thread, and reads no row: `goal` has made `foes` load all that it needs."""
    with translation.override(language):
        if not progress.finding:
            return streams.line(_("Searching…"), done=False, progress=progress.share)
        context = {"proposal": proposal(progress.finding, goal, foes), "goal": goal, "revision": revision}
        html = render_to_string("combats/odds/proposal.html", context)
        return streams.line(_("The search is over."), progress=1, html=html)


@require_POST
@members_only
def apply(request: MemberRequest, pk: int) -> HttpResponse:
    combat, lever = combat_run_by(request.user, pk), request.POST.get("lever", "")
    text = request.POST.get("value", "")
    value = int(text) if text.isascii() and text.removeprefix("-").isdigit() and len(text) < 10 else 0
    done = _("The change is applied. Balance can put it back.")
    stale = _("The combat has changed since the search, so nothing was done. Search again.")
    return _write(
        request, combat, lambda: balancing.apply(combat, author(request), lever, value), done, stale
    )


@require_POST
@members_only
def put_back(request: MemberRequest, pk: int) -> HttpResponse:
    combat, done = combat_run_by(request.user, pk), _("Balance's last change has been taken back.")
    return _write(request, combat, lambda: balancing.put_back(combat, author(request)), done)


def _write(
    request: MemberRequest, combat: Combat, act: Callable[[], None], done: str, stale: str = ""
) -> HttpResponse:
    try:
        act()
    except DeclinedError as error:
        is_stale = stale and error.code in ("stale", "declaration_changed")
        messages.error(request, stale if is_stale else str(error))
        return redirect("combats:balance", combat.pk)
    messages.success(request, done)
    return redirect(combat)
