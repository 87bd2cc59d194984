from django.utils.translation import gettext_lazy as _

from ..system import Reference
from . import catalogue, effects, figures

REFERENCE = Reference(
    key="paliers",
    letter="P",
    in_short=_("Two six-sided dice, equipment in ten tiers, enchantments and 25 effects."),
    shelves=catalogue.shelves,
    figures=figures.figures,
    terms=effects.every_term,
    effect_anchor=effects.anchor,
)
