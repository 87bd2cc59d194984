"""What only GMs do: approve, bring back, duplicate, open a monster for training, and grant a rest."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, gms_only

from ..change_words import labelled
from ..forms.rest import RestForm
from ..refusals import Refusal, SheetRefusedError
from ..search import seen_by
from ..services import copies, sheets
from ..services.rest import Rest, grant_rest
from .access import posted, require_form, revision_seen, sheet_read_by

NAMES_TOLD = 20


@gms_only
@require_POST
def approve(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    try:
        sheets.approve(character, request.user, revision_seen(request, character))
    except SheetRefusedError as refusal:
        reason = refusal.messages[0]
        if refusal.code != Refusal.STALE:
            reason = _("This sheet cannot be approved as it is. {reason}").format(reason=reason)
        messages.error(request, reason)
    else:
        messages.success(request, _("The sheet of {name} is approved.").format(name=character.name))
    return redirect(character)


@gms_only
@require_POST
def restore(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    sheets.set_retired(character, request.user, False)
    messages.success(request, _("The sheet of {name} is back in play.").format(name=character.name))
    return redirect(character)


@gms_only
@require_POST
def training(request: MemberRequest, pk: int) -> HttpResponse:
    monster = get_object_or_404(seen_by(request.user), pk=pk, is_monster=True)
    sheets.set_open_for_training(monster, request.user, bool(request.POST.get("open")))
    if monster.open_for_training:
        done = _("{name} is open for training. Players see its name, and fight it with its figures hidden.")
    else:
        done = _("{name} is closed to training. The trainings under way go on.")
    messages.success(request, done.format(name=monster.name))
    return redirect(monster)


@gms_only
@require_POST
def duplicate(request: MemberRequest, pk: int) -> HttpResponse:
    monster = get_object_or_404(seen_by(request.user), pk=pk, is_monster=True)
    try:
        twin = copies.duplicate(monster, request.user)
    except SheetRefusedError as refusal:
        messages.error(request, refusal.messages[0])
        return redirect(monster)
    messages.success(request, _("The copy is in the bestiary. Give it a name and figures of its own."))
    return redirect("characters:edit", twin.pk)


@never_cache
@gms_only
@require_form
def rest(request: MemberRequest) -> HttpResponse:
    query = (posted(request) or request.GET).get("q", "")
    form = RestForm(request.user, posted(request), request.GET.getlist("sheet"), query)
    if "q" in request.GET and getattr(request, "htmx", False):
        context = {"form": form, "rows": form.found_rows(), "is_answer": True}
        return render(request, "characters/resting.html", context)
    if not form.is_valid() or form.is_searching:
        return render(request, "characters/rest.html", {"form": form}, status=422 if form.errors else 200)
    typed = form.cleaned_data
    granted = Rest(health=typed["health"], reserves=typed["reserves"], cure=typed["cure"], note=typed["note"])
    try:
        outcome = grant_rest(form.chosen(), request.user, granted)
    except SheetRefusedError as refusal:
        form.add_error(None, refusal)
        return render(request, "characters/rest.html", {"form": form}, status=422)
    if len(outcome) == 1:
        character, changes = outcome[0]
        messages.success(request, " · ".join(changes) or _("The rest changed nothing."))
        return redirect(character)
    messages.success(request, _rested([character.name for character, changes in outcome if changes]))
    return redirect(form.origin or "characters:list")


def _rested(names: list[str]) -> str:
    if len(names) > NAMES_TOLD:
        return _("Rest granted. Sheets that it changed: {count}.").format(count=len(names))
    return labelled(_("Rest granted"), ", ".join(names)) if names else _("The rest changed nothing.")
