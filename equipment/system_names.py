"""The choices of a sheet's `system` column. A released migration imports them by this path."""

from rpgcombat.community.models import system_labels


def system_choices() -> list[tuple[str, str]]:
    """As a column's `choices`, a function stays out of migrations: a new system needs none."""
    return list(system_labels().items())
