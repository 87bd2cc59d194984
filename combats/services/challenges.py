"""Sending a challenge, and accepting, declining or withdrawing it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.models import Forum, Member

from ..models import Absence, Combat, Pace
from ..models.challenges import Challenge, Duellist
from ..notices import outbox
from . import duels
from .entrants import Visitor, as_now, at_stake, lock_sheets, why_unable
from .locked import DeclinedError, out_of_bounds

MAX_OPEN = 10
MAX_TEAM = 6
MAX_TITLE = 120
PACES = (Pace.DECLARED, Pace.TURNS)


@dataclass(frozen=True)
class Terms:
    """With no `title`, the duel is named after its sides."""

    title: str = ""
    pace: str = Pace.DECLARED
    absence: str = Absence.WAIT
    days_a_round: int = 3
    ends_at: int = 0
    real_stakes: bool = False


class AlreadyOpenError(DeclinedError):
    """The same characters have an open `challenge`."""

    def __init__(self, challenge: Challenge, author: Member) -> None:
        if challenge.author == author:
            reason = _("You have already sent this challenge. To offer other terms, withdraw it first.")
        else:
            reason = _(
                "These characters already have this challenge. To offer other terms, decline it first."
            )
        super().__init__(reason, "already_open")
        self.challenge = challenge


@transaction.atomic
def send(
    visitor: Visitor, challengers: Sequence[Character], opponents: Sequence[Character], terms: Terms
) -> Challenge:
    """The visitor thereby agrees for the challengers that they play."""
    author = _lock_author(visitor)
    lock_sheets([one.pk for one in (*challengers, *opponents)])
    teams = as_now(challengers), as_now(opponents)
    _check_teams(*teams)
    if terms.pace not in PACES or not 0 <= terms.ends_at < 100:
        raise out_of_bounds()
    challenge = Challenge(author=author, **asdict(terms) | {"title": terms.title or _title(*teams)})
    duellists = [
        Duellist(challenge=challenge, character=one, name=one.name, is_challenger=team is teams[0])
        for team in teams
        for one in team
    ]
    own = answered_by(visitor, duellists)  # before it is stored, which makes rivals of them
    if not any(one.is_challenger for one in own):
        raise DeclinedError(_("Your side needs a character that you play."), "not_yours")
    _check_room(author, [*teams[0], *teams[1]])
    with transaction.atomic():  # so that whatever would keep the duel from starting is said now
        _start(challenge, *teams)
        transaction.set_rollback(True)
    challenge.save()
    Duellist.objects.bulk_create(duellists)
    _answer(own, visitor, accepted=True)
    _check_no_obstacle(challenge, duellists)
    outbox.after_challenge(challenge)
    return challenge


def _lock_author(visitor: Visitor) -> Member:
    members = Member.objects.select_for_update(no_key=True).filter(is_active=True)
    if not visitor.member or not (author := members.filter(pk=visitor.member.pk).first()):
        raise DeclinedError(_("Sign in to send a challenge."), "not_allowed")
    return author


def _check_room(author: Member, characters: Sequence[Character]) -> None:
    others = Challenge.objects.filter(status=Challenge.Status.OPEN, duellists__character=characters[0])
    for other in others.prefetch_related("duellists"):
        if {one.character_id for one in other.duellists.all()} == {one.pk for one in characters}:
            raise AlreadyOpenError(other, author)
    if author.challenges.filter(status=Challenge.Status.OPEN).count() >= MAX_OPEN:
        limit = _("You already have {count} challenges waiting for an answer. Withdraw one first.")
        raise DeclinedError(limit.format(count=MAX_OPEN), "too_many")


def _check_teams(challengers: list[Character], opponents: list[Character]) -> None:
    if not all(0 < len(team) <= MAX_TEAM for team in (challengers, opponents)):
        raise DeclinedError(_("A side has from 1 to {count} characters.").format(count=MAX_TEAM), "team_size")
    if len({*challengers, *opponents}) < len(challengers) + len(opponents):
        raise DeclinedError(_("A character can be on only one side."), "both_sides")
    for one in (*challengers, *opponents):
        if one.rulebook != challengers[0].rulebook:
            other = _("The sheet of {name} is for another rule system.")
            raise DeclinedError(other.format(name=one.name), "other_system")


def _title(challengers: list[Character], opponents: list[Character]) -> str:
    with translation.override(Forum.current().language):
        first, second = duels.sides_of(challengers, opponents)
        return Truncator(_("{first} against {second}").format(first=first, second=second)).chars(MAX_TITLE)


def _start(challenge: Challenge, challengers: list[Character], opponents: list[Character]) -> Combat:
    return duels.start(
        challenge.title,
        duels.sides_of(challengers, opponents),
        challenge.ends_at,
        pace=challenge.pace,
        absence=challenge.absence,
        days_a_round=challenge.days_a_round,
        flashback=not challenge.real_stakes,
    )


def duellists_of(challenge: Challenge) -> list[Duellist]:
    return list(challenge.duellists.select_related("character__owner", "character__ruleset"))


def _check_no_obstacle(challenge: Challenge, duellists: Sequence[Duellist]) -> None:
    if reason := obstacle(challenge, duellists, at_stake(one.character_id for one in duellists)):
        raise DeclinedError(reason, "obstacle")


def obstacle(challenge: Challenge, duellists: Sequence[Duellist], staked: Mapping[int, str]) -> str:
    """Why nobody can accept the challenge now; nothing if they can. `staked` is from `at_stake`."""
    if not challenge.author.is_active:
        return _("The account that sent this challenge is closed.")
    for one in duellists:
        gone = _("The sheet of {name} no longer exists.").format(name=one.name)
        if reason := why_unable(one.character) if one.character else gone:
            return reason
        if challenge.real_stakes and (reason := staked.get(one.character_id or 0, "")):
            return reason
    if _members(duellists, is_challenger=True) & _members(duellists, is_challenger=False):
        return _("Nobody can play on both sides of a duel.")
    return ""


def _members(duellists: Iterable[Duellist], *, is_challenger: bool) -> set[int]:
    """The owners of a side's sheets, and those who have agreed for them."""
    side = [one for one in duellists if one.is_challenger == is_challenger]
    owners = [one.character.owner_id for one in side if one.character]
    return {pk for pk in (*owners, *(one.member_id for one in side if one.agrees)) if pk}


def answered_by(visitor: Visitor, duellists: Sequence[Duellist]) -> list[Duellist]:
    """Those for whom the visitor may answer. Raises `DeclinedError` if they have a part in both sides."""
    plays, member = visitor.plays(), visitor.member.pk if visitor.member else None
    own = [one for one in duellists if one.character_id in plays]
    sides = {one.is_challenger for one in own}
    sides |= {side for side in (True, False) if member in _members(duellists, is_challenger=side)}
    if len(sides) > 1:
        reason = _(
            "Nobody can play on both sides of a duel. You play the sheets of your account, and those "
            "whose private link this browser has opened."
        )
        raise DeclinedError(reason, "both_sides")
    return own


def _answer(duellists: Sequence[Duellist], visitor: Visitor, *, accepted: bool) -> None:
    if not duellists:
        raise DeclinedError(_("Only those who play these characters can answer for them."), "not_yours")
    for one in duellists:
        assert one.character
        if accepted and one.agrees:
            continue  # who agreed first stays on record, since they may never run the duel
        one.accepted, one.member, one.owner_id = accepted, visitor.member, one.character.owner_id
        one.save()


def _lock(challenge: Challenge) -> list[Duellist]:
    """Reads the challenge again. Raises `DeclinedError` unless it is still open."""
    challenge.refresh_from_db(from_queryset=Challenge.objects.select_for_update(no_key=True))
    if not challenge.is_open:
        reasons: dict[str, str] = {
            Challenge.Status.ACCEPTED: _("The duel had already begun."),
            Challenge.Status.DECLINED: _("The challenge had already been declined."),
            Challenge.Status.WITHDRAWN: _("The challenge had already been withdrawn."),
        }
        raise DeclinedError(reasons[challenge.status], challenge.status)
    lock_sheets(challenge.duellists.values_list("character", flat=True))
    return duellists_of(challenge)


def _close(challenge: Challenge, status: Challenge.Status) -> None:
    challenge.status, challenge.closed_at = status, timezone.now()
    challenge.save()
    outbox.after_challenge(challenge)


@transaction.atomic
def accept(challenge: Challenge, visitor: Visitor) -> None:
    """For all the duellists that the visitor plays. The last to accept starts the duel."""
    duellists = _lock(challenge)
    _answer(answered_by(visitor, duellists), visitor, accepted=True)
    _check_no_obstacle(challenge, duellists)
    if all(one.agrees for one in duellists):
        challengers, opponents = (
            [one.character for one in duellists if one.character and one.is_challenger == side]
            for side in (True, False)
        )
        challenge.combat = _start(challenge, challengers, opponents)
        _close(challenge, Challenge.Status.ACCEPTED)


@transaction.atomic
def decline(challenge: Challenge, visitor: Visitor) -> None:
    """One refusal is enough, even from a player who had agreed."""
    _answer(answered_by(visitor, _lock(challenge)), visitor, accepted=False)
    _close(challenge, Challenge.Status.DECLINED)


@transaction.atomic
def withdraw(challenge: Challenge, visitor: Visitor) -> None:
    _lock(challenge)
    if visitor.member != challenge.author:
        raise DeclinedError(_("Only the member who sent a challenge can withdraw it."), "not_yours")
    _close(challenge, Challenge.Status.WITHDRAWN)
