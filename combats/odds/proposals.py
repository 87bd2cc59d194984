"""What Balance has found, in words."""

from collections import Counter
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from rpgcombat.rules.balance import PERCENTS, TOLERANCE, Finding, Goal, miss
from rpgcombat.rules.simulation import ROUND_LIMIT, Tally

from ..naming import without_mark
from ..narration.writing import as_percent
from ..opposition import Opposition
from .reports import Share, rounds_within, share_of

LEVELS = {
    90: pgettext_lazy("fight", "Easy"),
    75: pgettext_lazy("fight", "Fair"),
    50: pgettext_lazy("fight", "Hard"),
    25: pgettext_lazy("fight", "Desperate"),
}
"""By the party's chance to win."""
LEVERS = {"hp": gettext_lazy("The monsters' health"), "number": gettext_lazy("Their number")}
LONG_FIGHT = 12
"""In rounds: about three months, at a round a week."""


@dataclass(frozen=True)
class Proposal:
    verdict: str
    chances: list[Share]
    fights: int
    """The fewest that a chance rests on."""
    lengths: list[str]
    """The median for each of `chances`, in words."""
    warning: str
    change: str = ""
    details: list[str] = field(default_factory=list)
    value: int = 0
    is_on_target: bool = True


def proposal(found: Finding, goal: Goal, foes: Opposition) -> Proposal:
    def chance(name: str, tally: Tally) -> Share:
        return share_of(tally, name, tally.wins.get(goal.side, 0))

    verdict, now = _verdict(found, goal), chance(_("As it is now"), found.before)
    if found.value is None or not found.after:
        lengths, warning = [_length(now, found.before)], _warning(found.before, goal, foes)
        return Proposal(verdict, [now], found.before.fights, lengths, warning)
    then = chance(_("With this change"), found.after)
    words = _health if goal.lever == "hp" else _number
    return Proposal(
        verdict,
        [now, then],
        min(found.before.fights, found.after.fights),
        [_length(now, found.before), _length(then, found.after)],
        _warning(found.after, goal, foes),
        *words(found.value, foes),
        found.value,
        abs(miss(found.after, goal)) <= TOLERANCE,
    )


def _length(case: Share, tally: Tally) -> str:
    median = rounds_within(tally, 0.5)
    words = ngettext("{case}: {count} round", "{case}: {count} rounds", median)
    if median >= ROUND_LIMIT:
        words = _("{case}: {count} rounds or more")
    return words.format(case=case.name, count=median)


def _warning(tally: Tally, goal: Goal, foes: Opposition) -> str:
    if rounds_within(tally, 0.5) <= LONG_FIGHT:
        return ""
    if goal.lever == "number":
        advice = _("Monsters with less health that hit harder would shorten it.")
    elif foes.groups:
        advice = _("Try changing the number of monsters instead of their health.")
    else:
        advice = _("Try adding other monsters to the fight, and giving them all less health.")
    return f"{_('That is a long fight: at a round a week, it takes months.')} {advice}"


def _verdict(found: Finding, goal: Goal) -> str:
    if abs(miss(found.after or found.before, goal)) <= TOLERANCE:
        words = (
            _("With this change, the party wins about {target} of the time.")
            if found.after
            else _("This fight is already right: the party wins about {target} of the time.")
        )
    elif found.at_limit and goal.lever == "hp":
        words = _("No health from {least} to {most} of the sheets' reaches the target of {target}.")
    elif goal.lever == "hp":
        words = _("The search found no health that reaches the target of {target}.")
    else:
        words = _("No number of monsters within bounds reaches the target of {target}. Try their health.")
    least, most = as_percent(PERCENTS[0]), as_percent(PERCENTS[-1])
    return words.format(target=as_percent(goal.target), least=least, most=most)


def _health(percent: int, foes: Opposition) -> tuple[str, list[str]]:
    words = _("Give the foes {percent} of the health on their sheets, later forms and reserve included.")
    line, scaled = _("{name}: maximum health {before} → {after}"), foes.history.system.scaled
    cast = [(without_mark(one.name), one.profile) for one in foes.fighting]
    cast += [(one.name, one.profile) for one in foes.later_forms()]
    details = (
        line.format(name=name, before=profile.max_hp, after=scaled(profile, percent).max_hp)
        for name, profile in cast
    )
    return words.format(percent=as_percent(percent)), list(dict.fromkeys(details))


def _number(added: int, foes: Opposition) -> tuple[str, list[str]]:
    counts, details = Counter(one.kind for one in foes.changed_by(added)), []
    for group in foes.groups:
        if count := counts[group[0].kind]:
            line = (
                _("{name}: {before} → {after}")
                if group[0].fighter
                else _("{name}, brought in by a phase: {before} → {after}")
            )
            after = len(group) + (count if added > 0 else -count)
            details.append(line.format(name=without_mark(group[0].name), before=len(group), after=after))
    return _("Add monsters.") if added > 0 else _("Take monsters out."), details
