"""Who may start a fight with no GM, and with which characters."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.figures import MortalFigures
from characters.registry import SYSTEMS
from characters.search import in_order
from equipment.rulebooks import Rulebook, offered_rulebooks
from rpgcombat.community.models import Forum, Member

from ..history import is_readable
from ..models import Combat, Kind, Profile
from .locked import DeclinedError


@dataclass(frozen=True)
class Visitor:
    """Whoever is at a browser, signed in or not."""

    member: Member | None
    characters: QuerySet[Character]
    """Those that they play. It is read anew each time, so a service finds them as they are under its lock."""

    def plays(self) -> set[int]:
        return set(self.characters.values_list("pk", flat=True))


def why_unable(character: Character) -> str:
    """Why the character can enter no duel or training; nothing if it can."""
    if character.retired:
        reason = _("The sheet of {name} has been retired.")
    elif character.is_monster or not character.approved:
        reason = _("The sheet of {name} has not been approved.")
    elif character.owner and not character.owner.is_active:
        reason = _("The account that plays {name} is closed.")
    elif character.figures.is_dead:
        reason = _("{name} is no longer alive.")
    else:
        return ""
    return reason.format(name=character.name)


def able(characters: QuerySet[Character]) -> list[Character]:
    """Those that can enter a fight in one of the forum's systems, by name."""
    if not (found := in_order(characters.filter(is_monster=False, retired=False, approved=True))):
        return []
    offered = offered_rulebooks(Forum.current())
    return [one for one in found if one.rulebook.key in offered and not why_unable(one)]


def able_in(rulebook: Rulebook) -> QuerySet[Character]:
    """The same of one rulebook's characters, as a query."""
    sheets = Character.objects.filter(system=rulebook.system, ruleset=rulebook.ruleset)
    sheets = sheets.filter(is_monster=False, retired=False, approved=True).exclude(owner__is_active=False)
    model = SYSTEMS[rulebook.system].model
    return (
        sheets.filter(**{f"{model.relation()}__dead": False}) if issubclass(model, MortalFigures) else sheets
    )


def as_now(characters: Iterable[Character]) -> list[Character]:
    """Read again, in the same order. Raises `DeclinedError` unless all can enter a fight."""
    wanted = [one.pk for one in characters]
    found = {one.pk: one for one in in_order(Character.objects.filter(pk__in=wanted))}
    for pk in wanted:
        if reason := why_unable(found[pk]) if pk in found else _("That sheet no longer exists."):
            raise DeclinedError(reason, "unable")
    return [found[pk] for pk in wanted]


def lock_sheets(pks: Iterable[int]) -> None:
    """Duels that share a character take turns, and read its sheet after any stakes have reached it."""
    sheets = Character.objects.filter(pk__in=pks).select_for_update(no_key=True, of=["self"])
    list(sheets.order_by("pk").values_list("pk"))


def at_stake(pks: Iterable[int | None], *, besides: Combat | None = None) -> dict[int, str]:
    """By character, why it can enter no duel with real stakes: its sheet has yet to take those of another."""
    duels = Combat.objects.filter(Q(ended_at=None) | Q(awaits_approval=True), kind=Kind.DUEL, flashback=False)
    profiles = Profile.objects.filter(
        seat__combat__in=duels, seat__for_player=True, seat__character__in=list(filter(None, pks))
    ).exclude(seat__combat=besides)
    running = _(
        "{name} is already in a duel with real stakes. Until it is settled, {name} can join only friendlies."
    )
    waiting = _(
        "The stakes of the last duel of {name} wait for a GM. Until then, {name} can join only friendlies."
    )
    reasons = {}
    for profile in profiles.select_related("seat__character", "seat__combat__head"):
        combat, head, sheet = profile.seat.combat, profile.seat.combat.head, profile.seat.character
        assert head
        assert sheet
        # A reserve has nothing at stake yet, and is a secret.
        if not is_readable(head) or any(one["profile_id"] == profile.pk for one in head.state["fighters"]):
            reasons[sheet.pk] = (waiting if combat.ended_at else running).format(name=sheet.name)
    return reasons


def check_not_at_stake(combat: Combat, pks: Collection[int]) -> None:
    """For the characters that are about to enter a combat, whose lock the caller holds."""
    if combat.has_real_stakes:
        lock_sheets(pks)
        if reasons := at_stake(pks, besides=combat):
            raise DeclinedError(" ".join(reasons.values()), "at_stake")
