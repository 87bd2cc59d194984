"""Reads an export from a file, or says what is wrong with it."""

import json
from pathlib import Path

import msgspec
from django.utils.translation import gettext as _

from rpgcombat.rules.text_files import decode

from .format import FORMAT, Export

MAX_MEGABYTES = 200


class UnreadableError(Exception):
    """The message is for the user."""


def read_finished(path: Path) -> Export:
    """The export of a combat that has ended, with all that a check needs."""
    content = _json_in(path)
    if not isinstance(content, dict) or not {"format", "seal"} & content.keys():
        raise UnreadableError(_("This is not the export of a combat. Download it from the combat's log."))
    if isinstance(number := content.get("format"), int) and number != FORMAT:
        problem = _("This export is in format {found}, and this version of rpgcombat reads format {known}.")
        raise UnreadableError(problem.format(found=number, known=FORMAT))
    try:
        export = msgspec.convert(content, Export, str_keys=True)
        (export.secret or "").encode()
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UnreadableError(_("This export is damaged: {problem}").format(problem=error)) from None
    if not export.secret:
        raise UnreadableError(_("This export has no secret: download it again once the combat has ended."))
    for die in (die for step in export.steps for die in step.dice if die.sides is None):
        raise UnreadableError(_("The die {address} has no size.").format(address=die.address))
    return export


def _json_in(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise UnreadableError(_("Cannot read this file: {problem}").format(problem=error.strerror)) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise UnreadableError(_("An export is at most {limit} MB.").format(limit=MAX_MEGABYTES))
    try:
        return json.loads(decode(content), object_pairs_hook=_without_twins)
    except json.JSONDecodeError as error:
        problem = _("This is not valid JSON, at line {line}, column {column}. Download the export again.")
        raise UnreadableError(problem.format(line=error.lineno, column=error.colno)) from None
    except (ValueError, RecursionError):  # a number or a nesting past Python's limits
        raise UnreadableError(
            _("This is not the export of a combat. Download it from the combat's log.")
        ) from None


def _without_twins(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a key given twice, a person would read one value and the check the other."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise UnreadableError(
                _("The key {key} is given twice in one object.").format(key=json.dumps(key))
            )
        found[key] = value
    return found
