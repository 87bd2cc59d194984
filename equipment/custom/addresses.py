"""Where staff fill in a list of a ruleset's catalogue. Each is empty if the newest version lacks the list."""

from django.urls import reverse

from ..rulebooks import Rulebook
from ..rulesets import Ruleset
from .rows import ids_of


def list_url(ruleset: Ruleset, list_id: str) -> str:
    """Its page in the admin. `list_id` is the id of a gear slot, or of an action with entries."""
    if not ids_of(ruleset.version).list_key(list_id):
        return ""
    return f"{reverse('admin:equipment_customrow_changelist')}?list={ruleset.slug}.{list_id}"


def import_url(ruleset: Ruleset, list_id: str) -> str:
    """The page that imports and exports its spreadsheet."""
    key = ids_of(ruleset.version).list_key(list_id)
    return key and reverse(
        "spreadsheets:upload", args=[f"{Rulebook(ruleset.system, ruleset).key}-{list_slug(key)}"]
    )


def list_slug(key: str) -> str:
    """What ends the key of its spreadsheet, which must differ from those of the ruleset's sheets."""
    return f"{key}_list" if key in ("characters", "monsters") else key
