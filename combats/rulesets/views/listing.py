"""The site's rulesets: starting one, importing one, and putting one away."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.custom.starters import TEMPLATES, start_from
from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.community.access import MemberRequest, staff_only
from rpgcombat.community.forms import Plain
from rpgcombat.community.names import NameField
from rpgcombat.rules.custom.documents import FORMAT, Document
from rpgcombat.rules.custom.keys import key_for
from rpgcombat.rules.custom.reading import MAX_NAME

from .. import files, publishing
from ..parts import blank_action
from .access import with_ruleset

BLANK = "blank"


class StartForm(Plain, forms.Form):
    name = NameField(
        label=gettext_lazy("The system's name"),
        max_length=MAX_NAME,
        required=False,
        help_text=gettext_lazy("You can change it later. By default, it is the template's."),
    )
    template = forms.ChoiceField(choices=[(key, key) for key in (*TEMPLATES, BLANK)])


class ImportForm(Plain, forms.Form):
    file = forms.FileField(label=gettext_lazy("The system's file (.toml)"))
    replace = forms.BooleanField(
        label=gettext_lazy("If a system with this name has an unpublished draft, replace that draft"),
        required=False,
    )


def _nearly_nothing(name: str) -> Document:
    health, attack = _("HP"), _("Attack")
    gauge = key_for(health, "gauges")
    return {
        "format": FORMAT,
        "name": name or _("Our system"),
        "gauges": {gauge: {"label": health, "default": 20}},
        "actions": {key_for(attack, "actions"): {"label": attack, **blank_action(gauge)}},
    }


def _start(request: MemberRequest, form: StartForm) -> HttpResponse:
    name, template = form.cleaned_data["name"], form.cleaned_data["template"]
    if template == BLANK:
        ruleset = services.start(_nearly_nothing(name), request.user)
    else:
        ruleset = start_from(template, request.user, name)
    return redirect("rulesets:editor", ruleset.slug)


def _import(request: MemberRequest, form: ImportForm) -> HttpResponse:
    rules = files.rules_in(form.cleaned_data["file"].read(files.READ_AT_MOST))
    ruleset, is_new = files.take_in(rules, request.user, may_replace=form.cleaned_data["replace"])
    if is_new:
        messages.success(
            request, _("“{name}” is published as version {number}.").format(name=ruleset, number=1)
        )
    elif publishing.has_changes(ruleset):
        messages.success(request, _("The file is now the draft of “{name}”.").format(name=ruleset))
    else:
        messages.success(request, _("The file changes nothing in “{name}”.").format(name=ruleset))
    return redirect("rulesets:versions" if is_new else "rulesets:changes", ruleset.slug)


@never_cache
@staff_only
def list_rulesets(request: MemberRequest) -> HttpResponse:
    is_post, is_import = request.method == "POST", "import" in request.POST
    start = StartForm(request.POST if is_post and not is_import else None)
    upload = ImportForm(request.POST, request.FILES) if is_import else ImportForm()
    sent = upload if is_import else start
    if sent.is_valid():
        try:
            return _import(request, upload) if is_import else _start(request, start)
        except ValidationError as error:
            sent.add_error("file" if is_import else "name", error)
    rulesets = Ruleset.objects.select_related("newest").order_by("retired", "pk")
    context = {
        "rulesets": [(one, publishing.has_changes(one)) for one in rulesets],
        "templates": TEMPLATES.values(),
        "start": start,
        "upload": upload,
    }
    return render(request, "rulesets/list.html", context, status=422 if is_post else 200)


@require_POST
@with_ruleset
def retire(request: MemberRequest, ruleset: Ruleset, retired: bool) -> HttpResponse:
    publishing.set_retired(ruleset, request.user, retired=retired)
    gone = _("“{name}” is no longer offered for new sheets and combats. Those that exist still work.")
    messages.success(request, (gone if retired else _("“{name}” is restored.")).format(name=ruleset))
    return redirect("rulesets:list")


@with_ruleset
def delete(request: MemberRequest, ruleset: Ruleset) -> HttpResponse:
    if request.method != "POST" and not ruleset.is_published:
        return render(
            request, "rulesets/delete.html", {"ruleset": ruleset, "sheets": ruleset.characters.all()}
        )
    try:
        publishing.delete(ruleset, request.user)
        messages.success(request, _("“{name}” is deleted.").format(name=ruleset))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("rulesets:list")
