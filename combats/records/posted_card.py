"""The address of a post's image. It shows the step that the post told, even one that is still held back."""

from django.core.signing import BadSignature, Signer
from django.urls import reverse

from ..models import Combat, Step


def address(combat: Combat, round: int, step: Step) -> str:
    """Only a GM's post gives the signature away, and that post tells the step already."""
    key = _signer(combat, round).sign(str(step.number))
    return reverse("combats:round_card", args=[combat.slug, round], query={"post": key})


def step_in(combat: Combat, round: int, key: str) -> Step | None:
    try:
        return combat.steps.filter(number=_signer(combat, round).unsign(key)).first()
    except BadSignature:
        return None


def _signer(combat: Combat, round: int) -> Signer:
    return Signer(sep=".", salt=f"combats.card.{combat.slug}.{round}")
