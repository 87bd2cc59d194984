"""One fighter's own panel: what it has declared, what it may choose, and why not the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.forms import BoundField
from msgspec.structs import replace

from rpgcombat.rules import codec, declaring
from rpgcombat.rules.state import Action, Fighter

from ..forms.declaration import DeclarationForm
from ..narration.writing import times
from ..services.declaring import why_closed, why_closed_to_players
from .agenda import Prompt, prompt
from .fragments import panel_key
from .roster import Card, card, health
from .scene import Scene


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
    """One field, or those of one `fold`, and the keys of the actions that they complete."""

    fields: list[BoundField]
    actions: list[str]
    shown: bool
    fold: str

    @property
    def in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.fields)


@dataclass(frozen=True)
class Declared:
    text: str
    locked: bool
    problem: str
    """Why it could no longer be declared."""


@dataclass(frozen=True)
class Panel:
    key: str
    step: int
    round: int
    card: Card
    closed: str
    prompt: Prompt | None
    declared: list[Declared]
    proposed: list[str]
    """What one of the GM's fighters will do if nothing is declared for it."""
    adoptable: bool
    adopts_all: bool
    summary: str
    caution: str
    appends: bool
    unfinished: bool
    """The combat waits for more actions, or for word that there are none."""
    actions: list[ActionTile]
    details: list[DetailField]
    errors: list[str]
    action_errors: list[str]
    has_field_errors: bool
    stances: list[Tile]
    unsent: list[str]
    """What was typed in a form that closed meanwhile, to be copied."""


def panel(form: DeclarationForm) -> Panel:
    scene, fighter = form.scene, form.fighter
    state, presenter = scene.state, scene.presenter
    closed = why_closed(scene.combat, state, fighter, gm=scene.gm) or presenter.why_idle(state, fighter)
    offers = {} if closed else form.offers
    chosen = _chosen_key(form, offers)
    stance = scene.history.seat(fighter).stance or scene.system.default_stance(fighter)
    return Panel(
        key=panel_key(scene, fighter.id),
        step=scene.step.number,
        round=state.round,
        card=card(scene, fighter, own=True, queued=() if fighter.id in state.acted else form.declared),
        closed=closed,
        prompt=None if scene.gm or why_closed_to_players(scene.combat, state) else prompt(scene, fighter.id),
        declared=[_declared(form, nth, closed=bool(closed)) for nth in range(len(form.declared))],
        proposed=[] if closed else in_words(scene, fighter, form.proposed),
        adoptable=bool(form.adoptable),
        adopts_all=form.adoptable == form.proposed,
        summary="" if closed else presenter.summary(state, fighter, form.declared or form.proposed),
        caution="" if closed else presenter.caution(state, fighter, form.declared or form.proposed, stance),
        appends=form.appends,
        unfinished=bool(form.declared) and not closed and fighter.id in scene.awaited.undeclared,
        actions=[_action_tile(form, key, offer, checked=key == chosen) for key, offer in offers.items()],
        details=_details(form, offers, chosen),
        unsent=[typed for name in form.details if closed and (typed := form.data.get(name, "").strip())],
        errors=list(map(str, form.non_field_errors())),
        action_errors=list(map(str, form.errors.get("action", ()))),
        has_field_errors=any(name in form.errors for name in ("times", *form.details)),
        stances=[
            Tile(
                key,
                presenter.stance_name(state, key),
                presenter.stance_help(state, fighter, key),
                False,
                key == stance,
            )
            for key in (() if state.ended else scene.system.stances_in(state))
        ],
    )


def _declared(form: DeclarationForm, nth: int, *, closed: bool) -> Declared:
    scene, fighter, action = form.scene, form.fighter, form.declared[nth]
    text = scene.presenter.describe(scene.state, fighter, action)
    if closed or scene.state.is_played(fighter, nth):
        return Declared(text, True, "")
    refusal = declaring.why_not(scene.system, scene.state, fighter, action, form.declared[:nth])
    return Declared(text, False, scene.presenter.refusal_text(refusal) if refusal else "")


def in_words(scene: Scene, fighter: Fighter, actions: Sequence[Action]) -> list[str]:
    words = (scene.presenter.describe(scene.state, fighter, one) for one in actions)
    return [times(action, len(list(same))) for action, same in groupby(words)]


def _details(form: DeclarationForm, offers: dict[str, declaring.Offer], chosen: str) -> list[DetailField]:
    found: dict[str, DetailField] = {}
    for name, detail in form.details.items():
        if keys := [key for key, offer in offers.items() if offer.action.do in detail.kinds]:
            empty = DetailField([], keys, chosen in keys, detail.fold)
            found.setdefault(detail.fold or name, empty).fields.append(form[name])
    if keys := [key for key, offer in offers.items() if form.scene.presenter.repeats(offer.action)]:
        found["times"] = DetailField([form["times"]], keys, chosen in keys, "")
    return list(found.values())


def _chosen_key(form: DeclarationForm, offers: dict[str, declaring.Offer]) -> str:
    allowed = {key: offer for key, offer in offers.items() if not offer.refusal}
    if (posted := form.data.get("action", "")) in allowed:
        return str(posted)
    if current := [key for key, offer in allowed.items() if _completes(form.current, offer.action)]:
        return max(current, key=len)
    # Not an attack that only friends are near enough to receive.
    likely = (key for key, offer in allowed.items() if not offer.aims or _likely_targets(offer))
    return next(likely, next(iter(allowed), ""))


def _likely_targets(offer: declaring.Offer) -> list[str]:
    return [str(aim.target) for aim in offer.aims if aim.usual and not aim.refusal]


def _completes(action: Action | None, entry: Action) -> bool:
    """Whether `action` is this entry of the menu, with a target and details."""
    return action is not None and bool(codec.dump(entry).items() <= codec.dump(action).items())


def _action_tile(form: DeclarationForm, key: str, offer: declaring.Offer, *, checked: bool) -> ActionTile:
    state, presenter = form.scene.state, form.scene.presenter
    label = presenter.label(state, presenter.after(state, form.fighter, form.before), offer.action)
    if offer.refusal:
        return ActionTile(key, label.title, presenter.refusal_text(offer.refusal), True, False, [], [])
    aims = sorted(offer.aims, key=lambda aim: aim.refusal is not None)
    allowed = [str(aim.target) for aim in aims if not aim.refusal]
    likely = _likely_targets(offer)
    wanted = [form.data.get(f"target:{key}")]
    if form.current and _completes(form.current, offer.action):
        wanted.append(str(form.current.target))
    wanted += [str(action.target) for action in reversed(form.before) if str(action.target) in likely]
    target = next((one for one in wanted if one in allowed), likely[0] if len(likely) == 1 else "")
    usual = [_target_tile(form, offer.action, aim, target) for aim in aims if aim.usual]
    others = [_target_tile(form, offer.action, aim, target) for aim in aims if not aim.usual]
    detail = " · ".join(filter(None, (label.detail, label.help)))
    return ActionTile(key, label.title, detail, False, checked, usual, others)


def _target_tile(form: DeclarationForm, entry: Action, aim: declaring.Aim, chosen: str) -> Tile:
    scene, value = form.scene, str(aim.target)
    target = scene.state.fighter(aim.target)
    if aim.refusal:
        return Tile(value, target.name, scene.presenter.refusal_text(aim.refusal), True, False)
    action = replace(entry, target=aim.target)
    nth = len(form.before)
    prospects = scene.presenter.prospects(scene.state, form.fighter, action, aim.chance, nth, gm=scene.gm)
    detail = " · ".join([health(scene, target).text, *prospects])
    return Tile(value, target.name, detail, False, value == chosen)
