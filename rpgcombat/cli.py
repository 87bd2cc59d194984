"""The `rpgcombat` command: ours and Django's own, with the data folder made ready."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from . import data_folder

WITHOUT_DATA = {
    "play",
    "read",
    "help",
    "--help",
    "-h",
    "version",
    "--version",
    "makemessages",
    "compilemessages",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpgcombat.settings")
    try:
        import_module("rpgcombat.settings")  # or Django would call our commands unknown, and not say why
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if len(sys.argv) > 1 and sys.argv[1] not in WITHOUT_DATA:
        try:
            data_folder.secret_key()
        except OSError as error:
            sys.exit(
                f"Cannot use {data_folder.path()}: {error.strerror}. Set RPGCOMBAT_DATA to another folder."
            )
    try:
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(130)
