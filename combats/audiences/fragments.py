"""The parts of a combat's pages that change by themselves. Pages, sockets and catching up all use these."""

from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.safestring import SafeString
from msgspec import Struct

from ..models import Combat
from . import log
from .agenda import agenda
from .phases import phase_rows
from .roster import roster
from .round_html import round_parts
from .scene import Scene
from .stage import stage
from .terms import terms


class Snapshot(Struct, frozen=True):
    revision: int
    round: int
    parts: dict[str, str]
    """HTML, by the id of the element that it fills. A round of the log is `round-N`."""
    panels: dict[int, str]
    """By fighter, a key that changes when its player's own panel must fetch itself again."""
    first_round: int
    base: int | None = None
    """If it holds only the parts that changed, the revision that they changed from."""
    latest_round: int | None = None
    """The one that the public log opens on."""
    step: int | None = None
    """The last that it shows. The log plays out the lines of later ones as they arrive."""


def shared_parts(scene: Scene) -> dict[str, SafeString]:
    context: dict[str, object] = {"combat": scene.heading, "agenda": agenda(scene)}
    context |= {"roster": roster(scene)} if scene.gm else {"stage": stage(scene)}
    context["options"] = scene.presenter.options_in_words(scene.state)
    if scene.gm:
        context["tools"] = {key: tool.title for key, tool in scene.presenter.tools.items()}
        phases = context["phases"] = phase_rows(scene)
        context["has_a_wave_left"] = any(row.is_a_wave for row in phases)
    folder = "combats/gm" if scene.gm else "combats/public"
    parts = {
        name: render_to_string(f"{folder}/{name}.html", context) for name in ("heading", "roster", "agenda")
    }
    parts["terms"] = render_to_string("combats/duels/terms.html", {"terms": terms(scene)})
    parts["board"] = scene.presenter.board(scene.state, gm=scene.gm)
    context |= {"slug": scene.combat.slug, "counts": log.interventions(scene)}
    return parts | {
        name: render_to_string(f"combats/log/{name}.html", context) for name in ("seal", "summary")
    }


def panel_key(scene: Scene, fighter_id: int) -> str:
    """Every viewer gets it, so it must not let anyone work out a hidden declaration."""
    combat = scene.combat
    shown = (combat.pk, fighter_id, scene.step.number, combat.is_held or _asked_of(scene, fighter_id))
    return salted_hmac("combats.panel", repr(shown), algorithm="sha256").hexdigest()[:12]


def _asked_of(scene: Scene, fighter_id: int) -> tuple[object, ...]:
    """What can change in a panel between two steps."""
    combat, awaited, intent = scene.combat, scene.awaited, scene.intents.get(fighter_id)
    own: object = intent and (intent.actions, intent.seat.stance)
    if intent and combat.hides_declarations:  # or a change of mind could be told from the same choice again
        own = (intent.declaration and intent.declaration.revision, intent.seat.stance_revision)
    # A player who is choosing is not told of the others, and so is not disturbed when they declare.
    asked = (fighter_id in awaited.undeclared, fighter_id in awaited.holding_up or awaited.holding_up)
    settings = (combat.pace, combat.pause, combat.deadline.timestamp(), combat.has_gm, combat.gm_called_at)
    return own, asked, settings, combat.sequel_id


def snapshot(scene: Scene, first_round: int | None = None) -> Snapshot:
    first = first_round or log.first_live_round(scene)
    players = (
        [] if scene.gm else [one.id for one in scene.state.fighters if scene.history.seat(one).for_player]
    )
    rounds = round_parts(scene, first)
    return Snapshot(
        revision=scene.revision,
        round=scene.state.round,
        # msgspec takes no subclass of str, and SafeString.__str__ returns itself.
        parts={key: str.__str__(html) for key, html in (shared_parts(scene) | rounds).items()},
        panels={fighter_id: panel_key(scene, fighter_id) for fighter_id in players},
        first_round=first,
        latest_round=log.latest_round(scene),
        step=scene.step.number,
    )


def refusal(combat: Combat, reason: str, *, gm: bool) -> Snapshot:
    """For a combat that cannot be shown: the reason takes the place of the round."""
    step = combat.head if gm else combat.published
    assert step
    return Snapshot(
        revision=combat.revision if gm else combat.public_revision,
        round=step.round_after,
        parts={"agenda": str.__str__(render_to_string("combats/declined.html", {"reason": reason}))},
        panels={},
        first_round=step.round_after,
    )
