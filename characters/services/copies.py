"""Copies of rows, and of a whole monster."""

from copy import copy
from itertools import count

from django.db import models
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from ..history import recording
from ..models.change import Cause
from ..models.character import NAME_LENGTH, Character
from ..portraits import set_portrait, stored_picture
from ..refusals import Refusal, SheetRefusedError
from . import bosses
from .permissions import check_gm, check_system_offered


def duplicate(monster: Character, author: Member) -> Character:
    check_gm(author)
    if not monster.is_monster:
        raise SheetRefusedError(Refusal.NOT_A_MONSTER, _("Only a monster can be duplicated."))
    check_system_offered(monster.rulebook, author)
    twin = Character(
        name=_free_name(monster), system=monster.system, ruleset=monster.ruleset, is_monster=True
    )
    with recording(twin, author, Cause.COPY, monster.name):
        twin.save()
        if monster.portrait:
            set_portrait(twin, stored_picture(monster.portrait))
        for value in monster.own_values.all():
            _copy_of(value, character=twin)
        bosses.copy_to(twin, monster)
        sheet = monster.figures
        figures = _copy_of(sheet, character=twin)
        for relation in sheet._meta.related_objects:
            for row in getattr(sheet, str(relation.get_accessor_name())).all():
                _copy_of(row, **{relation.field.name: figures})
    return twin


def _copy_of(row: models.Model, **changes: models.Model) -> models.Model:
    twin = copy(row)
    twin.pk, twin._state.adding = None, True
    for name, value in changes.items():
        setattr(twin, name, value)
    twin.save()
    for column in row._meta.many_to_many:
        getattr(twin, column.name).set(getattr(row, column.name).all())
    return twin


def _free_name(monster: Character) -> str:
    peers = Character.objects.filter(system=monster.system, ruleset=monster.ruleset, is_monster=True)
    taken = {fold(name) for name in peers.values_list("name", flat=True)}
    marks = (f" ({number})" for number in count(2))
    names = (monster.name[: NAME_LENGTH - len(mark)].rstrip() + mark for mark in marks)
    return next(name for name in names if fold(name) not in taken)
