"""What the roster and the phases both need to seat a fighter."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from equipment.rulesets import RulesetVersion
from rpgcombat.rules import codec
from rpgcombat.rules import state as rules
from rpgcombat.rules.refusals import RefusedError

from ..models import Profile, Seat
from ..scripts import joining_profile
from .locked import DeclinedError, LockedCombat


def profile_now(character: Character, version: RulesetVersion | None = None) -> rules.Profile:
    try:
        return joining_profile(character, version)
    except ValidationError as error:
        problem = _("The sheet of {name} needs correcting first: {problem}")
        raise DeclinedError(
            problem.format(name=character.name, problem=" ".join(error.messages)), "invalid_sheet"
        ) from None


def store(seat: Seat, profile: rules.Profile, form: Character | None = None) -> Profile:
    return Profile.objects.create(seat=seat, form=form, content=codec.dump(profile))


def check_room(write: LockedCombat, newcomers: int) -> None:
    """The reserve counts."""
    if len(write.state.fighters) + len(write.history.reserves(write.state)) + newcomers > rules.MAX_FIGHTERS:
        raise RefusedError("too_many_fighters", rules.MAX_FIGHTERS)
