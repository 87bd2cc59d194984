"""Where a rule or an effect is explained, for other pages to link to. No query is made."""

from django.urls import reverse

from ..registry import CATALOGUES


def rules_address(system: str) -> str:
    return reverse("reference:system_rules", args=[system])


def rule_address(number: str) -> str:
    """Of "P5", "M11", or a common rule such as "C5"."""
    pages = {each.reference.letter: rules_address(key) for key, each in CATALOGUES.items()}
    pages["C"] = reverse("reference:rules")
    return f"{pages[number[0]]}#{number}"


def effect_address(system: str, key: str) -> str:
    """Of an effect or a state, by its key. For a system that lists none, its rules."""
    anchor = CATALOGUES[system].reference.effect_anchor
    return f"{rules_address(system)}#{anchor(key)}" if anchor else rules_address(system)
