"""What a player's page offers in a duel or a training, besides declaring."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from ..audiences.scene import Scene
from ..models import Kind, Seat
from ..services.referees import may_call_from


@dataclass(frozen=True)
class Buttons:
    """Each is an address, or empty if it is not offered now."""

    is_training: bool
    ended: bool
    called: bool
    post: str
    forfeit: str
    call: str
    call_hidden_until: datetime | None
    again: str
    other_monsters: str


def buttons(seat: Seat, scene: Scene) -> Buttons | None:
    combat, state = scene.combat, scene.state
    if combat.kind == Kind.RUN:
        return None
    fighter, is_training = scene.history.fighter_in(seat, state), combat.kind == Kind.TRAINING
    fights = bool(fighter and not fighter.removed and not state.ended)
    call_from = may_call_from(combat) if fights and not is_training else None

    def url(name: str, *, offered: bool = True) -> str:
        return reverse(f"combats:{name}", args=[seat.token]) if offered else ""

    return Buttons(
        is_training=is_training,
        ended=state.ended,
        called=bool(combat.gm_called_at),
        post=url("player_post"),
        forfeit=url("forfeit", offered=fights),
        call=url("call_gm", offered=bool(call_from)),
        call_hidden_until=call_from if call_from and call_from > timezone.now() else None,
        again=url("train_again", offered=is_training and state.ended),
        other_monsters=reverse("combats:new_training", query={"character": seat.character_id}),
    )
