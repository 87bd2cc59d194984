"""One fighter's own panel: what it has declared, what it may choose, and why not the rest."""

from dataclasses import dataclass
from typing import Any

from django.forms import BoundField
from django.utils.translation import gettext as _

from rpgcombat.rules import codec, declaring
from rpgcombat.rules.state import Action

from ..forms.declaration import DeclarationForm
from ..narration.narrator import as_percent
from ..services.declaring import why_closed
from .agenda import Prompt, percent, prompt
from .fragments import panel_key
from .roster import Card, card, health


@dataclass(frozen=True)
class Tile:
    """Something to pick. If it is `refused`, `detail` says why."""

    value: str
    title: str
    detail: str
    refused: bool
    checked: bool


@dataclass(frozen=True)
class ActionTile(Tile):
    targets: list[Tile]
    other_targets: list[Tile]

    @property
    def other_chosen(self) -> bool:
        return not self.targets or any(tile.checked for tile in self.other_targets)


@dataclass(frozen=True)
class DetailField:
    field: BoundField
    actions: list[str]
    shown: bool


@dataclass(frozen=True)
class Panel:
    key: str
    step: int
    round: int
    card: Card
    closed: str
    prompt: Prompt | None
    declared: list[str]
    summary: str
    appends: bool
    actions: list[ActionTile]
    details: list[DetailField]
    errors: list[Any]
    action_errors: list[Any]
    stances: list[Tile]


def panel(form: DeclarationForm) -> Panel:
    scene, fighter = form.scene, form.fighter
    state, presenter = scene.state, scene.presenter
    closed = why_closed(scene.combat, state, fighter, gm=scene.gm)
    offers = {} if closed else form.offers
    chosen = _chosen_key(form, offers)
    stance = scene.history.seat(fighter).stance or scene.system.default_stance(fighter)
    return Panel(
        key=panel_key(scene, fighter.id),
        step=scene.step.number,
        round=state.round,
        card=card(scene, fighter, own=True),
        closed=closed,
        prompt=None if scene.gm or scene.combat.is_held else prompt(scene, fighter.id),
        declared=[presenter.describe(state, fighter, action) for action in form.declared],
        summary="" if closed else presenter.summary(state, fighter, form.declared),
        appends=form.appends,
        actions=[_action_tile(form, key, offer, checked=key == chosen) for key, offer in offers.items()],
        details=[
            DetailField(form[name], keys, chosen in keys)
            for name, detail in form.details.items()
            if (keys := [key for key, offer in offers.items() if offer.action.do in detail.kinds])
        ],
        errors=list(form.non_field_errors()),
        action_errors=list(form.errors.get("action", ())),
        stances=[
            Tile(key, str(presenter.stances[key]), "", False, key == stance)
            for key in (() if state.ended else scene.system.stances)
        ],
    )


def _chosen_key(form: DeclarationForm, offers: dict[str, declaring.Offer]) -> str:
    allowed = {key: offer for key, offer in offers.items() if not offer.refusal}
    if (posted := form.data.get("action", "")) in allowed:
        return str(posted)
    current = (key for key, offer in allowed.items() if _completes(form.current, offer.action))
    return next(current, next(iter(allowed), ""))


def _completes(action: Action | None, entry: Action) -> bool:
    """Whether `action` is this entry of the menu, with a target and details."""
    return action is not None and bool(codec.dump(entry).items() <= codec.dump(action).items())


def _action_tile(form: DeclarationForm, key: str, offer: declaring.Offer, *, checked: bool) -> ActionTile:
    presenter = form.scene.presenter
    label = presenter.label(form.scene.state, form.fighter, offer.action)
    if offer.refusal:
        return ActionTile(key, label.title, presenter.refusal_text(offer.refusal), True, False, [], [])
    aims = sorted(offer.aims, key=lambda aim: aim.refusal is not None)
    allowed = [str(aim.target) for aim in aims if not aim.refusal]
    likely = [str(aim.target) for aim in aims if aim.usual and not aim.refusal]
    wanted = [form.data.get(f"target:{key}")]
    if form.current and _completes(form.current, offer.action):
        wanted.append(str(form.current.target))
    target = next((one for one in wanted if one in allowed), likely[0] if len(likely) == 1 else "")
    usual = [_target_tile(form, aim, target) for aim in aims if aim.usual]
    others = [_target_tile(form, aim, target) for aim in aims if not aim.usual]
    return ActionTile(key, label.title, label.detail, False, checked, usual, others)


def _target_tile(form: DeclarationForm, aim: declaring.Aim, chosen: str) -> Tile:
    scene, value = form.scene, str(aim.target)
    target = scene.state.fighter(aim.target)
    if aim.refusal:
        return Tile(value, target.name, scene.presenter.refusal_text(aim.refusal), True, False)
    detail = health(scene, target).text
    if aim.chance is not None:
        detail += " · " + _("{chance} to hit").format(chance=as_percent(percent(aim.chance)))
    return Tile(value, target.name, detail, False, value == chosen)
