"""The differences between two moments of a sheet, in words."""

from collections.abc import Iterable

from django.core.exceptions import FieldDoesNotExist
from django.utils.formats import number_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from equipment.kinds import Kind

from .facts import CHARACTER_COLUMNS, OTHER_LOOT, Difference, Subject, Value
from .models.character import Character
from .models.possessions import BAG
from .own_names import with_own_name
from .system import SheetSystem


def in_words(system: SheetSystem, differences: Iterable[Difference]) -> list[str]:
    return [capfirst(_line(system, difference)) for difference in differences]


def _line(system: SheetSystem, difference: Difference) -> str:
    subject, before, after = difference.subject, difference.before, difference.after
    if subject.kind == "created":
        return _("Sheet created")
    if subject.place == "portrait":
        return _("New portrait") if after else _("Portrait removed")
    column = _column(system, subject.place) if subject.kind != "held" else None
    label = subject.label or system.labels.get(subject.place) or getattr(column, "verbose_name", None)
    label = label or _slot(subject.place)
    if subject.kind == "figure":
        values = (
            system.labels.get(f"{subject.place}:{one}") or _value(column, one) for one in (before, after)
        )
        return labelled(subject.name or label, " → ".join(map(str, values)))
    name = _name(system, subject)
    if subject.kind == "rating" or subject.place in (BAG, OTHER_LOOT) or (before and after):
        return labelled(f"{label} · {name}", f"{before or 0} → {after or 0}")
    return labelled(label, f"{'+' if after else '−'} {name}")


def labelled(label: object, value: object) -> str:
    return _("{label}: {value}").format(label=label, value=value)


def _column(system: SheetSystem, name: str) -> object:
    try:
        return (Character if name in CHARACTER_COLUMNS else system.model)._meta.get_field(name)
    except FieldDoesNotExist:
        return None


def _slot(slot: str) -> str:
    if slot == OTHER_LOOT:
        return _("Other loot")
    return _("Bag") if slot == BAG else str(dict(Kind.choices).get(slot, slot))


def _value(column: object, value: Value) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, float):
        return number_format(value, use_l10n=True)
    if value is None or value == "":
        return "—"
    return str(dict(getattr(column, "choices", None) or ()).get(value, value))


def _name(system: SheetSystem, subject: Subject) -> str:
    name = system.name_of(subject) + (f" +{subject.enchantment}" if subject.enchantment else "")
    name = with_own_name(subject.own_name, name)
    return _("{item} (tier {tier})").format(item=name, tier=subject.tier) if subject.tier else name
