"""What a stored step is called, where it is offered for undoing or shown as undone."""

from django.utils.translation import gettext as _

from ..models import Step


def step_title(step: Step) -> str:
    if step.kind in ("round", "play"):
        whole = step.kind == "round"
        return (_("round {round}") if whole else _("part of round {round}")).format(round=step.round)
    titles = {
        "open": _("the opening of the round"),
        "join": _("an arrival"),
        "remove": _("a removal"),
        "refresh": _("an update from a sheet"),
        "reorder": _("a change of order"),
        "roll": _("a roll of the dice"),
        "narrate": _("a narration"),
    }
    return titles.get(step.kind, _("a decision"))
