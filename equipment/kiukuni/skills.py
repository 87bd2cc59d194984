"""Skills: the four that the rules name, and those that staff add for weapons, spells and checks."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.rules.kiukuni.profile import BRAWLING, DODGE, OBSERVATION, PARRY

from ..rows import CatalogueRow

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

RULES_SKILLS: "dict[str, StrOrPromise]" = {
    BRAWLING: pgettext_lazy("Kiùkuni skill", "Brawling"),
    DODGE: pgettext_lazy("Kiùkuni skill", "Dodge"),
    PARRY: pgettext_lazy("Kiùkuni skill", "Parry"),
    OBSERVATION: pgettext_lazy("Kiùkuni skill", "Observation"),
}
"""They have rows, for sheets and weapons to point at, but staff can neither rename nor retire them."""


class KiukuniSkill(CatalogueRow):
    class Meta:
        ordering = ["name"]
        verbose_name = pgettext_lazy("catalogue", "skill")
        verbose_name_plural = _("Kiùkuni: skills")

    def __str__(self) -> str:
        return str(RULES_SKILLS.get(self.key, self.name))
