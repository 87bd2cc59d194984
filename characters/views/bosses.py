"""A monster's tactics and phases, for GMs."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.searching import answer_search

from ..forms.tactics import TacticsForm
from ..models import Character
from ..phase_words import PhaseWords, phase_words
from ..registry import SYSTEMS
from ..services import bosses
from .access import require_form, sheet_edited_by


def _monster(request: MemberRequest, pk: int) -> Character:
    monster = sheet_edited_by(request.user, pk)
    if not monster.is_monster:
        raise Http404(_("Only a monster has tactics and phases."))
    return monster


def phases_in_words(monster: Character) -> list[PhaseWords]:
    phases = monster.phases.select_related("becomes").prefetch_related("summons__monster")
    effects = SYSTEMS[monster.system].effects_in(phases, monster.rulebook.version) if phases else {}
    return [
        phase_words(phase, effects, [(one.monster.name, one.count) for one in phase.summons.all()])
        for phase in phases
    ]


@never_cache
@members_only
@require_form
def tactics(request: MemberRequest, pk: int) -> HttpResponse:
    monster = _monster(request, pk)
    if request.method != "POST":
        form = TacticsForm(None, monster)
    elif (form := bosses.set_tactics(monster, request.user, request.POST)).is_valid():
        messages.success(request, _("The sheet of {name} is saved.").format(name=monster.name))
        return redirect(monster)
    context = {"character": monster, "form": form}
    return render(request, "characters/tactics.html", context, status=422 if form.is_bound else 200)


@never_cache
@members_only
@require_form
def phase(request: MemberRequest, pk: int, phase_id: int | None = None) -> HttpResponse:
    monster = _monster(request, pk)
    if request.method != "POST":
        stored = get_object_or_404(monster.phases, pk=phase_id) if phase_id else None
        form = bosses.phase_form(None, monster, stored)
        if found := answer_search(request, form):
            return found
    elif (form := bosses.save_phase(monster, request.user, phase_id, request.POST)).is_valid():
        messages.success(request, _("The phase is saved. Combats under way keep their own phases."))
        return redirect(monster)
    context = {"character": monster, "form": form, "phase_id": phase_id}
    return render(request, "characters/phase.html", context, status=422 if form.is_bound else 200)


@require_POST
@members_only
def delete_phase(request: MemberRequest, pk: int, phase_id: int) -> HttpResponse:
    bosses.delete_phase(monster := _monster(request, pk), request.user, phase_id)
    messages.success(request, _("The phase is deleted."))
    return redirect(monster)
