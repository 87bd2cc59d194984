"""The form of staff's worked examples, each with its verdict."""

from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.definitions import Listed
from rpgcombat.rules.custom.sites import ROLLED, Context
from rpgcombat.rules.formulas.values import fold

from ..drafts import Spot
from ..example_checks import verdicts_of
from . import boxes, lists
from .nodes import Box, Child, Included, Node, card, fields, folded, hint, row, section


def examples(at: Spot) -> list[Child]:
    about = _(
        "An example is one blow, with given dice, and what it should do. Each is checked whenever the rules "
        "change. To add one, roll in the trial, keep the result, then correct its figures here."
    )
    verdicts = verdicts_of(at.draft.ruleset) if at.draft.is_sound else []
    shown = verdicts if len(verdicts) == len(at.each()) else [None] * len(at.each())
    return [hint(about), *map(_example, at.each(), shown)]


def _example(at: Spot, verdict: object) -> Node:
    top = at.draft.at()
    action = at.draft.rules.actions.get(fold(at["action"].raw))
    label, gauges = boxes.shown(at["label"]), boxes.labels(top["gauges"])
    amount = partial(boxes.number, label=_("Amount"), required=True)
    outcomes = {
        "": _("any"),
        **{
            str(rank): one.label or str(rank) for rank, one in enumerate(action.outcomes if action else (), 1)
        },
    }
    dice = boxes.commas(at["dice"], _("The dice, in order"), boxes.as_figure, r"[,;\s]")
    outcome = boxes.choice(
        at["outcome"],
        _("Expected outcome"),
        outcomes,
        boxes.shown(at["outcome"]),
        lambda key, final: at["outcome"].put(int(key or 0) or None),
    )
    defences = {"": pgettext("defence", "none"), **boxes.labels(top["defences"])}
    setting = fields(
        boxes.select(at["defence"], _("Defence"), defences, "") if top["defences"] or at["defence"] else None,
        boxes.number(at["round"], _("The round's number"), placeholder="1"),
        boxes.number(at["input"], action.input.label) if action and action.input else None,
        _cells(at["entry"], action, replace(ROLLED, move=action, is_field=True))
        if action and action.entries
        else None,
    )
    return card(
        at.name,
        row(
            boxes.text(at["label"], _("The example's name"), style="grow"),
            lists.tools(lists.deleting(at, label, confirm=lists.sure_of(label))),
        ),
        Included(template="rulesets/verdict.html", shown=verdict),
        fields(_action(at), dice, outcome),
        section(_("The target should lose"), lists.pairs(at["loses"], _("A gauge"), gauges, amount, 0)),
        folded(
            at.name,
            _("Gains, fighters and setting"),
            section(_("The target should gain"), lists.pairs(at["gains"], _("A gauge"), gauges, amount, 0)),
            setting,
            section(_("The actor"), *_fighter(at["actor"])),
            section(_("The target"), *_fighter(at["target"])),
        ),
        label=label,
        place=at.place,
    )


def _action(at: Spot) -> Box:
    def write(key: str, final: bool) -> None:
        at.put(
            {one: part for one, part in at.raw.items() if one not in ("entry", "input", "outcome")}
            | {"action": key}
        )

    return boxes.choice(
        at["action"], _("Action"), boxes.labels(at.draft.at("actions")), at["action"].raw, write
    )


def _among(at: Spot, label: str, choices: dict[str, str]) -> Box:
    return boxes.select(at, label, {"": _("by default"), **choices}, "")


def _cells(at: Spot, listed: Listed, context: Context) -> list[Node]:
    found: list[Node] = []
    for key, field in listed.fields.items():
        label = f"{listed.label} › {field.label}"
        if field.kind == "formula":
            found.append(boxes.formula(at[key], label, context, placeholder=field.default))
        elif field.kind == "choice":
            found.append(_among(at[key], label, {one: one for one in field.choices.values()}))
        else:
            effects = {"": pgettext("effect", "none"), **boxes.labels(at.draft.at("effects"))}
            found.append(boxes.select(at[key], label, effects))
    return found


def _fighter(at: Spot) -> list[Child]:
    rules = at.draft.rules
    found: list[Node] = [
        boxes.text(at["name"], _("Name")),
        boxes.number(at["level"], _("Level"), placeholder="1"),
    ]
    for key, stat in rules.stats.items():
        if stat.choices:
            found.append(_among(at["stats"][key], stat.label, {one: one for one in stat.choices.values()}))
        elif not stat.formula or at["stats"][key]:
            found.append(boxes.number(at["stats"][key], stat.label))
    for key, gauge in rules.gauges.items():
        found.append(boxes.number(at["gauges"][key], gauge.label))
        if not gauge.maximum or at["maxima"][key]:
            found.append(boxes.number(at["maxima"][key], f"{gauge.label} › {_('maximum')}"))
    found += (box for key, slot in rules.gear.items() for box in _cells(at["gear"][key], slot, ROLLED))
    return [fields(found), row(boxes.ticks(at["effects"], boxes.labels(at.draft.at("effects"))))]
