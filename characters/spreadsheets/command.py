"""What `rpgcombat import` and `rpgcombat export` have in common."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.models import Forum
from rpgcombat.rules.registry import SYSTEMS

from .kinds import KINDS, every_kind


def _new_site() -> str:
    if connection.vendor == "sqlite":
        place, setting = settings.DATA_DIR, "RPGCOMBAT_DATA"
    else:
        place, setting = connection.settings_dict["NAME"], "DATABASE_URL"
    message = _(
        "There was no site in {place}, so a new one was just created there. "
        "If yours is elsewhere, set {setting}."
    )
    return message.format(place=place, setting=setting)


def _unknown(key: str, kinds: Iterable[str]) -> str:
    return f"invalid choice: {key!r} (choose from {', '.join(kinds)})"


def _possible_kind(key: str) -> str:
    """A typing mistake is refused before any site is created. Only the database knows a ruleset's kinds."""
    system = SYSTEMS.get(key.partition("-")[0])
    if key not in KINDS and not (system and system.plays_rulesets):
        raise ArgumentTypeError(_unknown(key, KINDS))
    return key


class SpreadsheetCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        kinds = f"one of: {', '.join(KINDS)}; or, for a ruleset, custom-NAME-characters and the like"
        parser.add_argument("kind", metavar="KIND", type=_possible_kind, help=kinds)
        parser.add_argument(
            "--language", choices=list(dict(settings.LANGUAGES)), help="by default, the forum's"
        )
        parser.missing_args_message = f"name a KIND, {kinds}"  # type: ignore[attr-defined]

    def handle(self, *args: object, **given: object) -> None:
        options = Namespace(**given)
        is_new = not connection.introspection.table_names()
        call_command("migrate", verbosity=0)
        with translation.override(options.language or Forum.current().language):
            if is_new:
                self.stderr.write(_new_site(), self.style.WARNING)
            if options.kind not in (kinds := every_kind()):
                raise CommandError(_unknown(options.kind, kinds))
            self.handle_kind(kinds[options.kind], options)

    def handle_kind(self, kind: SpreadsheetKind, options: Namespace) -> None:
        raise NotImplementedError
