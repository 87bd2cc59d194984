"""What only GMs do: approve, retire, duplicate, and grant a rest."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, gms_only

from ..change_words import labelled
from ..forms.rest import RestForm
from ..history import recording
from ..models import Character
from ..models.change import Cause
from ..services import copies
from .access import require_form


@gms_only
@require_POST
def approve(request: MemberRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    try:
        with recording(character, request.user, Cause.APPROVAL):
            character.refresh_from_db()
            if request.POST.get("revision") == str(character.revision):
                character.approved = True
                character.save(update_fields=["approved"])
    except ValidationError as error:
        refusal = _("This sheet cannot be approved as it is. {reason}")
        messages.error(request, refusal.format(reason=" ".join(error.messages)))
        return redirect(character)
    if character.approved:
        messages.success(request, _("The sheet of {name} is approved.").format(name=character.name))
    else:
        messages.error(
            request, _("This sheet has changed since you read it. Check it again, then approve it.")
        )
    return redirect(character)


@gms_only
@require_form
def retire(request: MemberRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    if request.method != "POST":
        return render(request, "characters/retire.html", {"character": character})
    with recording(character, request.user, Cause.EDIT):
        character.set_retired(True)
    messages.success(request, _("The sheet of {name} is retired.").format(name=character.name))
    return redirect(character)


@gms_only
@require_POST
def restore(request: MemberRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    with recording(character, request.user, Cause.EDIT):
        character.set_retired(False)
    messages.success(request, _("The sheet of {name} is back in play.").format(name=character.name))
    return redirect(character)


@gms_only
@require_POST
def duplicate(request: MemberRequest, pk: int) -> HttpResponse:
    twin = copies.duplicate(get_object_or_404(Character, pk=pk, is_monster=True), request.user)
    messages.success(request, _("The copy is in the bestiary. Give it a name and figures of its own."))
    return redirect("characters:edit", twin.pk)


@gms_only
@require_form
def rest(request: MemberRequest) -> HttpResponse:
    form = RestForm(request.POST if request.method == "POST" else None, request.GET.getlist("sheet"))
    if not form.is_valid():
        return render(request, "characters/rest.html", {"form": form}, status=422 if form.is_bound else 200)
    outcome = form.store(request.user)
    if len(outcome) == 1:
        character, changes = outcome[0]
        messages.success(request, " · ".join(changes) or _("The rest changed nothing."))
        return redirect(character)
    names = ", ".join(character.name for character, changes in outcome if changes)
    messages.success(request, labelled(_("Rest granted"), names) if names else _("The rest changed nothing."))
    return redirect("characters:list")
