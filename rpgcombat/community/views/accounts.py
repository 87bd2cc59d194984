"""Signing in, and one's own account."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.views import LoginView, redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from .. import links
from ..access import MemberRequest, members_only, staff_only
from ..forms import ChangePasswordForm, ForumNameForm, SetPasswordForm, SignInForm
from ..models import Member

sign_in = LoginView.as_view(
    form_class=SignInForm,
    template_name="community/sign_in.html",
    redirect_authenticated_user=True,
    extra_context={"has_staff": lambda: Member.objects.staff().exists()},
)


def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Stands in for the admin's own form, so that the site has one door."""
    if request.user.is_authenticated:
        return staff_only(lambda request: redirect("admin:index"))(request)
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@sensitive_post_parameters()
@members_only
def account(request: MemberRequest) -> HttpResponse:
    member = request.user
    # An account that was entered by a link may have no password yet.
    form_class = ChangePasswordForm if member.has_usable_password() else SetPasswordForm
    renames = "forum_name" in request.POST
    naming = ForumNameForm(request.POST if renames else None, instance=member)
    if naming.is_valid():
        member.save(update_fields=["forum_name"])
        messages.success(request, _("Your name on the forum has been saved."))
        return redirect("community:account")
    form = form_class(member, request.POST if request.method == "POST" and not renames else None)
    if form.is_valid():
        form.save()
        links.withdraw_links_to(member)
        update_session_auth_hash(request, member)
        messages.success(request, _("Your password has been changed."))
        return redirect("community:account")
    return render(request, "community/account.html", {"form": form, "naming": naming})
