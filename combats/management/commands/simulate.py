import json
import time
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from tqdm import trange

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.scenario import Scenario, ScenarioError
from rpgcombat.rules.simulation import FIGHTS, Simulation
from rpgcombat.rules.state import Fighter, State

from ...narration.writing import as_percent
from ...odds.reports import Report, report

MOST_FIGHTS = 1_000_000_000
BAR_WIDTH = 30


class Command(BaseCommand):
    help = "Play a scenario's fighters to the end many times, and say who wins. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="SCENARIO.toml")
        parser.add_argument("--fights", type=fight_count, default=FIGHTS, help=f"{FIGHTS} by default")
        parser.add_argument("--seed", type=int, help="repeat a run")
        parser.add_argument("--json", dest="as_json", action="store_true", help="print one line of JSON")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(
        self,
        *args: object,
        file: str,
        fights: int,
        seed: int | None,
        as_json: bool,
        language: str,
        **options: object,
    ) -> None:
        scenario, state = read(file)
        simulation = Simulation(system_named(scenario.system), state, QuickRoller(seed))
        began = time.perf_counter()
        for _fight in trange(fights, unit="", leave=False, disable=None):  # shown only in a terminal
            simulation.play()
        tally, seconds = simulation.tally, round(time.perf_counter() - began, 4)
        if as_json:
            line = {"fights": tally.fights, "wins": tally.wins, "draws": tally.draws, "seconds": seconds}
            self.stdout.write(json.dumps(line))
            return
        with translation.override(language):
            self.stdout.write("\n".join([f"# {scenario.title or file}", *in_words(report(tally, state))]))


def fight_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_FIGHTS:
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to {MOST_FIGHTS:,}")
    return int(text)


def read(file: str) -> tuple[Scenario, State[Fighter]]:
    try:
        scenario = scenario_runs.read(Path(file))
        state = scenario_runs.starting_state(scenario)
    except ScenarioError as error:
        raise CommandError(f"{file}: {error}") from None
    if len({fighter.side for fighter in state.fighters}) < 2:
        raise CommandError(f"{file}: a simulation needs fighters on at least two sides")
    return scenario, state


def in_words(found: Report) -> list[str]:
    heading = ngettext(
        "Chances of winning, over {count} fight", "Chances of winning, over {count} fights", found.fights
    )
    shares = [*found.sides, *([found.draws] if found.draws else [])]
    bars = [(bar.rounds, bar.percent, "#" * (bar.height * BAR_WIDTH // 100)) for bar in found.bars]
    risks = [
        (
            risk.name,
            risk.falls,
            _("(death: {share})").format(share=as_percent(risk.dies)) if risk.dies else "",
        )
        for risk in found.risks
    ]
    return [
        *found.verdict,
        *table(
            heading.format(count=found.fights), [(one.name, one.percent, f"± {one.margin}") for one in shares]
        ),
        *table(found.length, bars),
        *table(_("Risk of falling"), risks),
    ]


def table(heading: str, rows: list[tuple[str, int, str]]) -> list[str]:
    width = max((len(name) for name, *_rest in rows), default=0)
    return [
        "",
        heading,
        *(f"  {name:{width}}  {as_percent(share):>5}  {note}".rstrip() for name, share, note in rows),
    ]
