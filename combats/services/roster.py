"""Who is in the combat: arrivals, the reserve, refreshed sheets and private links."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed

from django.utils.translation import gettext as _
from msgspec.structs import replace

from characters.models import Character
from characters.services.deleting import keep_from_deletion
from rpgcombat.rules import commands
from rpgcombat.rules import state as rules

from ..models import MAX_NAME, MAX_SEAT_NAME, Combat, Profile, Seat, StepKind
from ..naming import name_from_sheet, names_for, side_named
from . import entrants, links, phase_copies
from .authors import GM
from .locked import DeclinedError, LockedCombat, out_of_bounds
from .locking import lock
from .seats import check_room, store
from .seats import profile_now as profile_now

MAX_COPIES = 50
OPEN, VEILED, RESERVE = "open", "veiled", "reserve"


@dataclass(frozen=True)
class Recruit:
    name: str
    side: str
    profile: rules.Profile | None
    """None to take it from `character` on joining, under the combat's own version of the rules."""
    character: Character | None = None
    for_player: bool = False
    count: int = 1
    visibility: str = OPEN
    absence: str = ""
    with_phases: bool = True
    """Whether a monster brings those of its sheet, and puts in reserve all that they call."""
    form: Character | None = None
    """The monster that a phase had turned it into, if `profile` is of that."""
    hp_percent: int = 100


def recruit(character: Character, side: str, *, count: int = 1, visibility: str = OPEN) -> Recruit:
    return Recruit(character.name, side, None, character, not character.is_monster, count, visibility)


def may_join(character: Character) -> bool:
    return character.approved and not character.retired


def rested(one: Recruit, write: LockedCombat) -> Recruit:
    """With full gauges and no effect, whatever its sheet says."""
    profile = _with_profile(write, one).profile
    assert profile
    return changed(one, profile=write.system.restored(profile))


def add(
    combat: Combat, author: GM, recruits: Sequence[Recruit], *, allow_retired: bool = False
) -> list[list[Seat]]:
    """All in one step. Those who go in reserve make none. Returns the seats of each recruit's copies.

    `allow_retired` is for a cast that the GM does not pick: that of a sample, or the monsters of a sequel.
    """
    with lock(combat, author) as write:
        return add_to(write, recruits, allow_retired=allow_retired)


def add_to(
    write: LockedCombat,
    recruits: Sequence[Recruit],
    *,
    allow_retired: bool = False,
    kind: StepKind = StepKind.JOIN,
) -> list[list[Seat]]:
    for one in recruits:
        _check_recruit(write, one)
    _check_sheets(write, recruits, allow_retired=allow_retired)
    check_room(write, sum(one.count for one in recruits))
    reserves = write.history.reserves(write.state)
    arrivals: list[commands.Command] = []
    seats: list[list[Seat]] = []
    for one in [_with_profile(write, one) for one in recruits]:
        seat = _former_seat(write, one, reserves)
        if seat and (fighter := write.history.fighter_in(seat, write.state)):
            arrivals += _return(write, fighter, one)
            seats.append([seat])
            continue
        assert one.profile
        rows = [store(_seat(write, one, seat), one.profile, one.form) for _copy in range(one.count)]
        seats.append([row.seat for row in rows])
        if one.visibility != RESERVE:
            arrivals += _joins(write, rows, arrivals, veiled=one.visibility == VEILED)
    if arrivals:
        write.run(commands.Several(tuple(arrivals)), kind=kind)
    for one, copies in zip(recruits, seats, strict=True):
        for seat in copies if one.with_phases else ():
            if one.character and one.character.is_monster:
                phase_copies.from_sheet(write, seat, one.character)
    return seats


def _check_recruit(write: LockedCombat, one: Recruit) -> None:
    named = 0 < len(one.name) <= MAX_SEAT_NAME and 0 < len(one.side) <= MAX_NAME
    if not named or not 0 < one.count <= MAX_COPIES or one.visibility not in (OPEN, VEILED, RESERVE):
        raise out_of_bounds()
    if not one.profile and not one.character:
        raise out_of_bounds()
    if one.profile and not isinstance(one.profile, write.system.profile_type):
        raise _other_system(one)
    if one.for_player and write.combat.draft:
        words = _("A draft takes no player. Save the encounter, then start a combat from it.")
        raise DeclinedError(words, "draft")


def _with_profile(write: LockedCombat, one: Recruit) -> Recruit:
    profile = one.profile or (one.character and profile_now(one.character, write.combat.version))
    return changed(one, profile=write.system.scaled(profile, one.hp_percent)) if profile else one


def _check_sheets(write: LockedCombat, recruits: Sequence[Recruit], *, allow_retired: bool) -> None:
    """Against the sheets as they are now, not as the recruits were made from them."""
    with_sheets = [(one, one.character.pk) for one in recruits if one.character]
    pks = {pk for _one, pk in with_sheets}
    keep_from_deletion(pks)
    entrants.check_not_at_stake(write.combat, pks)
    sheets = Character.objects.select_related("ruleset").in_bulk(pks)
    seated = set()
    for one, pk in with_sheets:
        if not (sheet := sheets.get(pk)):
            raise DeclinedError(_("That sheet no longer exists."), "gone")
        if sheet.retired and not allow_retired:
            raise _retired(one.name)
        if not sheet.approved:
            unapproved = _("The sheet of {name} has not been approved.").format(name=one.name)
            raise DeclinedError(unapproved, "unapproved")
        if sheet.rulebook != write.combat.rulebook:
            raise _other_system(one)
        if not sheet.is_monster and (one.count > 1 or pk in seated):
            raise _already_seated(one)
        seated.add(pk)


def _retired(name: str) -> DeclinedError:
    return DeclinedError(_("The sheet of {name} has been retired.").format(name=name), "retired")


def _other_system(one: Recruit) -> DeclinedError:
    words = _("The sheet of {name} is for another rule system.")
    return DeclinedError(words.format(name=one.name), "other_system")


def _already_seated(one: Recruit) -> DeclinedError:
    return DeclinedError(_("{name} is already in this combat.").format(name=one.name), "already_seated")


def _former_seat(write: LockedCombat, one: Recruit, reserves: list[Seat]) -> Seat | None:
    """A character has one seat in a combat, and so one link, however often it comes and goes."""
    if not one.character or one.character.is_monster:
        return None
    seat = write.combat.seats.filter(character=one.character).first()
    fighter = write.history.fighter_in(seat, write.state) if seat else None
    if seat in reserves or (fighter and (not fighter.removed or one.visibility == RESERVE)):
        raise _already_seated(one)
    return seat


def _return(write: LockedCombat, fighter: rules.Fighter, one: Recruit) -> list[commands.Command]:
    """With its wounds, but on the side and under the veil now chosen."""
    side, veiled = (
        side_named(one.side, (other.side for other in write.state.fighters)),
        one.visibility == VEILED,
    )
    back: list[commands.Command] = [commands.Return(fighter.id)]
    back += _renaming(write, fighter)
    back += [commands.SetSide(fighter.id, side)] if side != fighter.side else []
    return back + ([commands.SetVeil(fighter.id, veiled)] if veiled != fighter.veiled else [])


def _renaming(write: LockedCombat, fighter: rules.Fighter) -> list[commands.Command]:
    """If its sheet has been renamed."""
    name = name_from_sheet(fighter, write.history.seat(fighter), write.history.sheet(fighter))
    if name == fighter.name:
        return []
    [name] = names_for(name, 1, (one.name for one in write.state.fighters if one is not fighter))
    return [] if name == fighter.name else [commands.Rename(fighter.id, name)]


def _seat(write: LockedCombat, one: Recruit, former: Seat | None) -> Seat:
    seat = former or Seat(
        combat=write.combat,
        character=one.character,
        for_player=one.for_player,
        absence=one.absence,
        hp_percent=one.hp_percent,
    )
    seat.name, seat.side, seat.reserve = one.name, one.side, one.visibility == RESERVE
    seat.save(update_fields=["name", "side", "reserve"] if former else None)  # never a token since replaced
    return seat


def _joins(
    write: LockedCombat,
    rows: list[Profile],
    earlier: Sequence[commands.Command],
    *,
    veiled: bool,
    more: int = 0,
) -> list[commands.Join]:
    """`rows` are copies of one fighter, with `more` still in reserve. They get letters as they enter."""
    there: list[rules.Fighter | commands.Join] = [
        *write.state.fighters,
        *(join for join in earlier if isinstance(join, commands.Join)),
    ]
    seat = rows[0].seat
    side = side_named(seat.side, (one.side for one in there))
    taken = [one.name for one in there] + [name for one in write.state.fighters for name in one.former_names]
    names = names_for(seat.name, len(rows) + more, taken)[: len(rows)]
    profile = write.history.read_profile(rows[0])
    return [commands.Join(name, side, profile, row.pk, veiled) for name, row in zip(names, rows, strict=True)]


def _reserve_seat(write: LockedCombat, seat_id: int) -> Seat:
    for seat in write.history.reserves(write.state):
        if seat.pk == seat_id:
            return seat
    raise DeclinedError(_("That fighter is no longer in reserve."), "not_in_reserve")


def bring_in(combat: Combat, author: GM, seat_id: int) -> None:
    """With its sheet as it is now. The GM's own fighters enter veiled."""
    with lock(combat, author) as write:
        seat = _reserve_seat(write, seat_id)
        if seat.character and seat.for_player and not may_join(seat.character):
            raise _retired(seat.reserve_name)
        if seat.character:
            entrants.check_not_at_stake(write.combat, [seat.character.pk])
        seat.name = seat.reserve_name
        seat.save(update_fields=["name"])
        if seat.character:
            profile = profile_now(seat.character, write.combat.version)
        else:
            profile = write.history.read_profile(seat.profiles.filter(form=None).latest("pk"))
        row = store(seat, write.system.scaled(profile, seat.hp_percent))
        others = (one for one in write.history.reserves(write.state) if one != seat)
        copies = sum((one.reserve_name, one.character_id) == (seat.name, seat.character_id) for one in others)
        write.run(_joins(write, [row], (), veiled=not seat.for_player, more=copies)[0])


def dismiss(combat: Combat, author: GM, seat_id: int) -> None:
    with lock(combat, author) as write:
        phase_copies.dismiss(write, _reserve_seat(write, seat_id))


def refresh(combat: Combat, author: GM, fighter_id: int) -> None:
    with lock(combat, author) as write:
        fighter = write.fighter(fighter_id)
        seat, source = write.history.seat(fighter), write.history.sheet(fighter)
        if not source:
            raise DeclinedError(_("This fighter was made on the spot, and has no sheet."), "no_sheet")
        sheet = write.system.scaled(profile_now(source, write.combat.version), seat.hp_percent)
        renaming = _renaming(write, fighter)
        profile = commands.refreshed(write.system, write.state, fighter_id, sheet)
        command = commands.Refresh
        if seat.for_player and not write.combat.flashback:  # the combat will write to this sheet
            profile = replace(profile, start=replace(profile.start, gauges=sheet.start.gauges))
            command = commands.FollowSheet
        has_new_phases = source.is_monster and phase_copies.follow_sheet(write, seat, source)
        # A monster that joined before there were tactics has none, and need not take the usual ones.
        tactics = fighter.profile.tactics or ("spread" if profile.tactics else "")
        if not renaming and profile == replace(
            fighter.profile, sheet_name=profile.sheet_name, tactics=tactics
        ):
            if has_new_phases:
                return
            raise _nothing_to_refresh(sheet, fighter)
        swap = command(fighter_id, profile, store(seat, profile, write.history.form(fighter)).pk)
        write.run(commands.Several((*renaming, swap)), kind=StepKind.REFRESH)


def _nothing_to_refresh(sheet: rules.Profile, fighter: rules.Fighter) -> DeclinedError:
    now, then = sheet.start, fighter.profile.start
    if now.gauges != then.gauges:
        reason = _("This fighter's gauges do not follow its sheet in this combat. Set them by hand.")
    elif {*now.effects} != {*then.effects}:
        reason = _("Only the sheet's lasting effects differ. In a combat, set effects by hand.")
    else:
        reason = _("Neither the sheet nor its equipment has changed in a way that counts in a combat.")
    return DeclinedError(reason, "no_change")


def replace_link(combat: Combat, author: GM, fighter_id: int) -> None:
    with lock(combat, author, ended=True) as write:
        seat = write.history.seat(write.fighter(fighter_id))
        if sheet := seat.played_sheet:
            links.replace(sheet, author.member)
        else:
            links.renew_seat(seat)
