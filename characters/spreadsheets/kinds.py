"""Every kind of spreadsheet, by key."""

from equipment.kiukuni import spreadsheets as kiukuni
from equipment.memtis import spreadsheets as memtis
from equipment.paliers import spreadsheets as paliers
from equipment.spreadsheets.kind import SpreadsheetKind

from ..kiukuni.spreadsheets import KiukuniSheets
from ..memtis.spreadsheets import MemtisSheets
from ..paliers.spreadsheets import PaliersSheets

KINDS: dict[str, SpreadsheetKind] = {
    kind.key: kind
    for sheets, catalogue in (
        (PaliersSheets, paliers.KINDS),
        (MemtisSheets, memtis.KINDS),
        (KiukuniSheets, kiukuni.KINDS),
    )
    for kind in (sheets(monsters=False), sheets(monsters=True), *catalogue)
}
