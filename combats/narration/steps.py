"""What a stored step is called, where it is offered for undoing or shown as undone."""

from django.utils.translation import gettext as _

from ..models import PLAYED, Step, StepKind


def step_title(step: Step) -> str:
    if step.kind in PLAYED:
        whole = step.kind == StepKind.ROUND
        return (_("round {round}") if whole else _("part of round {round}")).format(round=step.round)
    titles: dict[str, str] = {
        StepKind.OPEN: _("the opening of the round"),
        StepKind.JOIN: _("an arrival"),
        StepKind.REMOVE: _("a removal"),
        StepKind.REFRESH: _("an update from a sheet"),
        StepKind.REORDER: _("a change of order"),
        StepKind.PHASE: _("a phase"),
        StepKind.BALANCE: _("the balancing"),
        StepKind.ROLL: _("a roll of the dice"),
        StepKind.NARRATE: _("a narration"),
    }
    return titles.get(step.kind, _("a decision"))
