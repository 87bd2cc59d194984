"""Who is asking. Views open with one of these."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from .models import Member
from .views import not_saved

View = Callable[..., HttpResponse]


class MemberRequest(HttpRequest):
    user: Member


def member_of(request: HttpRequest) -> Member | None:
    return request.user if request.user.is_authenticated else None


def members_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, *args, **kwargs)
        reason = _("You are signed out. Sign in again in another tab, then retry.")
        if "HX-Request" in request.headers:
            # Leaving the page would lose what was typed in it.
            raise PermissionDenied(reason)
        return not_saved.signed_out(request, reason) or redirect_to_login(request.get_full_path())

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


def member_signed_in(session_key: str | None) -> Member | None:
    """Who has that session now. A socket or a stream outlives the check made at its start, so it asks again.

    Unlike Django's `get_user`, this never writes, so it never waits for a lock.
    """
    session = SessionStore(session_key)
    member = Member.objects.filter(pk=session.get(SESSION_KEY, 0), is_active=True).first()
    if member and constant_time_compare(session.get(HASH_SESSION_KEY, ""), member.get_session_auth_hash()):
        return member
    return None


def end_sessions(member: Member) -> None:
    """Django only ignores a closed account's sessions: they would work again if it were reopened."""
    running = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [one.pk for one in running if one.get_decoded().get(SESSION_KEY) == str(member.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def absolute_url(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def site_address(request: HttpRequest) -> str:
    """With no final slash."""
    return absolute_url(request, "/").removesuffix("/")
