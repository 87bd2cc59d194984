"""Finds the combat or the seat that a request is about, or says why it may not have it."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from rpgcombat.community.access import member_signed_in
from rpgcombat.community.models import Member

from .models import Combat, Kind, Seat
from .models.links import PlayerLink


def possible_gms() -> QuerySet[Member]:
    return Member.objects.filter(Q(is_gm=True) | Q(is_staff=True), is_active=True)


def referees_for(combat: Combat) -> QuerySet[Member]:
    """Those who could run it. Nobody runs a duel or a training in which they have a character."""
    if combat.kind == Kind.RUN:
        return possible_gms()
    return possible_gms().exclude(Exists(Combat.objects.filter(pk=combat.pk).played_by(OuterRef("pk"))))


def gms_of(combat: Combat) -> QuerySet[Member]:
    return referees_for(combat).filter(Q(pk=combat.gm_id) | Q(pk__in=combat.co_gms.values("pk")))


def runs(member: Member, combat: Combat) -> bool:
    """By the roles that `member` was loaded with. The usual case needs no query."""
    if combat.kind == Kind.RUN and combat.gm_id == member.pk:
        return member.may_run_combats
    return Combat.objects.run_by(member).filter(pk=combat.pk).exists()


def combat_run_by(member: Member, pk: int) -> Combat:
    with suppress(Combat.DoesNotExist):
        combat = Combat.objects.select_related("head", "version__ruleset").get(pk=pk)
        if runs(member, combat):
            return combat
    raise PermissionDenied(_("This is not one of the combats that you run."))


def session_runs(session_key: str | None, pk: int) -> bool:
    """Whether one of the combat's GMs is still signed in with that session."""
    member = member_signed_in(session_key)
    return member is not None and Combat.objects.run_by(member).filter(pk=pk).exists()


def combat_logged_at(slug: str) -> Combat:
    combats = Combat.objects.select_related("published", "version__ruleset")
    if combat := combats.filter(slug=slug, draft=False).first():
        return combat
    raise Http404(_("There is no log at this address. Check that the link is whole."))


def seat_opened_by(token: str) -> Seat:
    seats = Seat.objects.select_related("combat__published", "combat__version__ruleset")
    if seat := seats.filter(token=token, for_player=True).first():
        return seat
    raise Http404(
        _("This link does not open any fighter's page. The GM may have replaced it: ask for the new one.")
    )


def link_opened_by(token: str) -> PlayerLink:
    if link := PlayerLink.objects.filter(token=token).select_related("character").first():
        return link
    raise Http404(_("This link opens nothing. It may have been replaced: ask a GM for the new one."))
