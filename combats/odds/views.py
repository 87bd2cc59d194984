"""The odds of an action, for its player or the GM; the simulator and the scenario file, for the GM."""

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.repeats import repeatable
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.simulation import FIGHTS, ROUND_LIMIT

from .. import planning
from ..access import combat_run_by, seat_opened_by
from ..audiences.scene import Scene
from ..forms.declaration import DeclarationForm
from ..views.replies import at_turn, fighter_in, is_htmx
from . import streams
from .estimates import estimate

LINES_OF_JSON = "application/x-ndjson"


def _odds(request: HttpRequest, form: DeclarationForm) -> HttpResponse:
    template = "estimate" if is_htmx(request) else "estimate_page"
    context = {"estimate": estimate(form), "url": request.path.removesuffix("odds/")}
    return render(request, f"combats/odds/{template}.html", context)


@repeatable
@require_POST
def player_odds(request: HttpRequest, token: str) -> HttpResponse:
    seat = seat_opened_by(token)
    scene = Scene(seat.combat, gm=False)
    if not (fighter := scene.history.fighter_in(seat, scene.state)):
        raise Http404(_("That fighter is not in the combat."))
    return _odds(request, DeclarationForm(request.POST, scene, fighter))


@repeatable
@require_POST
@members_only
def gm_odds(request: MemberRequest, pk: int, fighter_id: int, extra: int = 0) -> HttpResponse:
    scene = at_turn(Scene(combat_run_by(request.user, pk), gm=True), fighter_id, extra)
    return _odds(request, DeclarationForm(request.POST, scene, fighter_in(scene, fighter_id)))


def _why_not_simulate(scene: Scene) -> str:
    if scene.state.ended:
        return _("This combat is over, so there is nothing left to simulate.")
    if len(scene.state.standing_sides()) < 2:
        return _("A simulation needs two sides that are still standing. Add fighters, then come back.")
    return ""


@require_safe
@never_cache
@members_only
def simulation(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    context = {
        "combat": scene.heading,
        "problem": _why_not_simulate(scene),
        "has_fighters": bool(scene.state.present()),
        "has_stances": bool(scene.system.stances_in(scene.state)),
        "tactics_template": scene.presenter.tactics_template,
        "fights": FIGHTS,
        "round_limit": ROUND_LIMIT,
    }
    return render(request, "combats/odds/simulation.html", context)


@repeatable
@require_POST
@members_only
def run_simulation(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    if problem := _why_not_simulate(scene):
        return HttpResponse(streams.line(problem), content_type=LINES_OF_JSON)
    lines = streams.stream(scene, request.session.session_key)
    return StreamingHttpResponse(lines, LINES_OF_JSON, headers=streams.HEADERS)  # type: ignore[return-value]


@require_safe
@never_cache
@members_only
def scenario(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    stances = planning.plan_of(scene.intents).stances
    text = scenario_runs.write(scene.system, scene.state, combat.title, stances)
    disposition = content_disposition_header(True, f"{slugify(combat.title) or 'combat'}.toml")
    return HttpResponse(text, "application/toml; charset=utf-8", headers={"Content-Disposition": disposition})
