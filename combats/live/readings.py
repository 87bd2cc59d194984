"""What a feed reads from the database: who may still watch, and each audience's view if it has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils import timezone, translation

from rpgcombat.community.models import Forum

from ..access import session_runs
from ..audiences.fragments import Snapshot, refusal, snapshot
from ..audiences.scene import Scene
from ..history import NewerFormatError
from ..models import Combat


class Audience(NamedTuple):
    gm: bool
    language: str


@dataclass(frozen=True)
class Reading:
    passes: set[str]
    """The session keys of the combat's GMs, its log's slug and its fighters' tokens."""
    snapshots: dict[Audience, Snapshot]


def read(combat_id: int, shown: Mapping[Audience, int | None], sessions: Iterable[str]) -> Reading:
    """`shown` is the revision that each audience already has. `sessions` are those of the open dashboards."""
    combat = Combat.objects.filter(pk=combat_id).first()
    if combat is None:
        return Reading(set(), {})
    snapshots = {}
    scenes: dict[bool, Scene] = {}
    for audience, revision in shown.items():
        if revision != (combat.revision if audience.gm else combat.public_revision):
            with translation.override(audience.language), timezone.override(Forum.current().time_zone):
                try:
                    if audience.gm not in scenes:
                        scenes[audience.gm] = Scene(combat, gm=audience.gm)
                    snapshots[audience] = snapshot(scenes[audience.gm])
                except NewerFormatError as error:
                    snapshots[audience] = refusal(combat, str(error), gm=audience.gm)
    passes = {
        combat.slug,
        *combat.seats.filter(for_player=True).values_list("token", flat=True),
        *(key for key in sessions if session_runs(key, combat_id)),
    }
    return Reading(passes, snapshots)
