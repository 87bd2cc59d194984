"""The forum's own fields: staff's pages to define them, and a player's to fill them in."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, members_only, staff_only
from rpgcombat.community.merging import keep_newer_work

from ..forms.own_fields import DefinitionForm, OwnValuesForm
from ..models import OwnField
from ..refusals import SheetRefusedError
from ..services import own_fields
from ..services.permissions import fields_open_to
from ..services.sheets import fill_in_fields
from .access import posted, require_form, sheet_equipped_by


@staff_only
@require_form
def index(request: MemberRequest) -> HttpResponse:
    form = DefinitionForm(OwnField(), posted(request))
    if _is_saved(request, OwnField(), form):
        return redirect("characters:fields")
    fields = OwnField.objects.annotate(filled=Count("values")).order_by("removed", "pk")
    return _page(request, "characters/fields.html", form, fields=fields)


@never_cache
@staff_only
@require_form
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    field = get_object_or_404(OwnField, pk=pk)
    form = keep_newer_work(DefinitionForm(field, posted(request)))
    if _is_saved(request, field, form):
        return redirect("characters:fields")
    return _page(request, "characters/field.html", form, field=field)


@staff_only
@require_POST
def remove(request: MemberRequest, pk: int) -> HttpResponse:
    field = get_object_or_404(OwnField, pk=pk)
    try:
        if "back" in request.POST:
            own_fields.bring_back(field, request.user)
            done = _("“{name}” is back on the sheets, with its values.")
        elif own_fields.remove(field, request.user):
            done = _("“{name}” is removed. Its values are kept, in case you bring it back.")
        else:
            done = _("“{name}” is deleted. No sheet had a value in it.")
    except SheetRefusedError as refusal:
        messages.error(request, refusal.messages[0])
    else:
        messages.success(request, done.format(name=field.name))
    return redirect("characters:fields")


@never_cache
@members_only
@require_form
def fill_in(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_equipped_by(request.user, pk)
    form = keep_newer_work(OwnValuesForm(character, fields_open_to(request.user, character), posted(request)))
    if form.is_valid():
        try:
            fill_in_fields(character, request.user, form.own_values())
        except SheetRefusedError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("The sheet of {name} is saved.").format(name=character.name))
            return redirect(character)
    return _page(request, "characters/fill_in.html", form, character=character)


def _is_saved(request: MemberRequest, field: OwnField, form: DefinitionForm) -> bool:
    if not form.is_valid():
        return False
    try:
        own_fields.define(field, request.user, **form.cleaned_data)
    except ValidationError as error:
        form.add_error(None, error)
        return False
    messages.success(request, _("The field “{name}” is saved.").format(name=field.name))
    return True


def _page(
    request: MemberRequest, template: str, form: DefinitionForm | OwnValuesForm, **context: object
) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=422 if form.is_bound else 200)
