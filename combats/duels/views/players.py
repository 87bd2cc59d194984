"""What a player can do in a duel or a training: give up, call a GM, and copy it for the forum."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.views.access import require_form
from rpgcombat.community.access import absolute_url, member_of
from rpgcombat.community.heavy_work import turn
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.prose import ProseField

from ...access import seat_opened_by
from ...audiences.scene import Scene
from ...forum.posting import framing
from ...forum.posting.posts import Writer
from ...models import Kind, Seat
from ...models.challenges import MAX_REASON
from ...services import duels, referees
from ...services.authors import Player
from ...services.locked import DeclinedError
from ...views.replies import posted
from ..buttons import buttons
from ..forms import PlayerPostForm


class CallForm(forms.Form):
    reason = ProseField(
        label=gettext_lazy("Why (optional)"),
        help_text=gettext_lazy("Only GMs who do not play in this duel can read it."),
        max_length=MAX_REASON,
        required=False,
        rows=2,
    )


def _opened_by(token: str) -> tuple[Seat, Scene]:
    seat = seat_opened_by(token)
    if seat.combat.kind == Kind.RUN:
        raise Http404(_("Only a duel or a training has this page."))
    return seat, Scene(seat.combat, gm=False)


def _show(request: HttpRequest, page: str, seat: Seat, scene: Scene, **context: object) -> HttpResponse:
    context |= {"combat": scene.heading, "url": seat.get_absolute_url(), "duel": buttons(seat, scene)}
    return render(request, f"combats/duels/{page}.html", context)


@require_form
@never_cache
def forfeit(request: HttpRequest, token: str) -> HttpResponse:
    seat, scene = _opened_by(token)
    fighter = scene.history.fighter_in(seat, scene.state)
    if request.method == "POST":
        try:
            duels.forfeit(seat.combat, Player(seat, member_of(request)), fighter.id if fighter else 0)
        except DeclinedError as error:
            messages.error(request, str(error))
    elif fighter and not fighter.removed and not scene.state.ended:
        return _show(
            request, "forfeit", seat, scene, name=fighter.name, has_allies=bool(scene.state.allies(fighter))
        )
    return redirect(seat)


@require_form
@never_cache
def call(request: HttpRequest, token: str) -> HttpResponse:
    seat, scene = _opened_by(token)
    form = CallForm(None if "cancel" in request.POST else posted(request), label_suffix="")
    try:
        if "cancel" in request.POST:
            referees.cancel_call(seat.combat, Player(seat, member_of(request)))
            messages.success(request, _("Your call is withdrawn."))
        elif form.is_valid():
            referees.call(seat.combat, Player(seat, member_of(request)), form.cleaned_data["reason"])
            messages.success(request, _("Your call has gone to the GMs."))
        elif (offered := buttons(seat, scene)) and offered.call and not offered.call_hidden_until:
            own_call = referees.calls_in(seat.combat).filter(seat=seat).first()
            goes_on = seat.combat.on_the_clock
            response = _show(request, "call", seat, scene, form=form, own_call=own_call, goes_on=goes_on)
            response.status_code = 422 if form.errors else 200
            return response
    except DeclinedError as error:
        messages.error(request, str(error))
    return redirect(seat)


@require_safe
@never_cache
def post(request: HttpRequest, token: str) -> HttpResponse:
    """It records nothing, so it never changes what a GM's own posts tell."""
    (seat, scene), forum, parts = _opened_by(token), forum_of(request), []
    form = PlayerPostForm(request.GET.dict(), scene, forum)
    if form.is_valid():
        writer = Writer(seat.combat, partial(absolute_url, request), scene.history, step=scene.step)
        with turn(request, ("post", seat.combat.slug)), translation.override(forum.language):
            whole, format = writer.post(form.contents()), form.cleaned_data["format"]
            parts = framing.write(whole, forum, writer.style, format).parts
    response = _show(request, "post", seat, scene, form=form, parts=parts, post_language=forum.language)
    response.status_code = 422 if form.errors else 200
    return response
