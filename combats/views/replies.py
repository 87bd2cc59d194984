"""How the GM's commands and dialogs answer, with htmx or without."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget, trigger_client_event

from rpgcombat.community.access import MemberRequest
from rpgcombat.community.merging import has_conflict
from rpgcombat.community.searching import answer_search
from rpgcombat.rules import extra_turns
from rpgcombat.rules.state import Fighter

from ..audiences.scene import Scene
from ..models import Combat
from ..services.authors import GM
from ..services.declaring import no_such_turn
from ..services.locked import DeclinedError


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def posted_number(request: HttpRequest, name: str) -> int:
    """-1 if it is missing or no number, which every service refuses in words."""
    text = request.POST.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else -1


def author(request: MemberRequest) -> GM:
    return GM(request.user, posted_number(request, "revision"))


def fighter_in(scene: Scene, fighter_id: int) -> Fighter:
    fighter = scene.state.find(fighter_id)
    if not fighter:
        raise Http404(_("That fighter is not in the combat."))
    return fighter


def at_turn(scene: Scene, fighter_id: int, extra: int) -> Scene:
    """In which to declare for the fighter's usual turn, or for an `extra` one."""
    if extra and extra not in extra_turns.left_to(fighter := fighter_in(scene, fighter_id)):
        raise Http404(no_such_turn(fighter))
    return scene.for_turn(fighter_id, extra)


def with_revision(response: HttpResponse, revision: int, *, close: bool = False) -> HttpResponse:
    """The page fetches the present state unless its socket brings this revision."""
    return trigger_client_event(response, "combat:written", {"revision": revision, "close": close})


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def done(request: HttpRequest, combat: Combat) -> HttpResponse:
    if is_htmx(request):
        return with_revision(HttpResponse(status=204), combat.revision, close=True)
    return redirect(combat)


def then_rule(response: HttpResponse, combat: Combat) -> HttpResponse:
    """If the round that was just played has stopped for a ruling, the page opens its dialog."""
    if response.status_code == 204 and combat.head and combat.head.state.get("question"):
        scene = Scene(combat, gm=True)
        if not scene.system.choices(scene.state):
            response["Opens-Dialog"] = reverse("combats:answer", args=[combat.pk])
    return response


def command(request: MemberRequest, combat: Combat, act: Callable[[GM], HttpResponse | None]) -> HttpResponse:
    """A button with no form: a refusal is shown at the top of the page."""
    try:
        return act(author(request)) or done(request, combat)
    except DeclinedError as error:
        if not is_htmx(request):
            messages.error(request, str(error))
            return redirect(combat)
        combat.refresh_from_db()
        response = render(request, "combats/declined.html", {"reason": str(error)}, status=409)
        # static/js/site.js shows it: from a button that a push has redrawn, htmx finds only the body.
        return with_revision(reswap(retarget(response, "body"), "none"), combat.revision, close=True)


def show(
    request: HttpRequest, scene: Scene, template: str, status: int = 200, **context: object
) -> HttpResponse:
    """A dialog of the dashboard, or the same as a page of its own."""
    frame = "combats/dialogs/frame.html" if is_htmx(request) else "combats/dialogs/page.html"
    sides = list(dict.fromkeys(fighter.side for fighter in scene.state.present()))
    context.setdefault("revision", scene.revision)
    context |= {"frame": frame, "combat": scene.heading, "sides": sides}
    response = render(request, f"combats/dialogs/{template}.html", context, status=status)
    return with_revision(response, scene.revision)


def dialog(
    request: MemberRequest,
    scene: Scene,
    form: forms.BaseForm,
    act: Callable[[GM], HttpResponse | None],
    template: str = "form",
    **context: object,
) -> HttpResponse:
    """A form: an error or a refusal is shown in it, and what was typed stays."""
    if found := answer_search(request, form):
        return found
    if form.is_bound and form.is_valid():
        try:
            return act(author(request)) or done(request, scene.combat)
        except DeclinedError as error:
            form.add_error(None, str(error))
    elif form.is_bound and not has_conflict(form):
        # Still the revision that it was opened at: if it is stale, that has yet to be said.
        context["revision"] = posted_number(request, "revision")
    return show(request, scene, template, 422 if form.is_bound else 200, form=form, **context)
