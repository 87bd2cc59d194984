"""What `rpgcombat import` and `rpgcombat export` have in common."""

from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.models import Forum

from .kinds import KINDS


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


class SpreadsheetCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", metavar="KIND", choices=list(KINDS), help=f"one of: {', '.join(KINDS)}")
        parser.add_argument(
            "--language", choices=list(dict(settings.LANGUAGES)), help="by default, the forum's"
        )
        parser.missing_args_message = f"name a KIND, one of: {', '.join(KINDS)}"  # type: ignore[attr-defined]

    def handle(self, *args: object, **given: object) -> None:
        options = Namespace(**given)
        is_new = not connection.introspection.table_names()
        call_command("migrate", verbosity=0)
        with translation.override(options.language or Forum.current().language):
            if is_new:
                self.stderr.write(_new_site(), self.style.WARNING)
            self.handle_kind(KINDS[options.kind], options)

    def handle_kind(self, kind: SpreadsheetKind, options: Namespace) -> None:
        raise NotImplementedError
