"""Which rows of the catalogue a sheet has, and which sheets have a row, whatever the system."""

from collections.abc import Iterator, Sequence

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from equipment.rows import HeldRow
from equipment.rulebooks import Rulebook
from rpgcombat.community.sorting import Folded

from .models.character import Character, Figures
from .models.phases import Phase
from .models.possessions import Possession

_MOST_NAMED = 20


def rows_of(sheet: Figures) -> set[HeldRow]:
    """With those that its rows name, such as the state of one of its spells."""
    possessions = list(sheet.belongings())
    rows = {held.item for held in possessions}
    rows.update(row for holder in (sheet, *possessions) for row in _listed_in(holder))
    return rows | {named for row in rows for named in row.rows_named()}


def _listed_in(holder: Model) -> Iterator[HeldRow]:
    for column in holder._meta.many_to_many:
        yield from (row for row in getattr(holder, column.name).all() if isinstance(row, HeldRow))


def holders_of(row: HeldRow) -> QuerySet[Character]:
    found = Q(pk__in=[])
    for link in row._meta.related_objects:
        model = link.related_model
        if isinstance(model, type) and issubclass(model, Figures | Possession):
            holders = model._default_manager.filter(**{link.field.name: row})
            found |= Q(pk__in=holders.values("pk" if issubclass(model, Figures) else "sheet"))
    return Character.objects.filter(found).order_by(Folded("name"), "pk")


def other_holders(row: HeldRow, sheet: Character) -> list[str]:
    """The names of those that have it too."""
    return list(holders_of(row).exclude(pk=sheet.pk).values_list("name", flat=True))


def first_names(names: Sequence[object]) -> str:
    """For a sentence, which must stay short however many they are."""
    shown, more = ", ".join(map(str, names[:_MOST_NAMED])), len(names) - _MOST_NAMED
    return _("{names}, and {count} more").format(names=shown, count=more) if more > 0 else shown


def bosses_naming(row: HeldRow, rulebook: Rulebook) -> list[Character]:
    """Those with a phase that puts it on or takes it off. No foreign key says so."""
    phases = Phase.objects.filter(monster__system=rulebook.system, monster__ruleset=rulebook.ruleset)
    naming = (one for one in phases.select_related("monster") if row.key in (*one.put_on, *one.take_off))
    return list(dict.fromkeys(phase.monster for phase in naming))
