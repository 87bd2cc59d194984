"""Every kind of spreadsheet, by key."""

from equipment.spreadsheets import kiukuni, memtis, paliers
from equipment.spreadsheets.kind import SpreadsheetKind

from .kiukuni import KiukuniSheets
from .memtis import MemtisSheets
from .paliers import PaliersSheets

KINDS: dict[str, SpreadsheetKind] = {
    kind.key: kind
    for sheets, catalogue in (
        (PaliersSheets, paliers.KINDS),
        (MemtisSheets, memtis.KINDS),
        (KiukuniSheets, kiukuni.KINDS),
    )
    for kind in (sheets(monsters=False), sheets(monsters=True), *catalogue)
}
