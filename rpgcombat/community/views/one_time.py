"""The pages behind one-time links. GET shows a form; only a valid POST spends the link."""

from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from .. import links
from ..forms import FirstAccountForm, JoinForm, SetPasswordForm
from ..models import Forum, Link, Member, Role
from ..signals import samples_wanted


@sensitive_post_parameters()
@never_cache
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if request.method != "POST":
            link = links.find(token)
            return PAGES[link.purpose](request, link, None)
        with transaction.atomic():
            link = links.find(token)
            return PAGES[link.purpose](request, link, request.POST)
    except links.DeadLink as reason:
        return render(request, "community/dead_link.html", {"reason": reason}, status=410)


def _first_account(request: HttpRequest, link: Link, posted: QueryDict | None) -> HttpResponse:
    form = FirstAccountForm(posted, role=Role.STAFF)
    if not form.is_valid():
        return render(request, "community/first_account.html", {"form": form})
    links.spend(link)
    member = form.save()
    forum = Forum.current()
    forum.name = form.cleaned_data["forum_name"] or forum.name
    forum.systems = form.cleaned_data["systems"]
    forum.language = request.LANGUAGE_CODE
    forum.save()
    if form.cleaned_data["samples"]:
        samples_wanted.send(Member, member=member)
    return _enter(request, member, "rulesets:list" if forum.writes_its_rules else "/")


def _invitation(request: HttpRequest, link: Link, posted: QueryDict | None) -> HttpResponse:
    form = JoinForm(posted, role=Role(link.role))
    if not form.is_valid():
        return render(request, "community/invitation.html", {"form": form, "role": Role(link.role)})
    links.spend(link)
    return _enter(request, form.save())


def _password(request: HttpRequest, link: Link, posted: QueryDict | None) -> HttpResponse:
    form = SetPasswordForm(link.member, posted)
    if not form.is_valid():
        return render(request, "community/new_password.html", {"form": form, "member": link.member})
    links.spend(link)
    messages.success(request, _("Your password has been changed."))
    return _enter(request, form.save())


def _sign_in(request: HttpRequest, link: Link, posted: QueryDict | None) -> HttpResponse:
    assert link.member
    if posted is None:
        return render(request, "community/sign_in_once.html", {"member": link.member})
    links.spend(link)
    return _enter(request, link.member)


def _enter(request: HttpRequest, member: Member, page: str = "/") -> HttpResponse:
    login(request, member, "django.contrib.auth.backends.ModelBackend")
    return redirect(page)


PAGES = {
    Link.Purpose.FIRST_ACCOUNT.value: _first_account,
    Link.Purpose.INVITATION.value: _invitation,
    Link.Purpose.PASSWORD.value: _password,
    Link.Purpose.SIGN_IN.value: _sign_in,
}
