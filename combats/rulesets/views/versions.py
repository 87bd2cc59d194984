"""What a draft changes, publishing it, and the versions that there have been."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from equipment.custom import services
from equipment.custom.mistakes import place_name
from equipment.rulebooks import Rulebook
from equipment.rulesets import Ruleset, RulesetVersion
from rpgcombat.community.access import MemberRequest

from ...models import Combat
from .. import catalogue, explanations, files, impact, publishing
from .. import changes as changed
from ..drafts import Draft
from ..example_checks import verdicts_of
from ..forms.nodes import wording
from ..parts import Part
from ..trial_reports import never_happen
from .access import with_ruleset

SECONDS_FOR_WARNINGS = 5
"""Of the processor's time, to look for outcomes that can never happen."""


def _summary(draft: Draft) -> dict[str, Any]:
    if draft.mistakes:
        placed = ((one, place_name(draft.rules, one.place)) for one in draft.mistakes)
        return {
            "blockers": [
                (f"{place} › {wording(one)}", Part.at(draft, one.place).url(draft)) for one, place in placed
            ]
        }
    ruleset, ids = draft.ruleset, publishing.ids_to_publish(draft)
    has_changes = publishing.has_changes(ruleset)
    blockers = impact.misfit_rows(draft, ids) if has_changes else []
    past = {one for table in services.former_ids(ruleset) for one in table.values()}
    consequences = impact.on_sheets(draft, ids, past) if has_changes and not blockers else []
    try:
        services.check_name(ids.rules.name, ruleset)
    except ValidationError as error:
        blockers.append((error.messages[0], Part("general").url(draft)))
    passages = changed.changes(draft, ids.table)
    return {
        "blockers": blockers,
        "passages": passages,
        "consequences": consequences,
        "warnings": _warnings(draft),
        "explanations": explanations.to_reread(draft, ids.table),
        "is_read": True,
    }


def _warnings(draft: Draft) -> list[tuple[str, str]]:
    rules = catalogue.sound_ids(draft.ruleset).rules
    seconds = SECONDS_FOR_WARNINGS / max(len(rules.actions) + len(rules.defences), 1)
    found = [
        (f"{move.label} › {text}", Part.at(draft, (section, key)).url(draft))
        for section in ("actions", "defences")
        for key, move in getattr(rules, section).items()
        for text in never_happen(rules, move, seconds).values()
    ]
    failed = (one for one in verdicts_of(draft.ruleset) if one.misses)
    message = _("The example “{label}” fails. {miss}")
    return found + [
        (message.format(label=one.label, miss=one.misses[0]), Part("examples").url(draft)) for one in failed
    ]


@with_ruleset
def changes(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    if request.method == "POST":
        try:
            number = publishing.publish(ruleset, request.user, request.POST.get("seen", "")).number
        except ValidationError as error:
            messages.error(request, error.messages[0])
            return redirect("rulesets:changes", ruleset.slug)
        messages.success(
            request, _("“{name}” is published as version {number}.").format(name=ruleset, number=number)
        )
        return redirect("rulesets:versions", ruleset.slug)
    context = {
        "ruleset": ruleset,
        "seen": publishing.fingerprint(ruleset),
        "has_changes": publishing.has_changes(ruleset),
        "combats": Combat.objects.filter(version__ruleset=ruleset, ended_at=None, draft=False).count(),
    }
    return render(request, "rulesets/changes.html", context | _summary(Draft.of(ruleset)))


@require_POST
@with_ruleset
def discard(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    try:
        publishing.discard(ruleset, request.user, request.POST.get("seen", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("rulesets:changes", ruleset.slug)
    messages.success(request, _("The draft's changes are discarded."))
    return redirect("rulesets:editor", ruleset.slug)


@require_safe
@with_ruleset
def versions(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    context = {
        "ruleset": ruleset,
        "rulebook": Rulebook(ruleset.system, ruleset),
        "versions": ruleset.versions.filter(number__gt=0).select_related("author").defer("text", "ids"),
        "listings": catalogue.published_listings(ruleset),
        "has_changes": publishing.has_changes(ruleset),
    }
    return render(request, "rulesets/versions.html", context)


def _version(ruleset: Ruleset, number: int) -> RulesetVersion:
    if not 0 < number <= ruleset.version.number:
        raise Http404(_("“{name}” has no version {number}.").format(name=ruleset, number=number))
    return ruleset.versions.get(number=number)


@require_safe
@with_ruleset
def version(request: MemberRequest, ruleset: Ruleset, number: int) -> HttpResponse:
    shown = _version(ruleset, number)
    passages = changed.written_out(changed.draft_of(ruleset, shown)).values()
    return render(
        request, "rulesets/version.html", {"ruleset": ruleset, "version": shown, "passages": passages}
    )


@require_safe
@with_ruleset
def export(request: MemberRequest, ruleset: Ruleset, number: int | None = None) -> HttpResponse:
    text = files.exported(ruleset, None if number is None else _version(ruleset, number))
    disposition = content_disposition_header(True, f"{ruleset.slug}-{number or 'draft'}.toml")
    return HttpResponse(text, "application/toml; charset=utf-8", headers={"Content-Disposition": disposition})
