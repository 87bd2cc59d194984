"""Where a rule or an effect is explained, for other pages to link to."""

from django.urls import reverse

from ..registry import CATALOGUES
from ..rulebooks import Rulebook
from ..rulesets import RulesetVersion


def rules_address(system: str, version: RulesetVersion | None = None) -> str:
    """Given a combat's `version`, that page shows its rules for ever. Only its ruleset may take a query."""
    if version:
        return reverse(
            "reference:version_rules", args=[Rulebook(system, version.ruleset).key, version.number]
        )
    return reverse("reference:system_rules", args=[system])


def rule_address(number: str) -> str:
    """Of "P5", "M11", or a common rule such as "C5"."""
    pages = {each.reference.letter: rules_address(key) for key, each in CATALOGUES.items()}
    pages["C"] = reverse("reference:rules")
    return f"{pages[number[0]]}#{number}"


def effect_address(system: str, key: str, version: RulesetVersion | None = None) -> str:
    """Of an effect or a state, by its key. For a system that lists none, its rules."""
    anchor, page = CATALOGUES[system].reference.effect_anchor, rules_address(system, version)
    return f"{page}#{anchor(key)}" if anchor else page
