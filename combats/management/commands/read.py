import json
from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import translation
from django.utils.translation import gettext as _

from rpgcombat.rules import codec, scenario_runs
from rpgcombat.rules.scenario import ScenarioError
from rpgcombat.rules.text_files import decode

from ...forum.reading import reader
from ...forum.reading.results import Answer, Finding
from ...forum.reading.roster import Roster


class Command(BaseCommand):
    help = "Print, as JSON, the actions of a scenario's fighters found in forum posts. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("scenario", metavar="SCENARIO.toml", type=Path)
        parser.add_argument("file", metavar="FILE", type=Path, help="text, or HTML if it ends in .html")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(self, *args: object, scenario: Path, file: Path, language: str, **options: object) -> None:
        with translation.override(language):
            paste, roster = _paste_in(file), _roster_of(scenario)
            reading = reader.read(paste, roster, is_html=file.suffix.lower() in (".html", ".htm"))
            questions = [_question(roster, finding) for finding in reading.findings if finding.doubt]
        proposals = [finding.answers[0] for finding in reading.findings if not finding.doubt]
        printed = {
            "actions": [keys for proposal in proposals for keys in _actions(roster, proposal)],
            "questions": [*({"question": text, "answers": []} for text in reading.warnings), *questions],
        }
        defences = [
            {"by": roster.state.fighter(one.fighter).name, "defence": one.stance}
            for one in proposals
            if one.stance
        ]
        self.stdout.write(json.dumps(printed | ({"defences": defences} if defences else {})))


def _roster_of(path: Path) -> Roster:
    try:
        scenario = scenario_runs.read(path)
        return Roster(scenario.system, scenario_runs.starting_state(scenario))
    except ScenarioError as error:
        raise CommandError(f"{path}: {error}") from None


def _paste_in(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(reader.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from None
    if len(content) > reader.MAX_BYTES:
        raise CommandError(f"{path}: {reader.too_large()}")
    text = decode(content)
    if "\0" in text.strip("\0"):
        raise CommandError(f"{path}: " + _("This is not text. Save the posts as a text or HTML file."))
    return text


def _actions(roster: Roster, answer: Answer) -> list[dict[str, object]]:
    fighter, actions = roster.state.fighter(answer.fighter), []
    for action in roster.phrasebook.for_scenario(roster.state, fighter, answer.actions):
        keys = {"by": fighter.name, **codec.dump(action)}
        if keys.pop("target", 0) not in (0, answer.fighter):
            keys["target"] = roster.state.fighter(action.target).name
        actions.append(keys)
    return actions


def _question(roster: Roster, finding: Finding) -> dict[str, object]:
    return {
        **({"by": roster.state.fighter(finding.fighter).name} if finding.fighter else {}),
        "line": finding.line,
        "question": finding.question(roster.system),
        "answers": [_actions(roster, answer) for answer in finding.answers if answer.actions],
    }
