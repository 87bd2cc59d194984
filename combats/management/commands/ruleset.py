import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from equipment.rulesets import Ruleset

from ...rulesets import files, publishing


class Command(BaseCommand):
    help = "Check, import or export a forum's own rules. `check` needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        check = verbs.add_parser("check", help="list a file's mistakes, and its examples that fail")
        check.add_argument("paths", nargs="+", metavar="FILE", type=Path)
        take = verbs.add_parser("import", help="add a ruleset, or replace the draft of the one with its name")
        take.add_argument("path", metavar="FILE", type=Path)
        take.add_argument("--publish", action="store_true", help="publish that draft at once")
        export = verbs.add_parser("export", help="write a ruleset's newest version, with its catalogue")
        export.add_argument("name", metavar="NAME")
        export.add_argument("-o", "--output", metavar="FILE", type=Path, help="by default, it is printed")
        which = export.add_mutually_exclusive_group()
        which.add_argument("--draft", action="store_true", help="the last draft that had no mistake")
        which.add_argument("--number", type=int, help="an earlier version")
        for one in (check, take, export):
            one.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(self, *args: object, verb: str, language: str, **options: Any) -> None:
        with translation.override(language):
            if verb == "check":
                is_done = all([self._check(one) for one in options["paths"]])  # noqa: C419 (each is checked)
            elif verb == "import":
                is_done = self._import(options["path"], publish=options["publish"])
            else:
                is_done = self._export(
                    options["name"], options["output"], options["number"], draft=options["draft"]
                )
        if not is_done:
            sys.exit(1)

    def _complain(self, path: Path, messages: list[str]) -> bool:
        for message in messages:
            self.stderr.write(f"{path}: {message}")
        return not messages

    def _check(self, path: Path) -> bool:
        try:
            faults = files.failed_examples(files.rules_in(_content(path)))
        except ValidationError as error:
            faults = error.messages
        for line in faults or [_("No mistake.")]:
            self.stdout.write(f"{path}: {line}")
        return not faults

    def _import(self, path: Path, *, publish: bool) -> bool:
        try:
            rules = files.rules_in(_content(path))
            call_command("migrate", verbosity=0)
            with transaction.atomic():
                ruleset, is_new = files.take_in(rules, None)
                is_due = publishing.has_changes(ruleset) or not ruleset.is_published
                if is_due and publish:
                    publishing.publish(ruleset, None)
        except ValidationError as error:
            return self._complain(path, error.messages)
        self._complain(path, files.failed_examples(rules))
        if is_new or (is_due and publish):
            message = _("“{name}” is published as version {number}.")
        elif is_due:
            message = _("The file is now the draft of “{name}”. Publish it in the editor, or with --publish.")
        else:
            message = _("The file changes nothing in “{name}”.")
        self.stdout.write(message.format(name=ruleset.name, number=ruleset.version.number))
        return True

    def _export(self, name: str, output: Path | None, number: int | None, *, draft: bool) -> bool:
        call_command("migrate", verbosity=0)
        if not (ruleset := files.named(name)):
            names = ", ".join(Ruleset.objects.values_list("name", flat=True)) or "—"
            raise CommandError(
                _("No ruleset is called “{name}”. This site has: {names}").format(name=name, names=names)
            )
        version = ruleset.version if ruleset.is_published and not draft else None
        if number is not None:
            version = next((one for one in ruleset.versions.all() if one.number == number > 0), None)
            if not version:
                raise CommandError(
                    _("“{name}” has no version {number}.").format(name=ruleset.name, number=number)
                )
        content = files.exported(ruleset, version)
        if output:
            try:
                output.write_bytes(content.encode())
            except OSError as error:
                raise CommandError(f"{output}: {error.strerror}") from None
        elif buffer := getattr(
            self.stdout, "buffer", None
        ):  # TOML is UTF-8, whatever the terminal's encoding
            buffer.write(content.encode())
        else:
            self.stdout.write(content, ending="")
        return True


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(files.READ_AT_MOST)
    except OSError as error:
        raise ValidationError(str(error.strerror)) from None
