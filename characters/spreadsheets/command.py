"""What `rpgcombat import` and `rpgcombat export` have in common."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.utils import translation

from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.models import Forum

from .registry import KINDS


class SpreadsheetCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", metavar="KIND", choices=list(KINDS), help=f"one of: {', '.join(KINDS)}")
        parser.add_argument(
            "--language", choices=list(dict(settings.LANGUAGES)), help="by default, the forum's"
        )
        parser.missing_args_message = f"name a KIND, one of: {', '.join(KINDS)}"  # type: ignore[attr-defined]

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        with translation.override(options["language"] or Forum.current().language):
            self.handle_kind(KINDS[options["kind"]], options)

    def handle_kind(self, kind: SpreadsheetKind, options: dict[str, Any]) -> None:
        raise NotImplementedError
