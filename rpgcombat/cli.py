"""The `rpgcombat` command: ours and Django's own, with the data folder made ready."""

import gc
import io
import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from . import data_folder

WITHOUT_DATA = {"play", "read", "simulate", "verify", "help", "--help", "-h", "version", "--version"}


def main() -> None:
    gc.set_threshold(20_000)  # by default, Python spends a tenth of the start-up looking for cycles
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpgcombat.settings")
    try:
        import_module("rpgcombat.settings")  # or Django would call our commands unknown, and not say why
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if len(sys.argv) > 1 and sys.argv[1] not in WITHOUT_DATA and sys.argv[1:3] != ["ruleset", "check"]:
        try:
            data_folder.secret_key()
        except OSError as error:
            sys.exit(
                f"Cannot use {data_folder.path()}: {error.strerror}. Set RPGCOMBAT_DATA to another folder."
            )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # its encoding may lack a name's letters
    try:
        execute_from_command_line()
    except BrokenPipeError:  # `| head` has had enough, and Python's last flush must not complain either
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
