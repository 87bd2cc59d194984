"""A character fights the monsters that GMs have opened for training."""

from collections import Counter
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.phases import cast_of
from equipment.rulebooks import Rulebook
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.sorting import Folded
from rpgcombat.rules.duels import SetTerms

from ..models import Combat, Kind, Pace, Seat
from ..naming import names_for
from ..narration.writing import times
from . import creating, roster
from .authors import Site
from .challenges import MAX_TITLE
from .entrants import Visitor, as_now
from .locked import DeclinedError
from .locking import lock

MAX_OPEN = 3
MAX_MONSTERS = 8


def open_monsters(rulebook: Rulebook) -> QuerySet[Character]:
    monsters = Character.objects.filter(is_monster=True, open_for_training=True, retired=False)
    return monsters.filter(system=rulebook.system, ruleset=rulebook.ruleset).order_by(Folded("name"))


def running(character: Character) -> QuerySet[Seat]:
    """Its seats in the trainings under way, and those of its owner's other characters."""
    own = Q(character__owner=character.owner_id) if character.owner_id else Q(character=character)
    return Seat.objects.filter(own, for_player=True, combat__kind=Kind.TRAINING, combat__ended_at=None)


class UnderWayError(DeclinedError):
    """The character has a `seat` in a training against the same monsters."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(
            _("This training was already under way. To start afresh, stop it first."), "under_way"
        )
        self.seat = seat


def monsters_in(combat: Combat) -> Counter[int]:
    """The number of copies of each sheet."""
    return Counter(
        one.character_id for one in combat.seats.filter(for_player=False, reserve=False) if one.character_id
    )


@transaction.atomic
def start(visitor: Visitor, character: Character, monsters: Mapping[int, int]) -> Seat:
    """`monsters` gives a number of copies for each sheet's id. Returns the character's seat."""
    character = _lock_player(visitor, character)
    _check_room(character, monsters)
    if not 0 < sum(monsters.values()) <= MAX_MONSTERS:
        raise DeclinedError(_("Pick from 1 to {count} monsters.").format(count=MAX_MONSTERS), "out_of_bounds")
    sheets = list(open_monsters(character.rulebook).filter(pk__in=monsters))
    if len(sheets) < len(monsters):
        raise DeclinedError(_("One of these monsters is no longer open for training."), "not_open")
    with translation.override(Forum.current().language):
        names = ", ".join(times(one.name, monsters[one.pk]) for one in sheets)
        title = _("{first} against {second}").format(first=character.name, second=names)
        [side] = names_for(_("Foes"), 1, [character.name])
    combat = creating.create_without_gm(
        Kind.TRAINING,
        Truncator(title).chars(MAX_TITLE),
        character.rulebook,
        pace=Pace.DECLARED,
        flashback=True,
    )
    with lock(combat, Site(), by=(Site,)) as write:
        write.run(SetTerms())
        recruits = [roster.rested(roster.recruit(character, character.name), write)]
        for sheet in sheets:
            _check_sound(sheet)
            recruits.append(roster.recruit(sheet, side, count=monsters[sheet.pk], visibility=roster.VEILED))
        roster.add_to(write, recruits)
    return combat.seats.get(for_player=True)


def _lock_player(visitor: Visitor, character: Character) -> Character:
    """The limit is the owner's, or the sheet's own if nobody owns it."""
    list(Member.objects.select_for_update(no_key=True).filter(pk=character.owner_id or 0))
    list(Character.objects.select_for_update(no_key=True).filter(pk=character.pk))
    if character.pk not in visitor.plays():
        raise DeclinedError(_("You can train only with a character that you play."), "not_yours")
    return as_now([character])[0]


def _check_room(character: Character, monsters: Mapping[int, int]) -> None:
    seats = list(running(character).select_related("combat"))
    for seat in seats:
        if seat.character_id == character.pk and monsters_in(seat.combat) == Counter(monsters):
            raise UnderWayError(seat)
    if len(seats) >= MAX_OPEN:
        limit = _("You already have {count} trainings under way. Finish or stop one first.")
        raise DeclinedError(limit.format(count=MAX_OPEN), "too_many")


def _check_sound(monster: Character) -> None:
    """The usual message says what is wrong with the sheet, which players may not read."""
    try:
        for sheet in cast_of(monster):
            roster.profile_now(sheet)
    except DeclinedError:
        reason = _("{name} cannot fight until a GM corrects its sheet.").format(name=monster.name)
        raise DeclinedError(reason, "invalid_sheet") from None
