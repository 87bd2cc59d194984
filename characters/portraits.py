"""Portraits among the uploads, and the lasting addresses that forums show them at."""

import secrets
from pathlib import PurePosixPath

from django import forms
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.pictures import PictureField, storage, stored

from .models.character import PORTRAIT_ID_LENGTH, Character

SIZE = (400, 640)


def path_of(name: str) -> str:
    return f"portraits/{name}.webp"


class PortraitForm(forms.Form):
    picture = PictureField(SIZE, label=_("Picture"))


def stored_picture(name: str) -> bytes | None:
    return stored(path_of(name))


def name_at(url: str) -> str:
    """Of the picture at a `Character.portrait_url`, which may be empty."""
    return PurePosixPath(url).stem


def current_name(name: str) -> str | None:
    """The name of the picture that now stands for this id, or for any of its versions."""
    sheets = Character.objects.filter(portrait__startswith=name[:PORTRAIT_ID_LENGTH])
    return sheets.values_list("portrait", flat=True).first()


def set_portrait(character: Character, picture: bytes | None) -> None:
    """For the services. A new picture keeps the id of the one that it replaces."""
    character.refresh_from_db(fields=["portrait"])
    is_own = character.has_own_portrait  # a shared id stays with the sheets that still show its picture
    former, character.portrait = character.portrait, ""
    if picture:
        lasting = former[:PORTRAIT_ID_LENGTH] if is_own else secrets.token_hex(PORTRAIT_ID_LENGTH // 2)
        character.portrait = lasting + secrets.token_hex(4)
        storage.save(path_of(character.portrait), ContentFile(picture))
    character.save(update_fields=["portrait"])
    if is_own:
        transaction.on_commit(lambda: storage.delete(path_of(former)), robust=True)
