from django.utils.translation import gettext_lazy as _

from ..reference.system import Reference
from . import reference_catalogue as catalogue
from . import reference_effects as effects
from . import reference_figures as figures

REFERENCE = Reference(
    key="paliers",
    letter="P",
    in_short=_("Two six-sided dice, equipment in ten tiers, enchantments and 25 effects."),
    shelves=catalogue.shelves,
    figures=figures.figures,
    terms=effects.every_term,
    effect_anchor=effects.anchor,
)
