"""Which rows of the catalogue a sheet has, and which sheets have a row, whatever the system."""

from collections.abc import Iterator

from django.db.models import Model

from equipment.rows import HeldRow
from equipment.rulebooks import Rulebook
from rpgcombat.community.sorting import Folded

from .models.character import Character, Figures
from .models.phases import Phase
from .models.possessions import Possession


def rows_of(sheet: Figures) -> set[HeldRow]:
    """With those that its rows name, such as the state of one of its spells."""
    possessions = list(sheet.belongings())
    rows = {held.item for held in possessions}
    rows.update(row for holder in (sheet, *possessions) for row in _listed_in(holder))
    return rows | {named for row in rows for named in row.rows_named()}


def _listed_in(holder: Model) -> Iterator[HeldRow]:
    for column in holder._meta.many_to_many:
        yield from (row for row in getattr(holder, column.name).all() if isinstance(row, HeldRow))


def holders_of(row: HeldRow) -> list[Character]:
    found: set[int] = set()
    for link in row._meta.related_objects:
        model = link.related_model
        if isinstance(model, type) and issubclass(model, Figures | Possession):
            holders = model._default_manager.filter(**{link.field.name: row})
            found.update(holders.values_list("pk" if issubclass(model, Figures) else "sheet", flat=True))
    return list(Character.objects.filter(pk__in=found).order_by(Folded("name"), "pk"))


def bosses_naming(row: HeldRow, rulebook: Rulebook) -> list[Character]:
    """Those with a phase that puts it on or takes it off. No foreign key says so."""
    phases = Phase.objects.filter(monster__system=rulebook.system, monster__ruleset=rulebook.ruleset)
    naming = (one for one in phases.select_related("monster") if row.key in (*one.put_on, *one.take_off))
    return list(dict.fromkeys(phase.monster for phase in naming))
