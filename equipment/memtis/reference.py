"""Memtis on the public pages."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from ..kinds import Kind
from ..reference.sections import Entry, Group, Section
from ..reference.starters import is_starter
from ..reference.system import Reference, Table, first_rows
from ..reference.terms import Term
from ..rows import PUBLIC, by_name, signed
from . import starter
from .items import MemtisItem
from .spells import MemtisSpell
from .states import MemtisState

# The sword's 1d6 is the one figure that the original rules give.
_STARTER_ITEMS = {
    key: row
    for key, row in (starter.WEAPONS | starter.ARMOURS | starter.CONSUMABLES).items()
    if key != "epee"
}


def _sections() -> list[Section]:
    items = by_name(_items())
    spells = by_name(MemtisSpell.objects.filter(PUBLIC).select_related("state"))
    moments = dict.fromkeys(spell.heading for spell in sorted(spells, key=lambda spell: spell.defence))
    book = [Group([_spell(spell) for spell in spells if spell.heading == name], name) for name in moments]
    states = [
        Entry(row.name, row.summary, starter=is_starter(row, starter.STATES), description=row.description)
        for row in _states()
    ]

    def of(kind: Kind) -> list[Group]:
        return [Group([_item(item) for item in items if item.kind == kind])]

    return [
        Section("weapons", _("Weapons"), "M7", of(Kind.WEAPON)),
        Section("armours", _("Armours"), "M12", of(Kind.ARMOUR)),
        Section("spells", _("Spells"), "M8", book),
        Section("items", pgettext("shelf", "Items"), "M6", of(Kind.CONSUMABLE)),
        Section("states", pgettext("shelf", "States"), "M4", [Group(states)]),
    ]


def _item(item: MemtisItem) -> Entry:
    marks = [item.family.name] if item.family else []
    return Entry(
        item.name, item.summary, marks, starter=is_starter(item, _STARTER_ITEMS), description=item.description
    )


def _spell(spell: MemtisSpell) -> Entry:
    terms = [_term(spell.state)] if spell.state else []
    return Entry(
        spell.name, spell.summary, [spell.price], terms, is_starter(spell, starter.SPELLS), spell.description
    )


def _figures() -> dict[str, object]:
    armours, note = first_rows(_items().filter(kind=Kind.ARMOUR))
    rows = [[item.name, item.armour] for item in armours]
    return {
        "states": [_term(state) for state in _states()],
        "weapons": _weapons(*first_rows(_items().filter(kind=Kind.WEAPON))),
        "armours": Table("table-armours", _("Armours"), [_("Armour"), _("Damage stopped")], rows, [note]),
    }


def _weapons(weapons: list[MemtisItem], note: str) -> Table:
    columns = [
        _("Weapon"),
        _("Damage"),
        pgettext("column", "Precision"),
        pgettext("column", "Reach"),
        pgettext("column", "Family"),
    ]
    rows = [
        [row.name, row.dice, signed(row.precision) if row.precision else 0, row.reach, row.family or "—"]
        for row in weapons
    ]
    return Table("table-weapons", _("Weapons"), columns, rows, [note])


def _items() -> QuerySet[MemtisItem]:
    return MemtisItem.objects.filter(PUBLIC).select_related("family")


def _states() -> list[MemtisState]:
    return by_name(MemtisState.objects.filter(PUBLIC))


def _anchor(key: str) -> str:
    return f"state-{key}"


def _term(state: MemtisState) -> Term:
    return Term(_anchor(state.key), state.name, state.summary, listed=not state.retired)


REFERENCE = Reference(
    key="memtis",
    letter="M",
    in_short=gettext_lazy("A d100, and actions to share between attack and defence."),
    sections=_sections,
    figures=_figures,
    effect_anchor=_anchor,
)
