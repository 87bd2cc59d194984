"""How a sheet leaves the lists: refused, retired or deleted."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from rpgcombat.community.access import MemberRequest, gms_only, members_only

from ..forms.reasons import ReasonForm
from ..models import Character
from ..models.change import Cause
from ..refusals import Refusal, SheetRefusedError
from ..services import sheets
from ..services.deleting import delete_sheet, uses_of
from .access import posted, require_form, revision_seen, sheet_edited_by, sheet_read_by


@gms_only
@require_form
def refuse(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    form = ReasonForm(posted(request), required=True)
    if form.is_valid():
        seen = revision_seen(request, character)
        try:
            sheets.refuse(character, request.user, seen, form.cleaned_data["reason"])
        except SheetRefusedError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("The sheet of {name} is refused.").format(name=character.name))
            return redirect(character)
    return _ask(request, "characters/refuse.html", character, form=form)


@gms_only
@require_form
def retire(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    form = ReasonForm(posted(request))
    if not form.is_valid():
        return _ask(request, "characters/retire.html", character, form=form)
    sheets.set_retired(character, request.user, True, Cause.RETIREMENT, form.cleaned_data["reason"])
    messages.success(request, _("The sheet of {name} is retired.").format(name=character.name))
    return redirect(character)


@never_cache
@members_only
@require_form
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    character, problem = sheet_edited_by(request.user, pk), ""
    if request.method == "POST":
        try:
            delete_sheet(character, request.user, revision_seen(request, character))
        except SheetRefusedError as refusal:
            problem = "" if refusal.code == Refusal.USED else refusal.messages[0]
        else:
            messages.success(request, _("The sheet of {name} is deleted.").format(name=character.name))
            return redirect("characters:bestiary" if character.is_monster else "characters:list")
    return _ask(request, "characters/delete.html", character, uses=uses_of(character), problem=problem)


def _ask(request: MemberRequest, template: str, character: Character, **context: object) -> HttpResponse:
    status = 422 if request.method == "POST" else 200
    return render(request, template, {"character": character, **context}, status=status)
