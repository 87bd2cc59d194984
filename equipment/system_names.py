"""The rule systems that have a catalogue and sheets."""

SYSTEM_NAMES: dict[str, str] = {"paliers": "Paliers", "memtis": "Memtis", "kiukuni": "Kiùkuni"}


def system_choices() -> list[tuple[str, str]]:
    """As a column's `choices`, a function stays out of migrations: a new system needs none."""
    return list(SYSTEM_NAMES.items())
