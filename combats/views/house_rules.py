"""Staff choose the options that new combats start with."""

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from rpgcombat.community.access import MemberRequest, staff_only
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Forum

from ..forms.combats import options_form
from ..systems.registry import PRESENTERS, presenter_for
from .replies import posted


@never_cache
@staff_only
def edit(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, _forms(request, forum_of(request)))
    with transaction.atomic():
        forum = Forum.locked()
        forms = _forms(request, forum)
        if not all(form.is_valid() for form in forms.values()):
            return _page(request, forms, status=422)
        # A system that is hidden now keeps its options, in case it comes back.
        forum.rule_options |= {system: form.cleaned_data for system, form in forms.items()}
        forum.save()
    messages.success(request, _("New combats will start with these options."))
    return redirect(request.path)


def _forms(request: MemberRequest, forum: Forum) -> dict[str, Form]:
    # The forum's systems may have changed since the page was shown. It saves those that it showed.
    shown = [key for key in PRESENTERS if key in request.POST.getlist("shown")] or list(forum.system_names)
    return {system: keep_newer_work(options_form(system, posted(request))) for system in shown}


def _page(request: MemberRequest, forms: dict[str, Form], status: int = 200) -> HttpResponse:
    context = {"forms": {presenter_for(system).name: form for system, form in forms.items()}}
    return render(request, "combats/house_rules.html", context, status=status)
