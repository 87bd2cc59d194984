"""The form of a whole sheet."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from rpgcombat.community.access import MemberRequest, gms_only, members_only
from rpgcombat.rules.registry import SYSTEM_NAMES

from ..forms.sheet import SheetForm
from ..history import recording
from ..models import Character
from ..models.change import Cause
from ..registry import SYSTEMS
from .access import require_form, sheet_edited_by


@members_only
@require_form
def create_character(request: MemberRequest) -> HttpResponse:
    columns = {} if request.user.may_run_combats else {"owner": request.user, "approved": False}
    return _fill_in(request, lambda: Character(system=_system(request), **columns))


@gms_only
@require_form
def create_monster(request: MemberRequest) -> HttpResponse:
    return _fill_in(request, lambda: Character(system=_system(request), is_monster=True))


@members_only
@require_form
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    return _fill_in(request, lambda: sheet_edited_by(request.user, pk))


def _system(request: MemberRequest) -> str:
    system = request.GET.get("system", next(iter(SYSTEMS)))
    if system not in SYSTEMS:
        raise Http404
    return system


def _fill_in(request: MemberRequest, sheet: Callable[[], Character]) -> HttpResponse:
    form = _form(request, sheet())
    if not form.is_bound:
        return _form_page(request, form)
    if form.is_stale:
        return _form_page(request, form, status=409)
    if "assist" in request.POST:
        return _assist(request, form)
    if not form.is_valid():
        return _form_page(request, form, status=422)
    try:
        with recording(form.character, request.user, Cause.EDIT):
            stored = form.store()
    except ValidationError as error:
        form = _form(request, sheet())  # the first one's instances hold a write that was undone
        form.add_error(None, error)
        return _form_page(request, form, status=422)
    if not stored:
        return _form_page(request, form, status=409)
    messages.success(request, _("The sheet of {name} is saved.").format(name=form.character.name))
    return redirect(form.character)


def _form(request: MemberRequest, character: Character) -> SheetForm:
    form = SYSTEMS[character.system].form(character, request.POST if request.method == "POST" else None)
    if not request.user.may_run_combats:
        del form.fields["owner"]
    return form


def _assist(request: MemberRequest, form: SheetForm) -> HttpResponse:
    if changes := form.assist(request.POST["assist"]):
        messages.info(request, _("The figures have been updated below. Save to keep them."))
        return _form_page(request, form.retyped(changes))
    return _form_page(request, form, status=422)


def _form_page(request: MemberRequest, form: SheetForm, status: int = 200) -> HttpResponse:
    context = {"form": form, "character": form.character, "systems": SYSTEM_NAMES, "stale": status == 409}
    return render(request, "characters/form.html", context, status=status)
