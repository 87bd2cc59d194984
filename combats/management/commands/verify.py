import sys
from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import translation
from django.utils.translation import gettext as _

from ...records.checking import check
from ...records.reading import UnreadableError, read_finished


class Command(BaseCommand):
    help = "Check every die in the export of a combat that has ended. Needs no database and no network."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="EXPORT.json", type=Path)
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(self, *args: object, file: Path, language: str, **options: object) -> None:
        with translation.override(language):
            faults = self._verify(file)
        for fault in faults:
            # A name in the file must not be able to steer the terminal.
            printable = "".join(one if one.isprintable() or one == "\u00a0" else " " for one in fault)
            self.stderr.write(f"{file}: {printable}")
        if faults:
            sys.exit(1)

    def _verify(self, file: Path) -> list[str]:
        try:
            export = read_finished(file)
        except UnreadableError as error:
            return [str(error)]
        verdict, write = check(export), self.stdout.write
        write(f"{_('The seal:')} {export.seal}")
        write(
            _("Dice: {count}, of which undone: {undone}.").format(count=verdict.count, undone=verdict.undone)
        )
        counts = _("Undos: {undos}. Changes by the GM: {changes}.")
        write(counts.format(undos=export.undos, changes=export.gm_changes))
        write(f"{_('Digest of the dice:')} {verdict.digest}")
        if not verdict.faults:
            write(_("Every die follows from the secret, and the secret matches the seal."))
            write(_("Now compare the seal with the opening post, and the digest with the closing post."))
        return verdict.faults
