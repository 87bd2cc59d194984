"""How combats are stored: see "Storage" in docs/architecture.md. Only services write these rows."""

from . import challenges, links, notices
from .balancing import Balancing
from .combat import (
    GM_CHANGES,
    MAX_NAME,
    MAX_NOTES,
    MAX_PROSE,
    MAX_SEAT_NAME,
    PLAYED,
    Absence,
    Combat,
    CombatQuerySet,
    CopiedPost,
    Kind,
    Pace,
    Pause,
    Step,
    StepKind,
    StoredPlan,
    new_secret,
    new_token,
)
from .encounters import Encounter, EncounterPhase, EncounterSeat
from .phases import CombatPhase
from .post_style import PostStyle
from .seats import Declaration, Profile, Seat

__all__ = [
    "GM_CHANGES",
    "MAX_NAME",
    "MAX_NOTES",
    "MAX_PROSE",
    "MAX_SEAT_NAME",
    "PLAYED",
    "Absence",
    "Balancing",
    "Combat",
    "CombatPhase",
    "CombatQuerySet",
    "CopiedPost",
    "Declaration",
    "Encounter",
    "EncounterPhase",
    "EncounterSeat",
    "Kind",
    "Pace",
    "Pause",
    "PostStyle",
    "Profile",
    "Seat",
    "Step",
    "StepKind",
    "StoredPlan",
    "challenges",
    "links",
    "new_secret",
    "new_token",
    "notices",
]
