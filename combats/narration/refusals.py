"""The words for the refusals that all systems share. `{number}` is the refusal's figure."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

REFUSALS: dict[str, "StrOrPromise"] = {
    "ended": _("This combat is over: nothing can change any more."),
    "already_open": _("This round is already open."),
    "nobody_stands": _("Nobody is standing: add a fighter first."),
    "question_pending": _("The round is waiting for an answer."),
    "no_question": _("The round is not waiting for an answer."),
    "no_such_choice": _("That answer is not possible."),
    "no_such_fighter": _("That fighter is not in the combat."),
    "too_many_fighters": _("A combat holds at most {number} fighters."),
    "bad_order": _("The order must name each fighter once."),
    "no_change": _("That would change nothing."),
    "out_of_bounds": _("That value is out of bounds."),
    "no_room": _("There is no room for one more action this round."),
    "no_target": _("No possible target."),
    "self_target": _("One cannot attack oneself."),
    "target_down": _("The target is out of the fight."),
    "unknown_action": _("That action does not exist in these rules."),
    "unknown_spell": _("That spell is not on the sheet."),
    "unknown_effect": _("That effect does not exist."),
    "item_not_held": _("There is none left."),
}
