"""The GM answers what a round asks: a choice with one button, and anything else in a dialog."""

from hashlib import sha256

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.rules.events import Ruled
from rpgcombat.rules.state import Answer, Fighter, State

from ..access import combat_run_by
from ..audiences import log
from ..audiences.scene import Scene
from ..forms.ruling import AnswerForm, RulingForm
from ..forum.reading.dashboard.review import roster_of
from ..forum.reading.victims import likely_targets
from ..history import rolls_before, undone_among
from ..models import PLAYED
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
    about = _question_key(scene.state)
    # Or what was typed for one fighter would come back under the next one's question.
    is_another = request.POST.get("about", about) != about
    if not scene.state.question or scene.system.choices(scene.state) or is_another:
        raise Http404(_("That question is no longer open."))
    form = scene.presenter.answer_form(scene.state)(replies.posted(request), scene.presenter, scene.state)
    if not form.is_bound:
        _prefill(form, scene)

    def act(by: GM) -> HttpResponse | None:
        if isinstance(form, RulingForm) and (form.only_rolls or form.rolls_a_verdict):
            playing.roll_for_ruling(combat, by, str(form.cleaned_data["dice"]))
            return _after_a_roll(request, Scene(combat, gm=True), form)
        playing.answer(combat, by, form.answer())
        return None

    return replies.then_rule(replies.dialog(request, scene, form, act, "ruling", **_context(scene)), combat)


def _prefill(form: AnswerForm, scene: Scene) -> None:
    if isinstance(form, RulingForm):
        form.initial["targets"] = likely_targets(roster_of(scene))
    if "text" in form.fields and (sentence := _undone_sentence(scene)):
        form.initial["text"] = sentence
        form.fields["text"].help_text = _("This is the sentence of the ruling that was undone.")


def _undone_sentence(scene: Scene) -> str:
    """That of the last ruling on this same question, since one is often undone only to mend a figure."""
    steps, about = scene.combat.steps.all(), _question_key(scene.state)
    undone = steps.filter(kind__in=PLAYED, round=scene.state.round, number__in=undone_among(steps))
    for step in undone.select_related("parent").order_by("-number"):
        if step.parent and _question_key(scene.history.state(step.parent)) == about:
            return next((one.text for one in scene.history.events(step) if isinstance(one, Ruled)), "")
    return ""


def _after_a_roll(request: MemberRequest, scene: Scene, sent: RulingForm[Fighter]) -> HttpResponse:
    """The dialog as it was typed, less the dice, which confirming would roll again."""
    form = type(sent)(None, scene.presenter, scene.state)
    form.initial = {
        name: field.widget.value_from_datadict(request.POST, {}, name)
        for name, field in form.fields.items()
        if name != "dice"
    }
    form.fields["damage"].widget.attrs["data-focus"] = True
    context = {**_context(scene), "unconfirmed": not sent.only_rolls}
    response = replies.show(request, scene, "ruling", 200, form=form, **context)
    response["Spends"] = "dice"  # static/js/drafts.js keeps the other fields
    return response


def _context(scene: Scene) -> dict[str, object]:
    return {
        "title": _("Your ruling"),
        "intro": scene.presenter.question_for_gm(scene.state),
        "about": _question_key(scene.state),
        "submit": _("Rule and carry on"),
        "rolls": [line for step in rolls_before(scene.step)[::-1] for line in log.lines_of(scene, step)],
    }


def _question_key(state: State[Fighter]) -> str:
    """It stays the same while the GM rolls dice or changes a fighter before ruling."""
    return sha256(repr((state.round, state.places_played, state.question)).encode()).hexdigest()[:16]
