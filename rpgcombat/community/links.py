"""Links that work once. Each maker returns a path, which cannot be read again afterwards."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from .models import Link, Member, Role

Purpose = Link.Purpose

LIFETIMES = {
    Purpose.FIRST_ACCOUNT: timedelta(days=7),
    Purpose.INVITATION: timedelta(days=14),
    Purpose.PASSWORD: timedelta(days=3),
    Purpose.SIGN_IN: timedelta(days=3),
}


class DeadLink(Exception):
    """Says why, in words for whoever opened it."""


def first_account_path() -> str:
    return _make(Purpose.FIRST_ACCOUNT)


def invitation_path(role: Role, made_by: Member, note: str = "") -> str:
    return _make(Purpose.INVITATION, role=role, made_by=made_by, note=note)


def password_path(member: Member, made_by: Member | None = None) -> str:
    """Replaces any earlier link to that account."""
    withdraw_links_to(member)
    return _make(Purpose.PASSWORD, member=member, made_by=made_by)


def sign_in_path(member: Member) -> str:
    return _make(Purpose.SIGN_IN, member=member)


def open_invitations() -> QuerySet[Link]:
    return Link.objects.filter(
        purpose=Purpose.INVITATION,
        spent_at=None,
        expires_at__gt=timezone.now(),
        made_by__in=Member.objects.staff(),
    )


def withdraw_links_to(member: Member) -> None:
    member.links.filter(spent_at=None).delete()


def withdraw_links_by(member: Member) -> None:
    member.links_made.filter(spent_at=None).delete()


def find(token: str) -> Link:
    """The link, if it still works. Finding never spends: forums and chat apps open links to preview them."""
    link = Link.objects.filter(digest=_digest(token)).first()
    if link and link.spent_at:
        raise DeadLink(_("This link has already been used."))
    if link is None or not _still_allowed(link):
        raise DeadLink(_("This link is incomplete, or has been withdrawn."))
    if link.expires_at <= timezone.now():
        raise DeadLink(_("This link has expired."))
    if link.purpose == Purpose.FIRST_ACCOUNT and Member.objects.staff().exists():
        raise DeadLink(_("The first account has already been created."))
    return link


def spend(link: Link) -> None:
    """Call it in the transaction that does the link's work. Of two requests at once, one gets through."""
    if not Link.objects.filter(pk=link.pk, spent_at=None).update(spent_at=timezone.now()):
        raise DeadLink(_("This link has already been used."))
    if link.purpose == Purpose.FIRST_ACCOUNT:  # each start of the server printed one
        Link.objects.filter(purpose=link.purpose, spent_at=None).update(spent_at=timezone.now())


def _still_allowed(link: Link) -> bool:
    """A link does no more than its maker could do today."""
    if link.member and not link.member.is_active:
        return False
    return link.made_by is None or link.made_by.may_manage(link.member or Member())


def _make(purpose: Purpose, **fields: object) -> str:
    token = secrets.token_hex(16)  # letters and digits only: forums cut punctuation off the end of a link
    expires_at = timezone.now() + LIFETIMES[purpose]
    Link.objects.create(purpose=purpose, digest=_digest(token), expires_at=expires_at, **fields)
    return reverse("community:link", args=[token])


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
