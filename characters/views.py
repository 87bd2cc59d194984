"""Lists of sheets, a sheet's page, and its form. GMs and staff edit; players read, and never a monster."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from equipment.system_names import SYSTEM_NAMES
from rpgcombat.community.access import MemberRequest, gms_only, members_only
from rpgcombat.community.names import fold

from .fighters import profile_of
from .forms import SheetForm
from .models import Character
from .registry import SYSTEMS

require_form = require_http_methods(["GET", "HEAD", "POST"])


@members_only
@require_safe
def list_characters(request: MemberRequest) -> HttpResponse:
    return _list(request, "characters/list.html", monsters=False)


@gms_only
@require_safe
def list_monsters(request: MemberRequest) -> HttpResponse:
    return _list(request, "characters/bestiary.html", monsters=True)


def _list(request: MemberRequest, template: str, *, monsters: bool) -> HttpResponse:
    rows = Character.objects.filter(is_monster=monsters).select_related("owner", *SYSTEMS)
    sheets = sorted(rows, key=lambda one: fold(one.name))
    active, retired = [one for one in sheets if not one.retired], [one for one in sheets if one.retired]
    return render(request, template, {"active": active, "retired": retired})


@members_only
@require_safe
def show(request: MemberRequest, pk: int) -> HttpResponse:
    sheets = (
        Character.objects.all()
        if request.user.may_run_combats
        else Character.objects.filter(is_monster=False)
    )
    character = get_object_or_404(sheets, pk=pk)
    context = {"character": character, **SYSTEMS[character.system].details(character)}
    try:
        profile_of(character)
    except ValidationError as error:
        context["faults"] = error.messages
    return render(request, "characters/sheet.html", context)


@gms_only
@require_form
def create(request: MemberRequest, *, monster: bool) -> HttpResponse:
    system = request.GET.get("system", next(iter(SYSTEMS)))
    if system not in SYSTEMS:
        raise Http404
    return _fill_in(request, Character(system=system, is_monster=monster))


@gms_only
@require_form
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    return _fill_in(request, get_object_or_404(Character, pk=pk))


def _fill_in(request: MemberRequest, character: Character) -> HttpResponse:
    form = SYSTEMS[character.system].form(character, request.POST if request.method == "POST" else None)
    if not form.is_bound:
        return _form_page(request, form)
    if form.is_stale:
        return _form_page(request, form, status=409)
    if "assist" in request.POST:
        if changes := form.assist(request.POST["assist"]):
            messages.info(request, _("The figures have been updated below. Save to keep them."))
            return _form_page(request, form.retyped(changes))
        return _form_page(request, form, status=422)
    if not form.is_valid():
        return _form_page(request, form, status=422)
    if not form.store():
        return _form_page(request, form, status=409)
    messages.success(request, _("The sheet of {name} is saved.").format(name=character.name))
    return redirect(character)


def _form_page(request: MemberRequest, form: SheetForm, status: int = 200) -> HttpResponse:
    context = {"form": form, "character": form.character, "systems": SYSTEM_NAMES, "stale": status == 409}
    return render(request, "characters/form.html", context, status=status)


@gms_only
@require_form
def retire(request: MemberRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    if request.method != "POST":
        return render(request, "characters/retire.html", {"character": character})
    character.set_retired(True)
    messages.success(request, _("The sheet of {name} is retired.").format(name=character.name))
    return redirect(character)


@gms_only
@require_POST
def restore(request: MemberRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    character.set_retired(False)
    messages.success(request, _("The sheet of {name} is back in play.").format(name=character.name))
    return redirect(character)
