"""Saving a combat as an encounter, and starting another from it. Only its owner reaches an encounter."""

from collections.abc import Sequence
from dataclasses import replace as changed

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from equipment.rulebooks import offered_rulebooks
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import fold
from rpgcombat.rules import codec
from rpgcombat.rules.registry import system_named

from ..access import possible_gms
from ..history import History, before_the_fight
from ..models import MAX_NOTES, Combat, Encounter, EncounterSeat
from ..models.encounters import MAX_TITLE
from ..naming import renamed
from . import deleting, lineups, notes, phase_copies, roster
from .authors import GM
from .lineups import Lineup
from .locked import DeclinedError, out_of_bounds
from .locking import lock_quietly
from .seats import profile_now


def _lock(encounter: Encounter, member: Member) -> Encounter:
    own = Encounter.objects.filter(pk=encounter.pk, owner__in=possible_gms().filter(pk=member.pk))
    if not own.update(name=F("name")):
        raise DeclinedError(_("This encounter has been deleted, or is not one of yours."), "not_allowed")
    return own.get()


def _check_name(encounter: Encounter, name: str) -> None:
    if not 0 < len(name) <= MAX_TITLE:
        raise out_of_bounds()
    if any(fold(one.name) == fold(name) for one in encounter.owner.encounters.all() if one != encounter):
        raise DeclinedError(_("You already have an encounter of that name."), "name_taken")


@transaction.atomic
def save(combat: Combat, author: GM, name: str, over: Encounter | None = None) -> Encounter:
    """As it was before the fight began. A draft has then served, and is deleted."""
    combat = lock_quietly(combat, author)
    encounter = _lock(over, author.member) if over else Encounter(owner=author.member)
    _check_name(encounter, name)
    assert combat.head
    history = History(combat)
    state = history.state(before_the_fight(combat.head))
    lineup = lineups.afresh(history, state, characters=False)
    if not lineup.recruits:
        words = _("There is nothing to save: this fight starts with none of your own fighters.")
        raise DeclinedError(words, "nobody")
    sides = (one.side for one in state.present() if history.seat(one).for_player)
    encounter.name, encounter.party_side = name, next(sides, encounter.party_side)
    _store(encounter, lineup)
    if combat.gm != author.member:  # a co-GM only takes a copy
        return encounter
    if combat.draft:
        deleting.delete(combat, author)
    else:
        _link(combat, encounter)
    return encounter


def _link(combat: Combat, encounter: Encounter) -> Combat:
    combat.encounter, combat.encounter_as_of = encounter, encounter.updated_at
    combat.save(update_fields=["encounter", "encounter_as_of"])
    return combat


def _store(encounter: Encounter, lineup: Lineup) -> None:
    encounter.system, encounter.version = lineup.rulebook.system, lineup.version
    encounter.options, encounter.notes, encounter.format = lineup.options, lineup.notes, codec.FORMAT
    encounter.pacing = {name: value for name, value in lineup.settings.items() if name != "flashback"}
    encounter.updated_at = timezone.now()
    encounter.save()
    encounter.phases.all().delete()
    encounter.seats.all().delete()
    seats = {
        pk: encounter.seats.create(
            character=one.character,
            sheet_name=one.character.name if one.character else "",
            profile=codec.dump(one.profile),
            name=one.name,
            side=one.side,
            visibility=one.visibility,
            hp_percent=one.hp_percent,
        )
        for pk, one in lineup.recruits.items()
    }
    phase_copies.copy(lineup.phases, encounter, seats)


def name_of(seat: EncounterSeat) -> str:
    return renamed(seat.name, seat.sheet_name, seat.character.name) if seat.character else seat.name


def _lineup(encounter: Encounter) -> Lineup:
    kind = system_named(encounter.system).profile_type
    recruits = {
        seat.pk: roster.Recruit(
            name_of(seat),
            seat.side,
            None if seat.character else codec.load(seat.profile, kind),
            seat.character,
            visibility=seat.visibility,
            hp_percent=seat.hp_percent,
        )
        for seat in encounter.seats.select_related("character")
    }
    phases = list(encounter.phases.prefetch_related("calls"))
    return Lineup(
        encounter.rulebook,
        encounter.version,
        encounter.options,
        encounter.pacing,
        encounter.notes,
        recruits,
        phases,
    )


def sheets_of(encounter: Encounter) -> list[Character]:
    """Those of its fighters, and of what they become."""
    seated = (seat.character for seat in encounter.seats.select_related("character"))
    forms = (phase.becomes for phase in encounter.phases.select_related("becomes"))
    return [sheet for sheet in dict.fromkeys((*seated, *forms)) if sheet]


def obstacles(encounter: Encounter) -> list[str]:
    """Why no combat can start from it for now."""
    rulebook = encounter.rulebook
    if encounter.format > codec.FORMAT:
        return [_("This encounter was saved by a newer version of rpgcombat. The site must be updated.")]
    if rulebook.key not in offered_rulebooks(Forum.current()):
        words = _(
            "This forum no longer offers {system}. Staff must offer it again before this can be played."
        )
        return [words.format(system=rulebook.name)]
    found = []
    for sheet in sheets_of(encounter):
        try:
            profile_now(sheet, rulebook.version)
        except DeclinedError as error:
            found.append(str(error))
    return found


def _ready(encounter: Encounter) -> Lineup:
    if found := obstacles(encounter):
        raise DeclinedError(" ".join(found), "cannot_start")
    return _lineup(encounter)


@transaction.atomic
def start(encounter: Encounter, gm: Member, title: str, party: Sequence[Character], side: str) -> Combat:
    """Everyone comes from their sheet as it is now."""
    lineup = _ready(encounter := _lock(encounter, gm))
    if any(one.is_monster or not roster.may_join(one) for one in party):
        raise out_of_bounds()
    characters = {-one.pk: roster.recruit(one, side) for one in party}  # no seat has such an id
    return _link(lineups.start(gm, title, changed(lineup, recruits=characters | lineup.recruits)), encounter)


@transaction.atomic
def open_draft(encounter: Encounter, gm: Member) -> Combat:
    """A combat in which to change it: the one that is already open, if there is one."""
    encounter = _lock(encounter, gm)
    if draft := encounter.combats.filter(draft=True, gm=gm).first():
        return draft
    return _link(lineups.start(gm, encounter.name, _ready(encounter), draft=True), encounter)


@transaction.atomic
def describe(encounter: Encounter, gm: Member, name: str, text: str, seen: str) -> None:
    encounter = _lock(encounter, gm)
    _check_name(encounter, name)
    if len(text) > MAX_NOTES:
        raise out_of_bounds()
    notes.check_unchanged(seen, (encounter.name, encounter.notes), (name, text))
    encounter.name, encounter.notes, encounter.updated_at = name, text, timezone.now()
    encounter.save()


@transaction.atomic
def delete(encounter: Encounter, gm: Member) -> None:
    """The combats that came from it stay."""
    _lock(encounter, gm).delete()
