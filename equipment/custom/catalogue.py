"""What a forum's own rules give to the registry."""

from ..catalogue import Catalogue
from . import reference
from .rows import CustomRow
from .rows_admin import RowAdmin

CATALOGUE = Catalogue(
    reference=reference.REFERENCE, install=lambda: None, admin_pages={CustomRow: RowAdmin}, spreadsheets=()
)
