"""What was agreed for a duel or a training, and where its GM and its stakes stand. All of it is public."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..models import Absence, Combat, Kind, Pace
from ..models.challenges import Challenge, StakesDecision
from ..narration.writing import as_percent
from .scene import Scene


@dataclass(frozen=True)
class ShownTerms:
    rows: list[tuple[str, str]]
    """Each is a label and its value. A training has none."""
    gm: str
    stakes: str


def end_in_words(ends_at: int) -> str:
    if not ends_at:
        return _("When a side is knocked out")
    return _("When a side is down to {share} of its health").format(share=as_percent(ends_at))


def stakes_in_words(*, real: bool) -> str:
    if real:
        return _("Real: wounds, even fatal ones, and used items go to the sheets, if a GM approves")
    return _("Friendly: everyone starts whole, and no sheet changes")


def in_words(agreed: Challenge | Combat, ends_at: int, *, real_stakes: bool) -> list[tuple[str, str]]:
    days = ngettext("{count} day", "{count} days", agreed.days_a_round).format(count=agreed.days_a_round)
    return [
        (_("Stakes"), stakes_in_words(real=real_stakes)),
        (_("The duel ends"), end_in_words(ends_at)),
        (_("Time to play"), days),
    ]


def pace_in_words(agreed: Challenge | Combat) -> list[tuple[str, str]]:
    return [
        (_("Pace"), str(Pace(agreed.pace).label)),
        (_("If a player is absent"), str(Absence(agreed.absence).label)),
    ]


def terms(scene: Scene) -> ShownTerms | None:
    combat = scene.combat
    if combat.kind == Kind.RUN:
        return None
    ends_at = scene.state.terms.ends_at if scene.state.terms else 0
    rows = in_words(combat, ends_at, real_stakes=combat.has_real_stakes) if combat.kind == Kind.DUEL else []
    if rows and scene.state.ended:  # until then, the agenda gives them
        rows += pace_in_words(combat)
    return ShownTerms(rows, _gm(combat), _stakes(combat))


def _gm(combat: Combat) -> str:
    if combat.gm_called_at and combat.gm:
        overdue = _("{name} is the GM of this fight. After a long wait, its players have called another.")
        return overdue.format(name=combat.gm)
    if combat.gm_called_at:
        return _("A GM has been called, and none has answered yet.")
    return _("{name} is the GM of this fight.").format(name=combat.gm) if combat.gm else ""


def _stakes(combat: Combat) -> str:
    """Nothing for a friendly, or before the end."""
    if combat.awaits_approval:
        return _("The stakes wait for a GM's approval. No sheet has changed yet.")
    decisions = StakesDecision.objects.filter(combat=combat).select_related("gm")
    if not (combat.has_real_stakes and combat.ended_at and (decision := decisions.first())):
        return ""
    if decision.approved:
        return _("{name} approved the stakes: they have gone to the sheets.").format(name=decision.gm)
    return _("{name} refused the stakes: no sheet changed.").format(name=decision.gm)
