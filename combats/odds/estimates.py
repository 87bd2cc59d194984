"""The odds of the action picked in a declaration form, as far as whoever asks may know them."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rpgcombat.rules import declaring, odds
from rpgcombat.rules.state import Action, Fighter

from .. import planning
from ..audiences.agenda import percent
from ..audiences.scene import Scene
from ..forms.declaration import DeclarationForm
from ..narration.writing import as_percent
from ..services.declaring import why_closed
from ..systems.presenter import OutcomeChance

_OFTEN = 0.1
"""Someone other than the target is listed if its HP change this often: a wild spell is not enough."""


@dataclass(frozen=True)
class ExpectedChange:
    name: str
    amount: str
    heals: bool
    fates: list[str]
    """Such as "40% to fell"."""


@dataclass(frozen=True)
class Estimate:
    chance: int | None = None
    before_defence: bool = False
    caveats: list[str] = field(default_factory=list)
    """With any, the chance is not exact."""
    outcomes: list[OutcomeChance] = field(default_factory=list)
    rows: list[ExpectedChange] = field(default_factory=list)
    unit: str = ""
    samples: int = 0
    notes: list[str] = field(default_factory=list)


def estimate(form: DeclarationForm) -> Estimate:
    scene, fighter = form.scene, form.fighter
    if problem := _problem(form):
        return Estimate(notes=[problem])
    *before, action = form.cleaned_data["actions"][: -len(form.after) or None]
    state, chances = scene.state, _chances(scene, fighter, action, before)
    aimed = (
        [state.fighter(action.target)]
        if action.target
        else scene.presenter.reached_by(state, fighter, action)
    )
    hidden = [one for one in state.present() if one.veiled and not scene.gm and one is not fighter]
    if not (targets := [one for one in aimed if one not in hidden]):
        return replace(chances, notes=[_("This target is veiled: the damage it would take stays secret.")])

    sampled = _sample(scene, fighter, (*before, action))
    others = [one for one in state.present() if one not in targets and one not in hidden]
    listed = [*targets, *(one for one in others if sampled.outcomes[one.id].touched >= _OFTEN)]
    notes = [_("The actions already declared are counted too.")] if form.before and form.place is None else []
    if any(one.side == target.side and one.stands for one in hidden for target in aimed):
        notes.append(_("Veiled fighters are left out, and so is whatever depends on their sheets."))
    rows = [_expected_change(one, sampled.outcomes[one.id]) for one in listed]
    unit = scene.presenter.health_unit(state)
    return replace(chances, rows=rows, unit=unit, samples=sampled.samples, notes=notes)


def _chances(scene: Scene, fighter: Fighter, action: Action, before: list[Action]) -> Estimate:
    """Those of one blow. Over a whole side, they may differ for each."""
    state, system, presenter = scene.state, scene.system, scene.presenter
    if not scene.gm and presenter.veils_chance(state, fighter, action):
        return Estimate()
    exact = system.chance(state, fighter, action, before) if action.target else None
    return Estimate(
        chance=None if exact is None else percent(exact),
        before_defence=bool(system.stances_in(state)) and system.aims_at(state, fighter, action) == "enemy",
        caveats=presenter.caveats(state, fighter, action, len(before)),
        outcomes=presenter.outcome_chances(state, fighter, action, before),
    )


def _problem(form: DeclarationForm) -> str:
    scene, fighter = form.scene, form.fighter
    if closed := why_closed(scene.combat, scene.state, fighter, gm=scene.gm):
        return closed
    offer = form.offers.get(form.data.get("action", ""))
    aimless = offer and not offer.refusal and not offer.aims
    if offer and aimless and not scene.presenter.reached_by(scene.state, fighter, offer.action):
        return _("This action has no target, so there is nothing to estimate.")
    if not form.is_valid():
        return _first_error(form)
    given = form.cleaned_data
    if not given["actions"] or given.get("drop") is not None:
        return _("This declaration has changed meanwhile. Check, then retry.")
    refusal = declaring.check(scene.system, scene.state, fighter, given["actions"], form.declared)
    return scene.presenter.refusal_text(refusal) if refusal else ""


def _first_error(form: DeclarationForm) -> str:
    """It is not shown beside its field, so it names it."""
    name, errors = next(iter(form.errors.items()))
    label = name in form.fields and form.fields[name].label
    return _("{label}: {value}").format(label=label, value=errors[0]) if label else str(errors[0])


def _sample(scene: Scene, fighter: Fighter, actions: tuple[Action, ...]) -> odds.Estimate:
    state = scene.state if scene.gm else odds.without_secrets(scene.system, scene.state, fighter.id)
    return odds.estimate(scene.system, state, fighter.id, actions, planning.plan_of(scene.intents).stances)


def _expected_change(fighter: Fighter, outcome: odds.Outcome) -> ExpectedChange:
    amount = abs(outcome.damage)
    decimals = int(0 < amount < 10)
    shown = number_format(f"{amount:.{decimals}f}", decimals, force_grouping=True)
    return ExpectedChange(fighter.name, shown, outcome.damage < 0, _fates(fighter, outcome))


def _fates(fighter: Fighter, outcome: odds.Outcome) -> list[str]:
    """That a blow cannot fell is worth saying. Other fates are told only if they happen."""
    could_fall = fighter.stands and outcome.damage > 0
    fates = [
        (_("{chance} to fell"), outcome.felled, could_fall),
        (_("{chance} to revive"), outcome.revived, False),
        (_("{chance} to save"), outcome.saved, False),
        (_("{chance} to kill"), outcome.killed, False),
    ]
    return [
        text.format(chance=as_percent(percent(Fraction(share))))
        for text, share, always in fates
        if share or always
    ]
