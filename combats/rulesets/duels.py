"""A thousand duels between the trial's two fighters, played by the simulator's own process."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from fractions import Fraction

from django.utils import translation
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.rules import codec
from rpgcombat.rules.commands import Join
from rpgcombat.rules.custom.state import State
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.fight import Fight
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import FIGHTS, ROUND_LIMIT, Tally
from rpgcombat.rules.state import Plan

from ..narration.writing import as_percent, percent
from ..odds import runs
from ..odds.streams import line
from ..odds.worker import Job
from .completions import figure
from .trials import Trial

SECONDS = 8


def job_for(trial: Trial) -> Job:
    """Raises ValidationError. Each fighter defends as its sheet says, unless the trial names a defence."""
    fight = Fight(State(ruleset=trial.rules), QuickRoller())
    for side, (name, profile) in enumerate(zip(trial.names, trial.profiles, strict=True), 1):
        Join(name, str(side), profile).run(system_named(SYSTEM.key), fight)
    stance = trial.ids.key_of("defences", trial.defence.key)
    stances = {2: stance} if stance else {}
    return Job(SYSTEM.key, codec.dump(fight.state), Plan(stances=stances), [], FIGHTS, SECONDS)


def told(tally: Tally, names: tuple[str, str]) -> list[str]:
    def share(count: int) -> str:
        return as_percent(percent(Fraction(count, tally.fights)))

    rounds = sum(length * count for length, count in tally.lengths.items()) / tally.fights
    wins = _("{actor} wins {share} of the time, and {target} {other}.")
    sentences = [
        wins.format(
            actor=names[0], share=share(tally.wins["1"]), target=names[1], other=share(tally.wins["2"])
        ),
        _("Rounds in a duel, on average: {rounds}.").format(rounds=figure(rounds, 1)),
    ]
    if tally.unfinished:
        message = _("{share} are still undecided after {limit} rounds.")
        sentences.append(message.format(share=share(tally.unfinished), limit=ROUND_LIMIT))
    return sentences


def _unarmed(trial: Trial) -> list[str]:
    """Says who never attacks, if every attack is picked from a list."""
    attacks = [one for one in trial.rules.actions.values() if one.target in ("enemy", "enemies")]
    if not attacks or not all(one.entries for one in attacks):
        return []
    message = _("{name} has no technique or item for “{action}”, and so never attacks.")
    found = [
        message.format(name=name, action=attacks[0].label)
        for name, profile in zip(trial.names, trial.profiles, strict=True)
        if not any(profile.entries(one) for one in attacks)
    ]
    return found and [*found, _("Once this list is published, fill it and give its rows to the sheets.")]


def _line(tally: Tally, names: tuple[str, str], *, done: bool, warnings: Sequence[str] = ()) -> str:
    count = number_format(tally.fights, force_grouping=True)
    title = ngettext("Over {count} duel", "Over {count} duels", tally.fights).format(count=count)
    failed = ngettext(
        "A formula failed {count} time. In a combat, that stops the round.",
        "A formula failed {count} times. In a combat, that stops the round.",
        tally.failures,
    )
    warning = " ".join([*warnings, failed.format(count=tally.failures)] if tally.failures else warnings)
    return line(" ".join(told(tally, names)), done=done, title=title, warning=warning)


def stream(trial: Trial) -> AsyncGenerator[str]:
    """Reads the sheets and the language now, since neither is at hand while the response is sent."""
    job, names, language = job_for(trial), trial.names, translation.get_language()
    warnings = _unarmed(trial)
    busy = line(_("The server is busy with other simulations. Try again in a moment."))

    async def lines() -> AsyncGenerator[str]:
        try:
            async with aclosing(runs.follow(job)) as run:
                async for progress in run:
                    assert progress.tally
                    with translation.override(language):
                        text = _line(progress.tally, names, done=progress.done, warnings=warnings)
                    yield text
        except runs.BusyError:
            yield busy

    return lines()
