"""Files of any length, for every system: the site's fullest row, over and over under new names."""

from characters.services.samples import sample_sheets
from characters.spreadsheets.kinds import every_kind
from equipment.spreadsheets import csv_files, exporting
from tests import rulesets

SHEETS = ["paliers-characters", "memtis-characters", "kiukuni-characters", "custom-ninjas-characters"]
CATALOGUE = ["paliers-gear", "memtis-spells", "kiukuni-weapons", "custom-ninjas-technique"]


def add_models():
    """A sheet with gear, spells and a bag in each system."""
    for system in ("paliers", "memtis", "kiukuni"):
        sample_sheets(system, None)
    ninjas = rulesets.published()
    technique = ninjas.rows.exclude(name="Katana").first().name
    rulesets.sheet(ninjas, "Aiko", gear={"arme": "Katana"}, spells=[technique])


def model_of(key):
    """The header, and the row to repeat."""
    header, *rows = exporting.table_of(every_kind()[key])
    return header, max(rows, key=lambda row: len(str(row[1:])))


def long_file(model, length, stem="Row", **cells):
    """`cells` replace the model's, by header."""
    header, row = model
    rest = [cells.get(name, cell) for name, cell in zip(header, row, strict=True)][1:]
    return csv_files.write([header, *([f"{stem} {number}", *rest] for number in range(length))]).encode()
