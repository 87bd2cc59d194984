"""On the dashboard: the private notes, and saving the combat as an encounter."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import reswap, retarget

from rpgcombat.community.access import MemberRequest, members_only

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..services import encounters, notes
from ..services.authors import GM
from ..services.locked import DeclinedError
from ..views import replies
from .forms import NotesForm, SaveForm


@never_cache
@members_only
def edit_notes(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form, newer = NotesForm(replies.posted(request), notes=combat.notes), None
    if form.is_valid():
        try:
            notes.write(combat, GM(request.user), **form.cleaned_data)
            return _saved(request, scene)
        except DeclinedError as error:
            combat.refresh_from_db(fields=["notes"])
            form.add_error("notes", str(error))
            form.catch_up(combat.notes)
            newer = combat
    return replies.show(request, scene, "notes", 422 if form.is_bound else 200, form=form, newer=newer)


def _saved(request: MemberRequest, scene: Scene) -> HttpResponse:
    """Notes are never pushed, so the answer redraws them."""
    if not replies.is_htmx(request):
        return redirect(scene.combat)
    context = {"combat": scene.heading, "notes": scene.combat.notes}
    response = reswap(
        retarget(render(request, "combats/encounters/notes.html", context), "#notes"), "outerHTML"
    )
    return replies.with_revision(response, scene.revision, close=True)


@members_only
def save(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = SaveForm(replies.posted(request), combat, request.user)

    def keep(by: GM) -> HttpResponse:
        try:
            encounter = encounters.save(combat, by, **form.cleaned_data)
        except DeclinedError as error:
            form.add_error("name" if error.code == "name_taken" else None, str(error))
            return replies.show(request, scene, "encounter", 422, form=form)
        messages.success(request, _("The encounter “{name}” is saved.").format(name=encounter))
        return replies.go_to(request, (encounter if combat.draft else combat).get_absolute_url())

    return replies.dialog(request, scene, form, keep, "encounter")
