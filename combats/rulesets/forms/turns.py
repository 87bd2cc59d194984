"""The forms of steps (X16), of the turn (X11 to X13), of effects (X18) and of the ruleset's own name."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.reading import MAX_STEPS
from rpgcombat.rules.custom.sites import OWN, ROLLED, Context

from ..drafts import Spot
from . import boxes, lists
from .nodes import Box, Child, Node, fields, folded, hint, row, section

_OF_GAUGES = ("lose", "gain")


def steps(at: Spot, context: Context, amount: str = "1", on: str = "") -> list[Node]:
    """With no move in `context`, they are played at each turn. `amount` and `on` are a new step's."""
    blank = {"lose": next(iter(at.draft.rules.gauges)), "amount": amount, **({"on": on} if on else {})}
    return [
        *(_step(one, context) for one in at.each()),
        lists.add_item(at, _("Consequence"), blank, MAX_STEPS),
    ]


def _step(at: Spot, context: Context) -> Node:
    kind = next(key for key in ("lose", "gain", "add", "remove") if at[key])
    gauges, effects = boxes.labels(at.draft.at("gauges")), boxes.labels(at.draft.at("effects"))
    for field in context.move.fields.values() if context.move else ():
        if field.kind == "effect":
            effects[f"action.{field.key}"] = _("of the column “{label}”").format(label=field.label)
    what: list[Child] = [boxes.select(at[kind], _("Effect"), effects, name=f"{at.name}.what")]
    if kind in _OF_GAUGES:
        amount = boxes.formula(at["amount"], _("Amount"), context, required=True)
        what = [amount, boxes.select(at[kind], _("Gauge"), gauges, name=f"{at.name}.what")]
    turns = boxes.formula(at["turns"], _("For how many turns"), context, placeholder=_("as the effect says"))
    condition = boxes.formula(at["if"], _("Only if"), context, placeholder=_("always"))
    more = fields(condition, turns if kind == "add" else None)
    return row(
        _who(at["on"], context),
        _verb(at, kind, gauges, effects),
        *what,
        lists.tools(*lists.moving(at), lists.deleting(at, "")),
        folded(at.name, _("if…"), more, style="aside"),
        name=at.name,
        place=at.place,
    )


def _who(at: Spot, context: Context) -> Child:
    if not context.move:
        return _("The fighter")
    if context.is_defence:
        return boxes.select(at, _("Who"), {"target": _("The attacker"), "self": _("The defender")}, "target")
    return boxes.select(at, _("Who"), {"target": _("The target"), "self": _("The actor")}, "target")


def _verb(at: Spot, current: str, gauges: Mapping[str, str], effects: Mapping[str, str]) -> Box:
    def write(kind: str, final: bool) -> None:
        step, of_gauge = at.raw, kind in _OF_GAUGES
        is_alike = of_gauge == (current in _OF_GAUGES)
        key = (
            step[current] if is_alike else next(iter(gauges)) if of_gauge else next(reversed([*effects]), "")
        )
        kept = ("on", "if", "amount" if of_gauge else "turns" if kind == "add" else "")
        at.put(
            {
                kind: key,
                **({"amount": "1"} if of_gauge else {}),
                **{one: step[one] for one in kept if one in step},
            }
        )

    options = {
        "lose": pgettext("step", "loses"),
        "gain": pgettext("step", "gains"),
        "add": pgettext("step", "gets the effect"),
        "remove": pgettext("step", "is rid of the effect"),
    }
    return boxes.choice(at["kind"], _("What happens"), options, current, write)


def turn(at: Spot) -> list[Child]:
    health = next(iter(at.draft.rules.gauges.values())).label
    order = boxes.formula(
        at["order"],
        _("Order of play"),
        ROLLED,
        placeholder=_("in the order of the posts"),
        hint=_("Each fighter works it out, and the highest plays first. For example: 1d20 + Agility."),
    )
    points = boxes.formula(
        at["actions"],
        _("Action points in a turn"),
        OWN,
        placeholder="1",
        hint=_("An action takes 1, unless you say otherwise."),
    )
    out = boxes.formula(at["out"], _("Out of the fight if"), OWN, placeholder=f"{health} <= 0")
    return [
        fields(order),
        boxes.tick(at["keep_order"], _("Keep the first round's order for the whole fight")),
        fields(points),
        fields(out),
        section(
            _("At the start of each fighter's turn"),
            steps(at["each_turn"], ROLLED),
            place=at["each_turn"].place,
        ),
    ]


def effect(at: Spot) -> list[Child]:
    top = at.draft.at()
    numbers = {one.key: boxes.label_of(one) for one in top["stats"].each() if not one["choices"]}
    again = {
        "refresh": _("its duration starts again"),
        "extend": _("the durations add up"),
        "stack": _("it stacks"),
        "ignore": _("nothing changes"),
    }
    stacks = at["again"].raw == "stack" or at["max_stacks"]
    modifiers = lists.pairs(
        at["modifiers"],
        _("A stat"),
        numbers,
        lambda one: boxes.formula(one, _("Modifier"), OWN, required=True),
        "-1",
    )
    skips = boxes.formula(
        at["skips"],
        _("The turn is lost if"),
        ROLLED,
        placeholder=_("never"),
        hint=_("1 means always. 1d4 = 1 means one time in four."),
    )
    moves = boxes.labels(top["actions"]) | boxes.labels(top["defences"])
    return [
        fields(
            boxes.formula(at["turns"], _("Duration, in turns"), ROLLED, placeholder=_("until it is removed")),
            boxes.select(at["again"], _("If it is given again"), again, "refresh"),
            boxes.number(at["max_stacks"], _("At most this many times"), placeholder="10")
            if stacks
            else None,
        ),
        section(
            _("At the start of each of its bearer's turns"),
            steps(at["each_turn"], ROLLED),
            place=at["each_turn"].place,
        ),
        section(_("Added to its bearer's stats"), modifiers) if modifiers else None,
        section(
            _("What it prevents"),
            row(boxes.ticks(at["blocks"], moves), place=at["blocks"].place),
            fields(skips),
        ),
        boxes.tick(at["helpful"], _("It is good for its bearer")),
        boxes.tick(at["ends_when_hurt"], _("It ends when its bearer is hurt")),
        boxes.tick(at["lasting"], _("It stays on the sheet after the fight")),
        hint(_("To give it to a fighter, add a consequence to an action.")),
        folded(at.name, _("Explanation and short name"), boxes.about(at)),
    ]


def general(top: Spot) -> list[Child]:
    roundings = {"down": _("Rounded down"), "up": _("Rounded up"), "nearest": _("Rounded to the nearest")}
    about = _("For damage, costs and durations, when a formula gives a fraction.")
    return [
        fields(boxes.text(top["name"], _("The system's name"))),
        fields(boxes.select(top["rounding"], _("Rounding"), roundings, "down", hint=about)),
    ]
