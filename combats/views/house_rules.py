"""Staff choose the options that new combats start with."""

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from equipment.rulebooks import Rulebook, offered_rulebooks, rulebook_named
from rpgcombat.community.access import MemberRequest, staff_only
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Forum

from ..forms.combats import options_form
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
        forum.rule_options |= {book.key: form.cleaned_data for book, form in forms.items()}
        forum.save()
    messages.success(request, _("New combats will start with these options."))
    return redirect(request.path)


def _forms(request: MemberRequest, forum: Forum) -> dict[Rulebook, Form]:
    # The forum's systems may have changed since the page was shown. It saves those that it showed.
    shown = [book for key in request.POST.getlist("shown") if (book := rulebook_named(key))]
    books = shown or offered_rulebooks(forum).values()
    return {book: keep_newer_work(options_form(book, posted(request))) for book in books}


def _page(request: MemberRequest, forms: dict[Rulebook, Form], status: int = 200) -> HttpResponse:
    return render(request, "combats/house_rules.html", {"forms": forms}, status=status)
