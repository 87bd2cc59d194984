"""The dashboard's paste box, and the line offered on a player's page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import retarget

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.repeats import repeatable

from ....access import combat_run_by, seat_opened_by
from ....audiences.agenda import accepted_key
from ....audiences.scene import Scene
from ....forms.declaration import DeclarationForm
from ....services import pasting
from ....services.authors import GM
from ....services.declaring import why_closed_to_posts
from ....services.locked import DeclinedError
from ....views import replies
from .. import reader
from ..own_line import own_line
from .forms import OtherNamesForm, acceptances_in, last_paste_in, paste_in
from .review import Review, ReviewRow, roster_of, signer


@dataclass(frozen=True)
class _Shown:
    rows: Sequence[ReviewRow] = ()
    warnings: Sequence[str] = ()
    last: str = ""
    """The signed summary of this paste, which the page sends back with the next."""
    accepted: int = 0
    played: int = 0
    """The round that accepting has played, in a combat that moves by itself."""
    dropped: str = ""
    """The names on the rows that were still open then."""


@repeatable
@require_POST
@members_only
def paste(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    try:
        return _findings(request, scene, _review(request, scene))
    except DeclinedError as error:
        return render(request, "combats/paste/refused.html", {"reason": str(error)}, status=422)


@require_POST
@members_only
def accept(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    try:
        acceptances = acceptances_in(request, scene)
        # Each acceptance says what it was read against, which is finer than the page's revision.
        pasting.accept(combat, GM(request.user, combat.revision), acceptances)
    except DeclinedError as error:
        same_round = replies.posted_number(request, "round") == scene.state.round
        context = {"reason": str(error), "retry": same_round}
        response = render(request, "combats/paste/refused.html", context, status=409)
        return replies.with_revision(retarget(response, "#paste-refusal"), combat.revision)
    before, scene = scene, Scene(combat, gm=True)
    has_played = scene.state.round > before.state.round
    try:
        # The posts are for the round that they were read in, never for the next.
        left = _review(request, Scene(combat, gm=True, step=before.step) if has_played else scene)
    except DeclinedError:
        left = _Shown()  # the paste was not sent again
    # A row has changed if the page holds a newer paste, whose own reading never arrived.
    still_open = [row for row in left.rows if (row.question or row.change) and not row.settled]
    if has_played:
        dropped = ", ".join(dict.fromkeys(row.name or "?" for row in still_open))
        left, still_open = _Shown(played=before.state.round, dropped=dropped), []
    return _findings(request, scene, replace(left, rows=still_open, accepted=len(acceptances)))


def _review(request: HttpRequest, scene: Scene) -> _Shown:
    text, is_html = paste_in(request)
    if scene.state.ended:
        raise DeclinedError(_("This combat is over: nothing can change any more."))
    if not scene.state.present():
        raise DeclinedError(_("Add the fighters first, then paste again."))
    if scene.system.announces_order_in(scene.state) and not scene.state.opened:
        raise DeclinedError(_("Open the round first, then paste again."))
    roster = roster_of(scene)
    reading = reader.read(text, roster, is_html=is_html)
    review = Review(scene, roster, reading, last_paste_in(request, scene))
    last = {"round": scene.state.round, "summary": review.summary}
    signed = signer(scene.combat, "summary").sign_object(last, compress=True)
    return _Shown(review.rows, reading.warnings, signed)


def _findings(request: HttpRequest, scene: Scene, shown: _Shown) -> HttpResponse:
    choices = any(row.options and not row.settled for row in shown.rows)
    context = {
        **vars(shown),
        "combat": scene.heading,
        "choices": choices,
        "accepted_key": accepted_key(scene),
    }
    return replies.with_revision(render(request, "combats/paste/findings.html", context), scene.revision)


@members_only
def other_names(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = OtherNamesForm(replies.posted(request), scene)
    return replies.dialog(
        request,
        scene,
        form,
        lambda by: pasting.set_other_names(combat, by, form.names()),
        title=_("Other names"),
        intro=_("What posts may call each fighter, between commas: a nickname, the player's forum name.")
        if form.fields
        else _("Nobody yet. Add the players' characters, then their foes."),
        submit=_("Save"),
    )


@repeatable
@require_POST
@never_cache
def line(request: HttpRequest, token: str) -> HttpResponse:
    """For what the declaration form holds; if it names no action, for what is declared."""
    seat = seat_opened_by(token)
    scene = Scene(seat.combat, gm=False)
    fighter = scene.history.fighter_in(seat, scene.state)
    if not fighter or why_closed_to_posts(scene.combat, scene.state, fighter, gm=False):
        return JsonResponse({"line": "", "hint": ""})
    form = DeclarationForm(request.POST, scene, fighter)
    actions = form.declared
    if "action" in request.POST:
        actions = form.cleaned_data["actions"] if form.is_valid() else ()
    if not actions:
        hint = _("Choose an action and its target to get the line to end your post with.")
        return JsonResponse({"line": "", "hint": hint})
    text = own_line(roster_of(scene), fighter, actions, get_language() or "")
    hint = "" if text else _("No line would be read as exactly this. Declare it here instead.")
    return JsonResponse({"line": text, "hint": hint})
