"""A monster's turns, tactics and phases."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import QueryDict
from django.utils.translation import gettext as _

from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import Member

from ..forms.phases import SUMMONS_ROWS, SheetPhaseForm
from ..forms.tactics import TacticsForm
from ..history import recording
from ..models import Character, Phase
from ..models.change import Cause
from ..models.phases import MAX_PHASES
from ..refusals import Refusal, SheetRefusedError
from .permissions import check_gm, check_may_edit


@contextmanager
def _writing(monster: Character, author: Member) -> Iterator[None]:
    with recording(monster, author, Cause.EDIT):
        check_gm(author)
        monster.refresh_from_db()
        check_may_edit(author, monster)
        if not monster.is_monster:
            raise SheetRefusedError(Refusal.NOT_A_MONSTER, _("Only a monster has tactics and phases."))
        yield


def set_tactics(monster: Character, author: Member, choices: QueryDict) -> TacticsForm:
    """Returns the form, which has errors if nothing was saved."""
    with _writing(monster, author):
        form = TacticsForm(choices, monster)
        if form.is_valid():
            Character.objects.filter(pk=monster.pk).update(**form.cleaned_data)
    return form


def phase_form(choices: QueryDict | None, monster: Character, phase: Phase | None) -> SheetPhaseForm:
    form = SheetPhaseForm(choices, monster, phase)
    rows = [(f"calls_{row}", f"count_{row}") for row in range(SUMMONS_ROWS)]
    return keep_newer_work(form, [("when", "percent", "round"), *rows]) if phase else form


def save_phase(
    monster: Character, author: Member, phase_id: int | None, choices: QueryDict
) -> SheetPhaseForm:
    """Returns the form, which has errors if nothing was saved. A phase deleted meanwhile is added again."""
    with _writing(monster, author):
        phase = monster.phases.filter(pk=phase_id).first() if phase_id else None
        form = phase_form(choices, monster, phase)
        if not phase and monster.phases.count() >= MAX_PHASES:
            form.add_error(None, _("A monster has at most {number} phases.").format(number=MAX_PHASES))
        if form.is_valid():
            saved = Phase(pk=phase.pk if phase else None, monster=monster, **form.common_fields())
            saved.save()
            saved.summons.all().delete()
            for called, count in form.summons():
                saved.summons.create(monster=called, count=count)
    return form


def delete_phase(monster: Character, author: Member, phase_id: int) -> None:
    with _writing(monster, author):
        monster.phases.filter(pk=phase_id).delete()


def copy_to(twin: Character, monster: Character) -> None:
    """For a duplicate, whose lock the caller holds."""
    twin.turns, twin.tactics, twin.favours = monster.turns, monster.tactics, monster.favours
    twin.save(update_fields=["turns", "tactics", "favours"])
    for phase in monster.phases.all():
        copied = twin.phases.create(**phase.common_fields())
        for summons in phase.summons.all():
            copied.summons.create(monster=summons.monster, count=summons.count)
