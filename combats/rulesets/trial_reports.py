"""What the trial shows: each outcome's chance, what to look out for, and a line of the log."""

from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from equipment.custom.mistakes import explained
from rpgcombat.rules.custom import example_runs
from rpgcombat.rules.custom.definitions import Move
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.refusals import Refusal

from ..narration.lines import Line
from ..narration.writing import percent
from ..systems.registry import presenter_for
from . import outcome_odds
from .completions import figure
from .example_checks import narrated
from .forms.moves import tones
from .outcome_odds import OutcomeOdds
from .trials import Trial


@dataclass(frozen=True)
class Bar:
    label: str
    percent: int
    tone: str


@dataclass
class Odds:
    title: str
    is_exact: bool
    bars: list[Bar]
    warnings: list[str]
    notes: list[str]


@dataclass
class Report:
    odds: list[Odds] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    may_be_kept: bool = False


def _labels(move: Move) -> list[str]:
    return [
        one.label or _("outcome {number}").format(number=rank) for rank, one in enumerate(move.outcomes, 1)
    ]


def never_happen(rules: Rules, move: Move, seconds: float = outcome_odds.SECONDS) -> dict[int, str]:
    message = _(
        "“{outcome}” can never happen: no roll is left for it. Check its condition and those above it."
    )
    return {
        index: message.format(outcome=_labels(move)[index])
        for index in sorted(outcome_odds.impossible(rules, move, seconds))
    }


def _odds(rules: Rules, move: Move, found: OutcomeOdds, title: str = "") -> Odds:
    labels, never = _labels(move), never_happen(rules, move)
    bars = [
        Bar(label, percent(found.outcomes[index]) if index in found.outcomes else 0, tone)
        for index, (label, tone) in enumerate(zip(labels, tones(move.outcomes), strict=True))
    ]
    failing = _("A formula can fail here, which would stop the round. {mistake}")
    warnings = [
        *never.values(),
        *(failing.format(mistake=explained(rules.definitions, one)) for one in [*found.failures][:3]),
    ]
    unseen = (
        _("“{outcome}” cannot happen between these two, as they are now.")
        if found.is_exact
        else _("“{outcome}” never came up in the sample.")
    )
    notes = [
        unseen.format(outcome=label)
        for index, label in enumerate(labels)
        if index not in found.outcomes and index not in never and found.outcomes and not found.failures
    ]
    return Odds(title, found.is_exact, bars, warnings, notes)


def _means(trial: Trial, found: OutcomeOdds, blows: int) -> list[str]:
    about = "" if found.means_are_exact else "≈\u00a0"
    notes = []
    for gauge, mean in found.means.items():
        loses, gains = _("{target} loses {amount} on average."), _("{target} gains {amount} on average.")
        amount = f"{about}{figure(abs(mean), 1)}\u00a0{trial.rules.gauges[gauge].label}"
        notes.append((gains if mean > 0 else loses).format(target=trial.aim.target.name, amount=amount))
    notes += [_("That is before any defence.")] * bool(notes and trial.defences)
    notes += [_("That is for one blow, out of {count}.").format(count=blows)] * (blows != 1)
    return notes + [_("The target starts at half health.")] * trial.wounds_the_target


def report(trial: Trial) -> Report:
    found, rules = Report(), trial.rules
    if not (move := trial.move):
        return Report(problems=[_("Add an action, and it can be tried here.")])
    try:
        aim, price = example_runs.paid(trial.aim)
        played = trial.sample
    except ValidationError as error:
        return Report(problems=error.messages[:5])
    except FormulaError as error:
        return Report(problems=[explained(rules.definitions, error.mistake)])
    blow = outcome_odds.of_action(aim)
    found.odds = [_odds(rules, move, blow)]
    found.odds[0].notes[:0] = [
        " ".join(_means(trial, blow, 1 if isinstance(price, Refusal) else price.repeat))
    ]
    if isinstance(price, Refusal):
        reason = presenter_for(SYSTEM.key).refusal_text(price)
        message = _("{actor} could not do this at the start of a fight. {reason}")
        found.odds[0].notes.append(message.format(actor=aim.actor.name, reason=reason))
    shown = [one for one in trial.defences if one.key == aim.use.answer] or trial.defences[:3]
    found.odds += [_odds(rules, one, outcome_odds.of_defence(aim, one), one.label) for one in shown]
    found.lines, found.may_be_kept = narrated(played), not played.failure
    return found
