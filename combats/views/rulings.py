"""The GM answers what a round asks: a choice with one button, and anything else in a dialog."""

from hashlib import sha256

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.rules.state import Answer

from ..access import combat_run_by
from ..audiences import log
from ..audiences.scene import Scene
from ..forms.ruling import AnswerForm, RulingForm
from ..history import rolls_before
from ..services import playing
from ..services.authors import GM
from . import replies


@members_only
def answer(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    if "choice" in request.POST:
        chosen = Answer(choice=request.POST["choice"])
        played = replies.command(request, combat, lambda by: playing.answer(combat, by, chosen))
        return replies.then_rule(played, combat)
    about = _question_key(scene)
    # Or what was typed for one fighter would come back under the next one's question.
    is_another = request.POST.get("about", about) != about
    if not scene.state.question or scene.system.choices(scene.state) or is_another:
        raise Http404(_("That question is no longer open."))
    form = scene.presenter.answer_form(scene.state)(replies.posted(request), scene.presenter, scene.state)

    def act(by: GM) -> HttpResponse | None:
        if isinstance(form, RulingForm) and form.only_rolls:
            playing.roll_for_ruling(combat, by, str(form.cleaned_data["dice"]))
            return _after_a_roll(request, Scene(combat, gm=True), type(form))
        playing.answer(combat, by, form.answer())
        return None

    return replies.then_rule(replies.dialog(request, scene, form, act, "ruling", **_context(scene)), combat)


def _after_a_roll(request: MemberRequest, scene: Scene, form_class: type[AnswerForm]) -> HttpResponse:
    """The dialog as it was typed, less the dice, which confirming would roll again."""
    form = form_class(None, scene.presenter, scene.state)
    form.initial = {
        name: field.widget.value_from_datadict(request.POST, {}, name)
        for name, field in form.fields.items()
        if name != "dice"
    }
    form.fields["damage"].widget.attrs["data-focus"] = True
    return replies.show(request, scene, "ruling", 200, form=form, **_context(scene))


def _context(scene: Scene) -> dict[str, object]:
    return {
        "title": _("Your ruling"),
        "intro": scene.presenter.question_for_gm(scene.state),
        "about": _question_key(scene),
        "submit": _("Rule and carry on"),
        "rolls": [line for step in rolls_before(scene.step)[::-1] for line in log.lines_of(scene, step)],
    }


def _question_key(scene: Scene) -> str:
    """It stays the same while the GM rolls dice or changes a fighter before ruling."""
    state = scene.state
    return sha256(repr((state.round, state.places_played, state.question)).encode()).hexdigest()[:16]
