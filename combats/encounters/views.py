"""A GM's own encounters."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rpgcombat.community.access import MemberRequest, gms_only
from rpgcombat.community.searching import answer_search
from rpgcombat.community.sorting import Folded

from .. import search
from ..models import Combat, Encounter
from ..services import encounters
from ..services.locked import DeclinedError
from ..views.replies import posted
from . import contents
from .forms import DescriptionForm, StartForm

A_PAGE = 12


def _own(request: MemberRequest, encounter_id: int) -> Encounter:
    rows = request.user.encounters.select_related("version__ruleset").prefetch_related("seats__character")
    if encounter := rows.filter(pk=encounter_id).first():
        return encounter
    raise Http404(_("This encounter has been deleted, or is not one of yours."))


@require_safe
@never_cache
@gms_only
def listing(request: MemberRequest) -> HttpResponse:
    query = request.GET.get("q", "")
    found = search.encounters(request.user, query).order_by(Folded("name"), "pk")
    found = found.select_related("version__ruleset").prefetch_related("seats__character", "phases")
    page = Paginator(found, A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "encounters": [(one, contents.groups(one)) for one in page],
        "query": query,
        "drafts": Combat.objects.run_by(request.user).filter(draft=True),
    }
    return render(request, "combats/encounters/list.html", context)


@never_cache
@gms_only
def start(request: MemberRequest, encounter_id: int) -> HttpResponse:
    form = StartForm(posted(request), encounter := _own(request, encounter_id))
    if found := answer_search(request, form):
        return found
    if form.is_valid():
        try:
            return redirect(encounters.start(encounter, request.user, **form.cleaned_data))
        except DeclinedError as error:
            form.add_error(None, str(error))
    context = {
        "encounter": encounter,
        "form": form,
        "groups": contents.groups(encounter),
        "phases": contents.phases(encounter),
        "warnings": contents.warnings(encounter),
        "obstacles": [] if form.non_field_errors() else encounters.obstacles(encounter),
    }
    return render(request, "combats/encounters/encounter.html", context, status=422 if form.is_bound else 200)


@never_cache
@gms_only
def describe(request: MemberRequest, encounter_id: int) -> HttpResponse:
    encounter, newer = _own(request, encounter_id), None
    form = DescriptionForm(posted(request), name=encounter.name, notes=encounter.notes)
    if form.is_valid():
        given = form.cleaned_data
        try:
            encounters.describe(encounter, request.user, given["name"], given["notes"], given["seen"])
            return redirect(encounter)
        except DeclinedError as error:
            form.add_error("name" if error.code == "name_taken" else None, str(error))
            if error.code == "stale":
                newer = _own(request, encounter_id)
                form.catch_up(newer.name, newer.notes)
    context = {"encounter": encounter, "form": form, "newer": newer}
    return render(request, "combats/encounters/describe.html", context, status=422 if form.is_bound else 200)


@require_POST
@gms_only
def change(request: MemberRequest, encounter_id: int) -> HttpResponse:
    encounter = _own(request, encounter_id)
    try:
        return redirect(encounters.open_draft(encounter, request.user))
    except DeclinedError as error:
        messages.error(request, str(error))
        return redirect(encounter)


@gms_only
def delete(request: MemberRequest, encounter_id: int) -> HttpResponse:
    encounter = _own(request, encounter_id)
    if request.method != "POST":
        return render(request, "combats/encounters/delete.html", {"encounter": encounter})
    try:
        encounters.delete(encounter, request.user)
        messages.success(request, _("The encounter “{name}” is deleted.").format(name=encounter))
    except DeclinedError as error:
        messages.error(request, str(error))
    return redirect("combats:encounters")
