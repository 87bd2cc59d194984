"""The form of a whole sheet."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from equipment.rulebooks import Rulebook, rulebook_named, usable_rulebooks
from rpgcombat.community.access import MemberRequest, gms_only, members_only
from rpgcombat.community.merging import has_conflict, keep_newer_work
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.searching import answer_search

from ..forms.sheet import SheetForm
from ..models import Character
from ..refusals import SheetRefusedError
from ..registry import SYSTEMS
from ..services.permissions import fields_open_to
from ..services.sheets import blank_sheet, save_sheet
from ..setbacks import setback_of
from .access import posted, require_form, sheet_edited_by


@members_only
@require_form
def create_character(request: MemberRequest) -> HttpResponse:
    return _fill_in(request, lambda: blank_sheet(_rulebook(request), request.user))


@gms_only
@require_form
def create_monster(request: MemberRequest) -> HttpResponse:
    return _fill_in(request, lambda: blank_sheet(_rulebook(request), request.user, is_monster=True))


@never_cache
@members_only
@require_form
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    return _fill_in(request, lambda: sheet_edited_by(request.user, pk))


def _rulebook(request: MemberRequest) -> Rulebook:
    usable = usable_rulebooks(forum_of(request), request.user)
    if not usable and "system" not in request.GET:
        raise PermissionDenied(_("This forum's rules are not published yet, so it takes no sheet."))
    key = request.GET.get("system", next(iter(usable), ""))
    if key in usable:
        return usable[key]
    if not (book := rulebook_named(key)) or not book.is_published:
        raise Http404
    if request.method != "POST":  # a POST keeps its form when the service refuses it
        raise PermissionDenied(_("This forum does not use that rule system."))
    return book


def _fill_in(request: MemberRequest, sheet: Callable[[], Character]) -> HttpResponse:
    form = _form(request, sheet())
    if not form.is_bound:
        return answer_search(request, form) or _form_page(request, form)
    if has_conflict(form):
        return _form_page(request, form, status=409)
    if "assist" in request.POST:
        return _assist(request, form)
    if not form.is_valid():
        return _form_page(request, form, status=422)
    try:
        save_sheet(form, request.user)
    except SheetRefusedError as refusal:
        form = _form(request, sheet())  # the first one's instances hold a write that was undone
        form.add_error(None, refusal)
        return _form_page(request, form, status=422)
    messages.success(request, _("The sheet of {name} is saved.").format(name=form.character.name))
    return redirect(form.character)


def _form(request: MemberRequest, character: Character) -> SheetForm:
    form = SYSTEMS[character.system].form(character, posted(request))
    if not request.user.may_run_combats:
        del form.fields["owner"]
    form.offer_own_fields(fields_open_to(request.user, character))
    return keep_newer_work(form, form.together) if character.pk else form


def _assist(request: MemberRequest, form: SheetForm) -> HttpResponse:
    if changes := form.assist(request.POST["assist"]):
        messages.info(request, _("The figures have been updated below. Save to keep them."))
        form.retype(changes)
        return _form_page(request, form)
    return _form_page(request, form, status=422)


def _form_page(request: MemberRequest, form: SheetForm, status: int = 200) -> HttpResponse:
    books = {} if form.character.pk else usable_rulebooks(forum_of(request), request.user)
    context = {
        "form": form,
        "character": form.character,
        "rulebooks": books.values(),
        "setback": setback_of(form.character),
    }
    return render(request, "characters/form.html", context, status=status)
