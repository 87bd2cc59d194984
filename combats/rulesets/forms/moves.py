"""The forms of actions (X14 and X15) and of defences (X17)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.definitions import AREAS, Outcome
from rpgcombat.rules.custom.keys import key_for
from rpgcombat.rules.custom.reading import MAX_OUTCOMES
from rpgcombat.rules.custom.sites import Context
from rpgcombat.rules.formulas.values import fold

from .. import renaming
from ..drafts import RefusedEditError, Spot
from . import boxes, lists
from .figures import columns
from .nodes import Box, Button, Child, Fault, Mend, Node, card, fields, folded, hint, row, section
from .turns import steps


def target(at: Spot) -> list[Child]:
    options = {
        "enemy": _("an opponent"),
        "ally": _("oneself or an ally"),
        "self": _("oneself"),
        "fallen": _("an ally who is out"),
        "enemies": _("all the opponents"),
        "allies": _("all the allies"),
    }
    return [pgettext("action", "aims at"), boxes.select(at["target"], _("Whom it aims at"), options, "enemy")]


def action(at: Spot) -> list[Child]:
    move = at.draft.rules.actions[at.key]
    context = Context(move)
    before = replace(context, is_for_all_targets=move.target in AREAS)
    points = boxes.formula(at["points"], _("Action points"), before, placeholder="1")
    repeat = boxes.formula(at["repeat"], _("Number of blows"), before, placeholder="1")
    listed = columns(at, replace(context, dice="any")) if at["entries"] else None
    return [
        *_blow(at, context),
        folded(
            f"{at.name}.price",
            _("Cost, cooldown and conditions"),
            *_price(at, before, points, repeat),
            *_input(at["input"]),
        ),
        folded(
            f"{at.name}.list",
            _("A list of techniques or items"),
            fields(_entries(at)),
            listed,
            style="open" * bool(listed),
        ),
        _words(at),
    ]


def defence(at: Spot) -> list[Child]:
    context = Context(at.draft.rules.defences[at.key], is_defence=True)
    offered = [
        one.label
        for one in at.draft.rules.actions.values()
        if any(at.key in way.defences for way in one.outcomes)
    ]
    answers = _("It answers: {actions}.").format(actions=", ".join(offered))
    return [
        hint(answers if offered else _("No action allows it yet. Tick it in one of an action's outcomes.")),
        *_blow(at, context),
        folded(f"{at.name}.price", _("Cost, cooldown and conditions"), *_price(at, context)),
        _words(at),
    ]


def _blow(at: Spot, context: Context) -> list[Child]:
    values, outcomes = at["values"], at["outcomes"]
    return [
        section(
            _("1 · What is rolled and worked out"),
            *(_value(one, replace(context, dice="any")) for one in values.each()),
            lists.add_member(values, _("A roll or a sum"), pgettext("a value's name", "Roll"), "1d6"),
            style="step",
        ),
        section(
            _("2 · What happens: the first outcome that fits"),
            *(_outcome(one, context) for one in outcomes.each()),
            lists.adding(outcomes, _("An outcome"), partial(_add_outcome, outcomes), MAX_OUTCOMES),
            style="step",
            place=outcomes.place,
        ),
    ]


def _value(at: Spot, context: Context) -> Node:
    label, write = at.draft.value_label(at.place), partial(renaming.set_value_label, at)
    return row(
        boxes.box(
            "text", at, _("Its name"), write, name=f"{at.name}:name", value=label, place=None, style="name"
        ),
        "=",
        boxes.formula(at, _("Formula of “{name}”").format(name=label), context, required=True),
        lists.tools(lists.delete_member(at, label)),
        name=f"{at.name}:row",
    )


# Outcomes


def tones(outcomes: Sequence[Outcome]) -> list[str]:
    """Grey if it does nothing, red if it only costs the actor, gold for the first of several that land."""

    def tone(one: Outcome) -> str:
        if one.through or any(not step.on_self or step.kind == "gain" for step in one.then):
            return "good"
        return "bad" if any(step.kind == "lose" for step in one.then) else "good" if one.then else "soft"

    found = [tone(one) for one in outcomes]
    if found.count("good") > 1:
        found[found.index("good")] = "warn"
    return found


def _renumber(outcomes: Spot, ranks: Mapping[int, int | None]) -> None:
    """Examples expect an outcome by its number. `ranks` has those that move, from 0."""
    for example in outcomes.draft.at("examples").each():
        number = example["outcome"].raw
        if ("actions", fold(example["action"].raw)) == outcomes.place[:2] and number and number - 1 in ranks:
            rank = ranks[number - 1]
            example["outcome"].put(None if rank is None else rank + 1)


def _add_outcome(at: Spot) -> str:
    *others, last = at.raw
    at.put([*others, {"label": _("New outcome"), "when": ""}, last])
    _renumber(at, {len(others): len(others) + 1})
    return at.each()[-2].name


def _delete_outcome(at: Spot, insists: bool) -> None:
    """The one that is then the last becomes what happens otherwise."""
    outcomes, rank = at.parent, int(at.key)
    assert outcomes is not None
    _renumber(outcomes, {rank: None} | {later: later - 1 for later in range(rank + 1, len(outcomes.raw))})
    at.put(None)
    outcomes.each()[-1]["when"].put(None)


def _outcome(at: Spot, context: Context) -> Node:
    outcomes, rank, move = at.parent, int(at.key), context.move
    assert outcomes is not None
    assert move
    size, label = len(outcomes.raw), boxes.shown(at["label"])
    decided = replace(context, dice="through_values")
    when: list[Child] = [pgettext("outcome", "always") if size == 1 else pgettext("outcome", "otherwise")]
    if rank < size - 1:
        when = [pgettext("outcome", "if"), boxes.formula(at["when"], _("Condition"), decided, required=True)]
    confirm = lists.sure_of(label) * bool(at["then"] or at["when"].raw)
    if rank == size - 1:
        confirm = _("Delete “{name}”? The outcome before it will lose its condition.").format(name=label)
    delete = lists.deleting(at, label, partial(_delete_outcome, at), confirm=confirm, is_disabled=size == 1)
    moving = lists.moving(at, size - 1, lambda one, other: _renumber(outcomes, {one: other, other: one}))
    head = row(
        boxes.text(at["label"], _("The outcome's name"), style="name"), *when, lists.tools(*moving, delete)
    )
    *then, add = steps(at["then"], replace(context, dice="any"))
    foot = _foot(at, decided, add)
    style = tones(move.outcomes)[rank]
    return card(
        at.name, head, then, foot, label=label or str(rank + 1), place=at.place, style=f"tone-{style}"
    )


def _foot(at: Spot, context: Context, add: Child) -> Node:
    foot = partial(row, place=at["defences"].place, style="foot")
    if context.is_defence:
        label = _("Share of the blow that gets through")
        share = boxes.formula(at["through"], label, context, placeholder="100%")
        return foot(label, share, add, faults=_missing_percent(share))
    defences = boxes.ticks(at["defences"], boxes.labels(at.draft.at("defences")))
    return foot(_("The target may answer with") if defences else None, defences, add)


def _missing_percent(share: Box) -> list[Fault]:
    number = boxes.as_figure(share.value)
    if isinstance(number, str) or number <= 1 or "%" in share.value:
        return []
    message = _("This multiplies the damage by {number}.").format(number=share.value)
    mended = f"{share.value}%"
    return [Fault(message, share, [Mend(mended, mended)], is_warning=True)]


# The rest


def _price(at: Spot, context: Context, *more: Box) -> list[Child]:
    health, *others = boxes.labels(at.draft.at("gauges")).items()
    costs = lists.pairs(
        at["cost"],
        _("A cost"),
        dict([*others, health]),
        lambda one: boxes.formula(one, _("Cost"), context, required=True),
    )
    return [
        section(_("Cost"), costs),
        fields(
            boxes.formula(at["cooldown"], _("Cooldown, in turns"), context, placeholder="0"),
            boxes.formula(at["uses"], _("Uses in a fight"), context, placeholder=_("no limit")),
            more,
        ),
        fields(boxes.formula(at["requires"], _("Allowed only if"), context, placeholder=_("always"))),
    ]


def _input(at: Spot) -> list[Child]:
    def add(insists: bool) -> str:
        label = _("Power")
        at.put({"key": key_for(label, "input", renaming.taken(at.draft, at.place)), "label": label})
        return at.name

    if not at:
        asked = _("A number that the player declares")
        return [
            Button(
                name=f"{at.name}:add",
                label=f"+ {asked}",
                run=add,
                style="small add",
            )
        ]
    head = row(
        boxes.name(at, _("Its name")), _("is declared by the player"), lists.tools(lists.delete_member(at))
    )
    bounds = fields(
        boxes.number(at["min"], _("Minimum"), placeholder="1"), boxes.number(at["max"], _("Maximum"))
    )
    about = folded(at.name, _("Explanation and short name"), boxes.about(at))
    return [card(at.name, head, bounds, about, label=boxes.label_of(at), place=at.place)]


def _entries(at: Spot) -> Box:
    def write(kind: str, final: bool) -> None:
        if not kind and at["fields"]:
            raise RefusedEditError(_("Delete the list's columns first."))
        at["entries"].put(kind or None)

    options = {
        "": _("nothing: it is a single action"),
        "known": _("a technique that the fighter knows"),
        "carried": _("an item from the bag, which is spent"),
    }
    current = boxes.shown(at["entries"])
    return boxes.choice(at["entries"], _("The player picks"), options, current, write, is_told=bool(current))


def _words(at: Spot) -> Node:
    about = _("Pasted posts are searched for these, and for its name. Put commas between them.")
    verbs = fields(boxes.commas(at["verbs"], _("Words that players write for it"), hint=about))
    return folded(
        f"{at.name}.words", _("Explanation, and words in posts"), verbs, boxes.about(at, in_formulas=False)
    )
