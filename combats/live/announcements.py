"""Tells every process that a combat changed. A lost message only delays pages until the next check."""

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer


def group_of(combat_id: int) -> str:
    return f"combat-{combat_id}"


def announce(combat_id: int) -> None:
    async_to_sync(get_channel_layer().group_send)(group_of(combat_id), {"type": "changed"})
