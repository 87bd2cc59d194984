"""P2: gaining a level, in a sheet's form."""

from django.utils.translation import gettext as _

from rpgcombat.rules.paliers.profile import level_up

from ..forms.sheet import SheetForm
from ..models.character import MAX_GAUGE, MAX_LEVEL
from .models import PaliersSheet


def one_level_later(form: SheetForm) -> dict[str, int]:
    """From the figures as typed; nothing if one of them is wrong."""
    gauges = PaliersSheet.GAUGES
    if any(name in form.errors for name in ("level", *gauges, *gauges.values())):
        return {}
    typed = form.cleaned_data
    figures = {"level": typed["level"] + 1}
    for gauge, maximum in gauges.items():
        figures[gauge], figures[maximum] = level_up(
            typed.get(gauge, 0), typed[maximum], ko=typed.get("hp") == 0
        )
    if figures["level"] > MAX_LEVEL or max(figures.values()) > MAX_GAUGE:
        form.add_error("level", _("The sheet cannot go any higher."))
        return {}
    # A new sheet's empty gauge goes on following its maximum.
    return {name: value for name, value in figures.items() if form.data.get(name)}
