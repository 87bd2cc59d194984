"""Creating a combat, its settings, and making another from it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, gms_only, members_only

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..forms.combats import DuplicateForm, NewCombatForm, SettingsForm, options_form
from ..services import creating, deleting, sequels
from ..services.authors import GM
from ..services.locked import DeclinedError
from . import replies
from .replies import posted


@gms_only
def new(request: MemberRequest, draft: bool = False) -> HttpResponse:
    form, create = NewCombatForm(posted(request)), creating.create_draft if draft else creating.create
    for name in ("topic_url", "flashback") if draft else ():  # an encounter keeps neither
        del form.fields[name]
    if request.GET.get("system") in form.systems:
        form.initial["system"] = request.GET["system"]
    system = form["system"].value()
    # Options that were not sent at all keep their defaults, rather than reading as unticked.
    sent = any(name.startswith(f"{system}-") for name in request.POST)
    options = {
        key: options_form(book, request.POST if sent and key == system else None)
        for key, book in form.systems.items()
    }
    if form.is_valid() and (not sent or options[system].is_valid()):
        chosen = options[system].cleaned_data if sent else options[system].initial
        try:
            return redirect(create(request.user, options=chosen, **form.settings()))
        except DeclinedError as error:
            form.add_error(None, str(error))
    context = {"form": form, "options": options, "system": system, "draft": draft}
    return render(request, "combats/new.html", context, status=422 if form.is_bound else 200)


@never_cache
@members_only
def settings(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = SettingsForm(posted(request), combat, request.user)

    def save(by: GM) -> HttpResponse | None:
        changes = form.settings()
        # The form merges with newer work. Only what it would publish must have been seen.
        publishes = combat.is_held and changes.get("hold_back") is False
        creating.configure(combat, by if publishes else GM(by.member), **changes)
        still_mine = request.user == combat.gm or request.user in combat.co_gms.all()
        return None if still_mine else replies.go_to(request, "/")

    return replies.dialog(
        request, scene, form, save, "settings", deletable=not deleting.why_kept(combat, request.user)
    )


@require_POST
@members_only
def carry_on(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(
        request, combat, lambda by: replies.go_to(request, sequels.carry_on(combat, by).get_absolute_url())
    )


@require_POST
@members_only
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)

    def remove(by: GM) -> HttpResponse:
        deleting.delete(combat, by)
        words = (
            _("The draft “{name}” is discarded.") if combat.draft else _("The combat “{name}” is deleted.")
        )
        messages.success(request, words.format(name=combat.title))
        return replies.go_to(request, reverse("combats:encounters" if combat.draft else "combats:home"))

    return replies.command(request, combat, remove)


@members_only
def duplicate(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = DuplicateForm(posted(request), initial={"title": combat.title}, label_suffix="")

    def copy(by: GM) -> HttpResponse:
        return replies.go_to(request, sequels.duplicate(combat, by, **form.cleaned_data).get_absolute_url())

    intro = _("A new combat with the same options and the same foes, all whole again.")
    return replies.dialog(
        request,
        scene,
        form,
        copy,
        title=_("Duplicate the combat"),
        intro=intro,
        submit=_("Create the combat"),
    )
