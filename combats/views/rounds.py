"""The GM runs a round: declaring for anyone, ordering, resolving and undoing."""

from django import forms
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.rules.commands import Open

from ..access import combat_run_by
from ..audiences import log
from ..audiences.agenda import agenda
from ..audiences.panel import panel
from ..audiences.scene import Scene
from ..forms.declaration import DeclarationForm
from ..forms.tools import ToolForm
from ..narration.steps import step_title
from ..services import declaring, playing, undoing
from ..services.locked import DeclinedError
from . import replies
from .replies import author, posted, posted_number


@require_POST
@members_only
def resolve(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    whole_round = "one_turn" not in request.POST
    played = replies.command(request, combat, lambda by: playing.resolve(combat, by, whole_round=whole_round))
    return replies.then_rule(played, combat)


@require_POST
@members_only
def publish(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: playing.publish(combat, by))


@members_only
def open_round(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form_class = scene.presenter.opening_form if scene.state.round == 1 else None
    if not form_class:
        if posted(request) is None:
            return replies.go_to(request, combat.get_absolute_url())
        return replies.command(request, combat, lambda by: playing.decide(combat, by, Open()))
    return _tool_dialog(request, scene, form_class)


def _tool_dialog(request: MemberRequest, scene: Scene, form_class: type[ToolForm]) -> HttpResponse:
    form = form_class(posted(request), scene.presenter, scene.state, scene.history.beaten(scene.state))
    return replies.dialog(
        request,
        scene,
        form,
        lambda by: playing.decide(scene.combat, by, form.command()),
        title=form.title,
        submit=form.submit,
    )


@members_only
def declare(request: MemberRequest, pk: int, fighter_id: int, extra: int = 0) -> HttpResponse:
    scene = replies.at_turn(Scene(combat := combat_run_by(request.user, pk), gm=True), fighter_id, extra)
    form = DeclarationForm(posted(request), scene, replies.fighter_in(scene, fighter_id))
    declined = ""
    if form.is_valid():
        given = form.cleaned_data
        try:
            declaring.declare(
                combat,
                author(request),
                fighter_id,
                given["round"],
                given["actions"],
                given["line"],
                unfinished=not given["finish"],
                extra=extra,
            )
        except DeclinedError as error:
            declined = str(error)
        else:
            before, scene = scene.step, Scene(combat, gm=True)
            if given["finish"] or scene.step != before or not replies.is_htmx(request):
                return replies.done(request, combat)
            scene = scene.for_turn(fighter_id, extra)
            form = DeclarationForm(None, scene, scene.state.fighter(fighter_id))
            if not form.appends:
                return replies.done(request, combat)
    status = 422 if form.is_bound else 200
    return replies.show(
        request,
        scene,
        "declare",
        status,
        panel=panel(form),
        url=request.path,
        declined=declined,
        turn=extra and extra + 1,
    )


@require_POST
@members_only
def stance(request: MemberRequest, pk: int, fighter_id: int, extra: int = 0) -> HttpResponse:
    combat, chosen = combat_run_by(request.user, pk), request.POST.get("stance", "")
    return replies.command(request, combat, lambda by: declaring.set_stance(combat, by, fighter_id, chosen))


@members_only
def reorder(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = forms.Form(posted(request))
    order = request.POST.getlist("order")
    return replies.dialog(
        request,
        scene,
        form,
        lambda by: playing.reorder(
            combat, by, [int(one) if one.isdecimal() and len(one) < 6 else -1 for one in order]
        ),
        "reorder",
        rows=agenda(scene).rows,
    )


@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    steps = [] if scene.state.ended else undoing.reach(scene.step)
    last = undoing.last_deed(steps)
    back_to = last[-1].parent if last else None
    orphans = undoing.orphans(scene.history, scene.history.state(back_to)) if back_to else []
    count = posted_number(request, "count") if "count" in request.POST else len(last)
    return replies.dialog(
        request,
        scene,
        forms.Form(posted(request)),
        lambda by: undoing.undo(combat, by, count),
        "undo",
        steps=[
            {
                "title": step_title(deed[0]),
                "lines": [line for one in deed[::-1] for line in log.lines_of(scene, one)],
            }
            for deed in (last, *([step] for step in steps[len(last) :]))
            if deed
        ],
        count=len(steps),
        round=steps[-1].round if steps else None,
        moves_by_itself=combat.moves_by_itself,
        orphans=list(
            dict.fromkeys(
                (scene.history.fighter_in(row.seat, scene.state) or row.seat).name for row in orphans
            )
        ),
    )


@members_only
def tool(request: MemberRequest, pk: int, name: str) -> HttpResponse:
    scene = Scene(combat_run_by(request.user, pk), gm=True)
    if name not in scene.presenter.tools:
        raise Http404
    return _tool_dialog(request, scene, scene.presenter.tools[name])
