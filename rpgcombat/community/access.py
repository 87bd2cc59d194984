"""Who is asking. Views open with one of these."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from .models import Member

View = Callable[..., HttpResponse]


class MemberRequest(HttpRequest):
    user: Member


def members_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, *args, **kwargs)
        if "HX-Request" in request.headers:
            # Leaving the page would lose what was typed in it.
            raise PermissionDenied(_("You are signed out. Sign in again in another tab, then retry."))
        return redirect_to_login(request.get_full_path())

    return guarded


def gms_only(view: View) -> View:
    @members_only
    @wraps(view)
    def guarded(request: MemberRequest, *args: object, **kwargs: object) -> HttpResponse:
        if not request.user.may_run_combats:
            raise PermissionDenied(_("Only game masters can do this."))
        return view(request, *args, **kwargs)

    return guarded


def staff_only(view: View) -> View:
    @members_only
    @wraps(view)
    def guarded(request: MemberRequest, *args: object, **kwargs: object) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied(_("Only staff can do this."))
        return view(request, *args, **kwargs)

    return guarded


def absolute_url(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
