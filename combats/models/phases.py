"""A combat's phases. Like its reserve, they are outside the state, so preparing one makes no step."""

from django.db import models
from django.utils.translation import gettext as _

from characters.models.phases import Phase, PhaseFields

from .combat import Combat
from .seats import Seat

MAX_PHASES = 200


class CombatPhase(PhaseFields):
    """It has begun if its id is in the state's `fired`."""

    combat = models.ForeignKey(Combat, models.CASCADE, related_name="phases")
    # None for a phase of the whole combat.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="phases")
    # The phase that turns its fighter into the monster whose phase this is.
    after = models.ForeignKey("self", models.CASCADE, null=True, related_name="following")
    # The sheet's phase that it was copied from.
    origin = models.ForeignKey(Phase, models.SET_NULL, null=True, related_name="+")
    # That one's fingerprint when it was copied. Empty once the GM has edited the copy.
    copied_as = models.CharField(max_length=16, blank=True)
    calls = models.ManyToManyField(Seat, related_name="called_by")

    class Meta:
        ordering = ["pk"]

    def sheet_use(self) -> str:
        return _("A phase of a combat turns a fighter into it.")
