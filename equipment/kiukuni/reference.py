"""Kiùkuni on the public pages."""

from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from ..kinds import Kind
from ..reference.sections import Entry, Group, Section
from ..reference.starters import is_starter
from ..reference.system import Reference, Table, first_rows
from ..rows import PUBLIC, by_name
from . import starter
from .items import KiukuniItem
from .labels import DAMAGE_TYPES
from .spells import KiukuniSpell
from .summaries import energy, kilograms

_STARTER_SPELLS = {key: {**row, "skill": "magie"} for key, row in starter.SPELLS.items()}
_STARTER_ITEMS = starter.CONSUMABLES | {
    key: dict(zip(columns, row, strict=True))
    for columns, rows in (
        (("name", "skill", "weight", "pierce"), starter.WEAPONS),
        (starter.ARMOUR_COLUMNS, starter.ARMOURS),
        (("name", "weight"), starter.SHIELDS | starter.EXTRAS),
    )
    for key, row in rows.items()
}


def _items() -> QuerySet[KiukuniItem]:
    """A weightless armour is a monster's hide: its values are the GM's secret."""
    rows = KiukuniItem.objects.filter(PUBLIC).exclude(kind=Kind.ARMOUR, weight=0)
    return rows.select_related("skill").prefetch_related("strikes")


def _sections() -> list[Section]:
    items = by_name(_items())
    spells = [
        Entry(
            row.name,
            row.summary,
            [row.price, row.heading],
            starter=is_starter(row, _STARTER_SPELLS),
            description=row.description,
        )
        for row in by_name(KiukuniSpell.objects.filter(PUBLIC).select_related("skill"))
    ]
    hides = _("An armour that weighs nothing is a monster's hide, and is not listed.")

    def of(kind: Kind) -> list[Group]:
        return [Group([_item(item) for item in items if item.kind == kind])]

    return [
        Section("weapons", _("Weapons"), "K8", of(Kind.WEAPON)),
        Section("armours", _("Armours"), "K12", of(Kind.ARMOUR), hides),
        Section("shields", _("Shields"), "K11", of(Kind.SHIELD), _("Its bearer parries instead of dodging.")),
        Section("extras", _("Worn extras"), "K1", of(Kind.EXTRA), _("Their weight lowers action potential.")),
        Section("spells", _("Spells"), "K8", [Group(spells)]),
        Section("items", pgettext("shelf", "Items"), "K16", of(Kind.CONSUMABLE)),
    ]


def _item(item: KiukuniItem) -> Entry:
    strikes = [(strike.type, strike.dice) for strike in item.strikes.all()]
    shipped = [(damage_type, dice) for _name, damage_type, dice in starter.STRIKES.get(item.key, [])]
    untouched = strikes == shipped and is_starter(item, _STARTER_ITEMS)
    return Entry(
        item.name, item.summary, [str(item.skill or "")], starter=untouched, description=item.description
    )


def _figures() -> dict[str, object]:
    return {
        "weapons": _weapons(*first_rows(_items().filter(kind=Kind.WEAPON))),
        "armours": _armours(*first_rows(_items().filter(kind=Kind.ARMOUR).prefetch_related(None))),
    }


def _weapons(weapons: list[KiukuniItem], note: str) -> Table:
    columns = [
        _("Weapon"),
        pgettext("column", "Ways to strike"),
        pgettext("column", "Weight"),
        pgettext("column", "Cost"),
        _("Armour piercing"),
    ]
    rows = [
        [row.name, _strikes(row), kilograms(row.weight), energy(row.as_weapon().cost), row.pierce]
        for row in weapons
    ]
    return Table("table-weapons", _("Weapons"), columns, rows, [note])


def _strikes(weapon: KiukuniItem) -> str:
    return "\n".join(f"{way.name} ({way.dice} {DAMAGE_TYPES[way.type]})" for way in weapon.strikes.all())


def _armours(armours: list[KiukuniItem], note: str) -> Table:
    columns = [
        _("Armour"),
        *(capfirst(name) for name in DAMAGE_TYPES.values()),
        capfirst(_("lowers armour piercing by")),
        pgettext("column", "Weight"),
    ]
    rows = [
        [row.name, *(getattr(row, key) for key in DAMAGE_TYPES), row.pierce_guard, kilograms(row.weight)]
        for row in armours
    ]
    return Table("table-armours", _("Armours"), columns, rows, [note])


REFERENCE = Reference(
    key="kiukuni",
    letter="K",
    in_short=gettext_lazy("Weight and energy count, armour depends on the blow, and criticals are fearsome."),
    sections=_sections,
    figures=_figures,
)
