import json
import sys
from argparse import ArgumentParser
from itertools import groupby
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import translation
from django.utils.translation import gettext as _

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.events import Joined
from rpgcombat.rules.scenario import ScenarioError

from ...narration.lines import plain
from ...systems.registry import presenter_for


class Command(BaseCommand):
    help = "Play scenario files and narrate each fight. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument(
            "--json", dest="as_json", action="store_true", help="print one line of JSON for each file"
        )
        parser.add_argument("--seed", type=int, help="repeat a run of a file that has no [dice]")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(
        self,
        *args: object,
        files: list[str],
        as_json: bool,
        seed: int | None,
        language: str,
        **options: object,
    ) -> None:
        with translation.override(language):
            played = [self._play(file, seed, as_json=as_json) for file in files]
        if not all(played):
            sys.exit(1)

    def _play(self, file: str, seed: int | None, *, as_json: bool) -> bool:
        try:
            run = scenario_runs.run(scenario_runs.read(Path(file)), seed)
            error = "; ".join(run.misses())
        except ScenarioError as invalid:
            run, error = None, str(invalid)
        if as_json:
            line = {"file": file, **(run.outcome() if run else {}), **({"error": error} if error else {})}
            self.stdout.write(json.dumps(line))
            return not error
        if run:
            self._narrate(file, run)
        if error:
            self.stderr.write(f"{file}: {error}")
        return not error

    def _narrate(self, file: str, run: scenario_runs.Run) -> None:
        presenter, write = presenter_for(run.scenario.system), self.stdout.write
        write(f"# {run.scenario.title or file}")
        events = (event for event in run.events if not isinstance(event, Joined))
        for number, lines in groupby(
            presenter.narrate(events, run.state, 1, gm=True), lambda line: line.round
        ):
            write("\n" + _("Round {round}").format(round=number))
            for line in lines:
                write(f"  {plain(line.sentence)}")
                if line.working:
                    write("      " + " · ".join(map(plain, line.working)))
        write("")
        for fighter in run.state.fighters:
            gauges = presenter.system.gauges(fighter)
            marks = [
                f"{gauge.value}/{gauge.maximum} {presenter.unit(run.state, gauge.key)}" for gauge in gauges
            ]
            marks += [] if fighter.stands else [presenter.fate(run.state, fighter)]
            marks += [chip.text for chip in presenter.chips(run.state, fighter, veiled=False)]
            write(f"{fighter.name} ({fighter.side}) · {', '.join(marks)}")
        write("")
