"""Picking the monsters to train against, and fighting the same ones again."""

from collections.abc import Mapping

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.models import Character
from characters.views.access import require_form

from ...access import seat_opened_by
from ...models import Kind
from ...services import training
from ...services.entrants import able
from ...services.locked import DeclinedError
from ...views.replies import posted
from ..forms import TrainingForm
from ..visitors import named, own_first, visitor_of


def _start(request: HttpRequest, character: Character, monsters: Mapping[int, int]) -> HttpResponse:
    try:
        return redirect(training.start(visitor_of(request), character, monsters))
    except training.UnderWayError as error:
        messages.info(request, str(error))
        return redirect(error.seat)


@require_form
@never_cache
def new(request: HttpRequest) -> HttpResponse:
    """A character's private link will do in place of an account."""
    visitor = visitor_of(request)
    mine = own_first(request, able(visitor.characters))
    if not mine and not visitor.member:
        return redirect_to_login(request.get_full_path())
    asked = named(request, "character", mine)
    context: dict[str, object] = {}
    if character := asked or next(iter(mine), None):
        query = (request.POST or request.GET).get("find-monsters", "")
        form = TrainingForm(posted(request), training.open_monsters(character.rulebook), query)
        if form.is_bound and not asked:
            form.add_error(None, _("That character can no longer be picked. Choose again."))
        if form.is_valid():
            try:
                return _start(request, character, form.counts())
            except DeclinedError as error:
                form.add_error(None, str(error))
        running = training.running(character).filter(character__in=mine).select_related("combat")
        context = {
            "form": form,
            "chosen": (character.pk, character.name),
            "others": [(one.pk, one.name) for one in mine if one != character],
            "running": [(seat.combat.title, seat.get_absolute_url()) for seat in running],
        }
    status = 422 if request.method == "POST" else 200
    return render(request, "combats/duels/new_training.html", context, status=status)


@require_POST
def again(request: HttpRequest, token: str) -> HttpResponse:
    seat = seat_opened_by(token)
    if seat.combat.kind != Kind.TRAINING or not seat.character:
        raise Http404(_("Only a training has this page."))
    try:
        return _start(request, seat.character, training.monsters_in(seat.combat))
    except DeclinedError as error:
        messages.error(request, str(error))
        return redirect(seat)
