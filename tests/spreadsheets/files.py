"""Making files, and importing them."""

import io

import openpyxl

from characters.models import Character
from characters.spreadsheets.kinds import KINDS, every_kind
from equipment.spreadsheets import exporting, importing


def kind_named(key):
    return KINDS.get(key) or every_kind()[key]


def attempt(content, kind="paliers-characters", **options):
    content = content.encode() if isinstance(content, str) else content
    return importing.run(kind_named(kind), content, **{"apply": True, **options})


def load(content, kind="paliers-characters", **options):
    report = attempt(content, kind, **options)
    assert [str(error) for error in report.errors] == []
    assert report.applied
    return report


def errors(content, kind="paliers-characters", **options):
    before = exporting.table_of(kind_named(kind))
    report = attempt(content, kind, **options)
    assert not report.applied
    assert exporting.table_of(kind_named(kind)) == before
    return "\n".join(map(str, report.errors))


def sheet(name="Éloïse"):
    return Character.objects.get(name=name).figures


def held(slot, name="Éloïse"):
    pieces = sheet(name).possessions.filter(slot=slot).order_by("item__name")
    return [(one.item.name, one.tier, one.enchantment_id) for one in pieces]


def bag(name="Éloïse"):
    return {one.item.name: one.count for one in sheet(name).possessions.filter(slot="bag")}


def workbook(*rows, edit=None, title="Feuil1"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    if edit:
        edit(book.active)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
