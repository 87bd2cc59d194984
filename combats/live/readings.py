"""What a feed reads from the database: who may still watch, and each audience's view if it has changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils import translation

from ..access import gms_of
from ..audiences.fragments import Snapshot, refusal, snapshot
from ..audiences.scene import Scene
from ..history import NewerFormatError
from ..models import Combat


class Audience(NamedTuple):
    gm: bool
    language: str


@dataclass(frozen=True)
class Reading:
    passes: set[int | str]
    """The ids of the combat's GMs, its log's slug and its fighters' tokens."""
    snapshots: dict[Audience, Snapshot]


def read(combat_id: int, shown: Mapping[Audience, int | None]) -> Reading:
    """`shown` is the revision that each audience already has."""
    combat = Combat.objects.filter(pk=combat_id).first()
    if combat is None:
        return Reading(set(), {})
    snapshots = {}
    scenes: dict[bool, Scene] = {}
    for audience, revision in shown.items():
        if revision != (combat.revision if audience.gm else combat.public_revision):
            with translation.override(audience.language):
                try:
                    if audience.gm not in scenes:
                        scenes[audience.gm] = Scene(combat, gm=audience.gm)
                    snapshots[audience] = snapshot(scenes[audience.gm])
                except NewerFormatError as error:
                    snapshots[audience] = refusal(combat, str(error), gm=audience.gm)
    passes: set[int | str] = {
        combat.slug,
        *combat.seats.filter(for_player=True).values_list("token", flat=True),
    }
    if any(audience.gm for audience in shown):
        passes.update(gms_of(combat).values_list("pk", flat=True))
    return Reading(passes, snapshots)
