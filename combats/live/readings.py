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
    """Of those that were presented, the ones that still admit."""
    snapshots: dict[Audience, Snapshot]


def read(combat_id: int, shown: Mapping[Audience, int | None], passes: Iterable[str]) -> Reading:
    """For the GMs' audiences, whose passes are session keys, or for the public's, with a slug or a token.

    `shown` is the revision that each audience already has.
    """
    (gm,) = {audience.gm for audience in shown}
    try:
        combat = Combat.objects.get(pk=combat_id)
    except Combat.DoesNotExist:
        return Reading(set(), {})
    revision = combat.revision if gm else combat.public_revision
    behind = [audience for audience in shown if shown[audience] != revision]
    snapshots = _snapshots(combat, behind, gm=gm) if behind else {}
    return Reading(_still_valid(combat, set(passes), gm=gm), snapshots)


def _snapshots(combat: Combat, audiences: list[Audience], *, gm: bool) -> dict[Audience, Snapshot]:
    snapshots, scene = {}, None
    with timezone.override(Forum.current_zone()):
        for audience in audiences:
            with translation.override(audience.language):
                try:
                    scene = scene or Scene(combat, gm=gm)
                    snapshots[audience] = snapshot(scene)
                except NewerFormatError as error:
                    snapshots[audience] = refusal(combat, str(error), gm=gm)
    return snapshots


def _still_valid(combat: Combat, passes: set[str], *, gm: bool) -> set[str]:
    if gm:
        return {key for key in passes if session_runs(key, combat.pk)}
    if passes <= {combat.slug}:
        return passes
    return passes & {combat.slug, *combat.seats.filter(for_player=True).values_list("token", flat=True)}
