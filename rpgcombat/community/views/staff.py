"""Staff's pages: members, invitations and the forum's settings."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from .. import links
from ..access import MemberRequest, absolute_url, staff_only
from ..forms import ForumForm, InvitationForm, MemberForm
from ..models import Forum, Link, Member, Role
from ..searching import matching

MEMBERS_A_PAGE = 30


@never_cache
@staff_only
def members(request: MemberRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    address = None
    if form.is_valid():
        # No redirect: the link is stored nowhere, so this answer is the only place to show it.
        path = links.invitation_path(Role(form.cleaned_data["role"]), request.user, form.cleaned_data["note"])
        form, address = InvitationForm(), absolute_url(request, path)
    query = request.GET.get("q", "")
    found = matching(Member.objects.all(), query, ["folded_name", "forum_name"])
    context = {
        "form": form,
        "address": address,
        "days": links.LIFETIMES[Link.Purpose.INVITATION].days,
        "members": Paginator(found, MEMBERS_A_PAGE).get_page(request.GET.get("page")),
        "query": query,
        "invitations": links.open_invitations().select_related("made_by").order_by("-pk"),
    }
    return render(request, "community/members.html", context)


@staff_only
@require_POST
def revoke(request: MemberRequest, pk: int) -> HttpResponse:
    if links.open_invitations().filter(pk=pk).delete()[0]:
        messages.success(request, _("The invitation has been revoked."))
    else:
        messages.error(request, _("This invitation was already used, expired or revoked."))
    return redirect("community:members")


@never_cache
@staff_only
def edit_member(request: MemberRequest, pk: int) -> HttpResponse:
    if request.method != "POST":
        form = MemberForm(instance=_managed_member(request, pk), editor=request.user)
    else:
        with transaction.atomic():
            member = _managed_member(request, pk, lock=True)
            was_gm = member.may_run_combats
            form = MemberForm(request.POST, instance=member, editor=request.user)
            if form.is_valid():
                messages.success(request, _("The account of {name} has been saved.").format(name=form.save()))
                if was_gm and not (member.is_active and member.may_run_combats):
                    return redirect("community:member", pk)  # which offers to hand their combats over
                return redirect("community:members")
    # Read again: a form that was refused has left what was typed in its instance.
    return render(request, "community/member.html", {"form": form, "member": _managed_member(request, pk)})


@never_cache
@staff_only
def password_link(request: MemberRequest, pk: int) -> HttpResponse:
    member = _managed_member(request, pk)
    if request.method != "POST":
        return redirect("community:member", pk)
    if not member.is_active:
        messages.error(request, _("This account is closed. Let it sign in again first."))
        return redirect("community:member", pk)
    context = {
        "member": member,
        "address": absolute_url(request, links.password_path(member, made_by=request.user)),
        "days": links.LIFETIMES[Link.Purpose.PASSWORD].days,
    }
    return render(request, "community/password_link.html", context)


@never_cache
@staff_only
def edit_forum(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        form = ForumForm(instance=Forum.current())
    else:
        with transaction.atomic():
            forum = Forum.locked()
            wrote_its_rules = forum.writes_its_rules
            form = ForumForm(request.POST, instance=forum)
            if form.is_valid():
                form.save()
                messages.success(request, _("The settings have been saved."))
                starts_writing = forum.writes_its_rules and not wrote_its_rules
                return redirect("rulesets:list" if starts_writing else "community:settings")
    return render(request, "community/settings.html", {"form": form})


def _managed_member(request: MemberRequest, pk: int, *, lock: bool = False) -> Member:
    member = get_object_or_404(Member.objects.select_for_update(no_key=True) if lock else Member, pk=pk)
    if not request.user.may_manage(member):
        raise PermissionDenied(_("Only a superuser can change a superuser's account."))
    return member
