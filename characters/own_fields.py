"""What a sheet may hold in the forum's own fields and as other loot, from a form, a file or a combat."""

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext as _

from rpgcombat.community.names import tidy

from .models.character import Character
from .models.own_fields import MAX_NUMBER, MAX_TEXT, OwnField
from .refusals import Refusal, SheetRefusedError

MAX_LOOT_LINES = 100

Typed = int | str | None


def as_stored(field: OwnField, typed: Typed) -> str:
    """Nothing for an empty field. Raises ValidationError."""
    text = "" if typed is None else tidy(str(typed))
    if len(text) > MAX_TEXT:
        raise ValidationError(_("Write at most {limit} characters.").format(limit=MAX_TEXT))
    if text and field.kind == OwnField.Kind.LINK:
        message = _("Write a whole address, starting with https:// or http://.")
        URLValidator(["http", "https"], message=message)(text)
    if text and field.kind == OwnField.Kind.NUMBER and abs(int(text)) > MAX_NUMBER:
        raise ValidationError(_("“{name}” takes at most nine digits.").format(name=field.name))
    return text


def set_value(character: Character, field: OwnField, typed: Typed) -> None:
    """For the services, which hold the sheet's lock."""
    current = OwnField.in_use().filter(pk=field.pk, kind=field.kind)
    if not field.values.exists():  # staff may still delete it, or change its kind
        current = current.select_for_update(no_key=True)
    if not current.first():
        message = _("The field “{name}” was changed a moment ago. Try again.")
        raise SheetRefusedError(Refusal.STALE, message.format(name=field.name))
    if text := as_stored(field, typed):
        character.own_values.update_or_create(field=field, defaults={"text": text})
    else:
        character.own_values.filter(field=field).delete()


def as_loot_lines(text: str) -> str:
    """One thing a line, with no empty one. Raises ValidationError."""
    lines = list(filter(None, map(tidy, text.splitlines())))
    if len(lines) > MAX_LOOT_LINES:
        raise ValidationError(_("Other loot takes at most {limit} lines.").format(limit=MAX_LOOT_LINES))
    if any(len(line) > MAX_TEXT for line in lines):
        raise ValidationError(_("Write at most {limit} characters on each line.").format(limit=MAX_TEXT))
    return "\n".join(lines)
