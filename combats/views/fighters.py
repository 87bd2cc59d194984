"""The GM keeps the roster: adding, adjusting, revealing and removing fighters, and players' links."""

from django.http import Http404, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from rpgcombat.community.access import MemberRequest, absolute_url, members_only
from rpgcombat.rules import commands

from ..access import combat_run_by
from ..audiences.invitations import invitations
from ..audiences.roster import card
from ..audiences.scene import Scene
from ..forms.recruits import FORMS
from ..models import Absence
from ..services import playing, roster
from ..services.authors import GM
from . import replies
from .replies import posted


@members_only
def add(request: MemberRequest, pk: int, source: str) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    if source not in FORMS:
        raise Http404
    form = FORMS[source](posted(request), scene)
    tabs = {
        key: form_class.tab
        for key, form_class in FORMS.items()
        if not (combat.draft and form_class.for_players)
    }

    def enlist(by: GM) -> None:
        roster.add(combat, by, form.recruits())

    return replies.dialog(
        request,
        scene,
        form,
        enlist,
        "add",
        tabs=tabs,
        source=source,
    )


@members_only
def adjust(request: MemberRequest, pk: int, fighter_id: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    fighter = replies.fighter_in(scene, fighter_id)
    form = scene.presenter.adjust_form(posted(request), scene.presenter, scene.state, fighter=fighter)
    seat = scene.history.seat(fighter)
    sheet = scene.history.sheet(fighter)
    usual = _("As set for the combat ({absence})").format(absence=Absence(combat.absence).label)
    return replies.dialog(
        request,
        scene,
        form,
        lambda by: playing.decide(combat, by, form.command()),
        "fighter",
        card=card(scene, fighter),
        sheet_url=reverse("characters:sheet", args=[sheet.pk]) if sheet else "",
        absences=[("", usual), *Absence.choices] if seat.for_player else [],
        absence=seat.absence,
    )


@require_POST
@members_only
def change(request: MemberRequest, pk: int, fighter_id: int, verb: str) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    if verb == "refresh":
        return replies.command(request, combat, lambda by: roster.refresh(combat, by, fighter_id))
    decisions = {
        "reveal": commands.SetVeil(fighter_id, veiled=False),
        "veil": commands.SetVeil(fighter_id, veiled=True),
        "remove": commands.Remove(fighter_id),
        "return": commands.Return(fighter_id),
    }
    if verb not in decisions:
        raise Http404
    return replies.command(request, combat, lambda by: playing.decide(combat, by, decisions[verb]))


@require_POST
@members_only
def bring_in(request: MemberRequest, pk: int, seat_id: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: roster.bring_in(combat, by, seat_id))


@require_POST
@members_only
def dismiss(request: MemberRequest, pk: int, seat_id: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: roster.dismiss(combat, by, seat_id))


def _links(request: MemberRequest, scene: Scene, replaced: int = 0) -> HttpResponse:
    links = invitations(request, scene)
    log_url = absolute_url(request, scene.combat.log_url)
    return replies.show(request, scene, "links", links=links, log_url=log_url, replaced=replaced)


@require_safe
@members_only
def links(request: MemberRequest, pk: int) -> HttpResponse:
    return _links(request, Scene(combat_run_by(request.user, pk), gm=True))


@require_POST
@members_only
def replace_link(request: MemberRequest, pk: int, fighter_id: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)

    def replace(by: GM) -> HttpResponse:
        roster.replace_link(combat, by, fighter_id)
        return _links(request, Scene(combat, gm=True), replaced=fighter_id)

    return replies.command(request, combat, replace)
