"""One part of the draft. Its page, and the edits that `static/js/ruleset-editor.js` sends to it."""

from typing import Any

import msgspec
from django.core.exceptions import BadRequest
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from equipment.rulesets import Ruleset
from rpgcombat.community.access import MemberRequest
from rpgcombat.community.repeats import repeatable

from .. import editing, publishing
from ..completions import Completion, completions
from ..drafts import Draft
from ..forms.lists import sure_of
from ..forms.nodes import Box, Node, show_mistakes
from ..parts import Part
from ..sidebar import sidebar
from .access import with_ruleset

MOST_USES = 12


@require_safe
@with_ruleset
def open_editor(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    """At the first mistake, or else at the first action, where the trial has the most to show."""
    draft = Draft.of(ruleset)
    places = [*(one.place for one in draft.mistakes), *(one.place for one in draft.at("actions").each())]
    return redirect(Part.at(draft, next(iter(places), ("actions",))).url(draft))


def _completions(draft: Draft, form: Node) -> list[list[Completion]]:
    """Boxes that may read the same names share one list."""
    contexts = []
    for box in (one for one in form.walk() if isinstance(one, Box) and one.context):
        if box.context not in contexts:
            contexts.append(box.context)
        box.names = contexts.index(box.context)
    return [completions(draft, one) for one in contexts if one]


def _context(draft: Draft, shown: Part) -> dict[str, Any]:
    form, ruleset = shown.form(draft), draft.ruleset
    show_mistakes(form, shown.mistakes(draft))
    return {
        "ruleset": ruleset,
        "name": draft.rules.name or ruleset.name,
        "part": shown,
        "title": shown.title(draft),
        "form": form,
        "sidebar": sidebar(draft, shown),
        "mistakes": len(draft.mistakes),
        "has_changes": publishing.has_changes(ruleset),
        "state": {
            "seen": shown.fingerprint(draft),
            "names": _completions(draft, form),
            "draft": publishing.fingerprint(ruleset),
        },
    }


def _redrawn(draft: Draft, shown: Part) -> dict[str, Any]:
    context = _context(draft, shown)
    pieces = {
        one: render_to_string(f"rulesets/editor/{one}.html", context) for one in ("head", "sidebar", "form")
    }
    return {"pieces": pieces, "state": context["state"]}


@repeatable  # an edit that comes twice finds the part changed
@require_http_methods(["GET", "HEAD", "POST"])
@with_ruleset
def part(request: MemberRequest, ruleset: Ruleset, section: str, member: str = "") -> HttpResponse:
    shown = Part(section, member)
    if request.method == "POST":
        return _edit(request, ruleset, shown)
    draft, by_script = Draft.of(ruleset), "HX-Request" in request.headers
    if shown.spot(draft) is None:
        return _gone() if by_script else redirect(Part(section).url(draft))
    if by_script:
        return JsonResponse(_redrawn(draft, shown))
    return render(request, "rulesets/editor.html", _context(draft, shown))


def _gone() -> HttpResponse:
    return JsonResponse({"gone": _("This part is no longer in the draft. Pick another in the list.")})


def _edit(request: MemberRequest, ruleset: Ruleset, shown: Part) -> HttpResponse:
    try:
        batch = msgspec.json.decode(request.body, type=editing.Batch)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadRequest from error
    result = editing.apply(ruleset, request.user, shown, batch)
    draft = result.draft
    if result.opens:
        return JsonResponse(
            {"opens": Part.at(draft, result.opens).url(draft) + "#new" * bool(result.opens[1:])}
        )
    if shown.spot(draft) is None:
        return _gone()
    answer = {
        "stale": result.is_stale,
        "refusals": result.refusals,
        "remarks": draft.remarks,
        "focus": result.focus,
    }
    if result.question:
        name, asked = result.question
        uses = [(one.name, Part.at(draft, one.place).url(draft) if one.place else "") for one in asked.uses]
        context = {
            "name": name,
            "label": asked.label,
            "sure": sure_of(asked.label),
            "uses": uses[:MOST_USES],
            "more": len(uses[MOST_USES:]),
        }
        answer["question"] = render_to_string("rulesets/editor/in_use.html", context)
    return JsonResponse(answer | _redrawn(draft, shown))
