"""The trial's panel, its duels, and keeping its blow as a worked example. Only the last one writes."""

from hashlib import sha256

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.community.access import MemberRequest
from rpgcombat.community.repeats import repeatable
from rpgcombat.rules.custom import example_runs
from rpgcombat.rules.custom.cursor import MAX_LABEL
from rpgcombat.rules.custom.examples import MAX_EXAMPLES, MAX_FACES
from rpgcombat.rules.formulas.mistakes import FormulaError

from ...odds.streams import line
from ...odds.views import LINES_OF_JSON
from .. import duels as duelling
from .. import publishing
from ..drafts import Draft
from ..trial_reports import report
from ..trials import Trial
from .access import with_ruleset


@require_safe
@with_ruleset
def trial(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    tried = Trial(ruleset, request.GET.dict())
    context = {
        "ruleset": ruleset,
        "trial": tried,
        "report": report(tried),
        "is_behind": ruleset.draft != ruleset.sound_draft,
        "rules": sha256(ruleset.sound_draft.encode()).hexdigest(),
        "seen": publishing.fingerprint(ruleset),
    }
    return render(request, "rulesets/editor/trial.html", context)


@repeatable
@require_POST
@with_ruleset
def duels(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    try:
        lines = duelling.stream(Trial(ruleset, request.GET.dict()))
    except ValidationError as error:
        return HttpResponse(line(error.messages[0]), content_type=LINES_OF_JSON)
    return StreamingHttpResponse(lines, LINES_OF_JSON, headers={"X-Accel-Buffering": "no"})  # type: ignore[return-value]


@require_POST
@with_ruleset
def keep(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    try:
        with services.lock(ruleset, request.user):
            _keep(ruleset, request.POST.dict())
        messages.success(
            request, _("The example is kept. Correct its dice and its figures to match your rules.")
        )
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("rulesets:part", ruleset.slug, "examples")


def _keep(ruleset: Ruleset, asked: dict[str, str]) -> None:
    draft, tried = Draft.of(ruleset), Trial(ruleset, asked)
    changed = ValidationError(_("The draft has changed since that roll, so it was not kept. Try again."))
    if asked.get("seen") != publishing.fingerprint(ruleset) or not draft.is_sound or not tried.move:
        raise changed
    try:
        example = example_runs.written(tried.aim, tried.sample)
    except FormulaError:
        raise changed from None
    examples = draft.at("examples")
    if len(examples.each()) >= MAX_EXAMPLES or len(tried.sample.faces) > MAX_FACES:
        message = _("A system has at most {examples} examples, each with at most {dice} dice.")
        raise ValidationError(message.format(examples=MAX_EXAMPLES, dice=MAX_FACES))
    what = tried.entry.key if tried.entry and tried.entry.key else tried.move.label
    label = _("{what}, by {actor} on {target}").format(
        what=what, actor=tried.aim.actor.name, target=tried.aim.target.name
    )
    examples.put([{"label": label[:MAX_LABEL], **example}, *(examples.raw or ())])
    services.store_draft(ruleset, draft.document, draft.ids)
