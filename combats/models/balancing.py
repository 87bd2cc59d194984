"""What Balance has changed in a combat."""

from django.db import models

from rpgcombat.columns import JSONText

from .combat import Combat, Step


class Balancing(models.Model):
    """Seats are outside the state, so an undo alone would not bring them back."""

    combat = models.ForeignKey(Combat, models.CASCADE, related_name="balancings")
    # None if it changed only the reserve.
    step = models.ForeignKey(Step, models.CASCADE, null=True, related_name="+")
    # By seat, what it had: its `hp_percent`, or else whether it was in the combat at all.
    percents = JSONText(default=dict)
    presences = JSONText(default=dict)
    puts_back = models.OneToOneField("self", models.CASCADE, null=True, related_name="put_back_by")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Balancing {self.pk}"
