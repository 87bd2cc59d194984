"""A ruleset's mistakes in the reader's language, for someone who has never seen its file."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from msgspec.structs import replace

from rpgcombat.rules.custom import keys, mistakes
from rpgcombat.rules.custom.definitions import Definitions, Move
from rpgcombat.rules.formulas.mistakes import Mistake, Place, advise
from rpgcombat.rules.formulas.values import fold

_PARTS = {
    "max": gettext_lazy("maximum"),
    "min": gettext_lazy("minimum"),
    "start": pgettext_lazy("of a gauge", "start"),
    "default": gettext_lazy("default"),
    "order": gettext_lazy("order of play"),
    "actions": gettext_lazy("action points"),
    "points": gettext_lazy("action points"),
    "out": gettext_lazy("out of the fight"),
    "each_turn": gettext_lazy("at each turn"),
    "requires": gettext_lazy("condition of use"),
    "cost": gettext_lazy("cost"),
    "uses": gettext_lazy("uses"),
    "cooldown": gettext_lazy("cooldown"),
    "repeat": gettext_lazy("number of blows"),
    "input": gettext_lazy("number to declare"),
    "when": gettext_lazy("condition"),
    "if": gettext_lazy("condition"),
    "then": gettext_lazy("consequence"),
    "through": gettext_lazy("share that gets through"),
    "defences": gettext_lazy("defences"),
    "turns": gettext_lazy("duration"),
    "skips": gettext_lazy("lost turn"),
    "modifiers": gettext_lazy("modifier"),
    "blocks": gettext_lazy("what it blocks"),
}


def sentence(mistake: Mistake) -> str:
    """What is wrong and how to mend it, without its place."""
    return f"{mistakes.describe(mistake, _)} {advise(mistake, _)}".strip()


def place_name(rules: Definitions, place: Place) -> str:
    """In the ruleset's own labels: "Attaque › Touché › condition"."""
    section, *rest = place or ("",)
    words, owner = [], None
    if section == "round":
        words.append(_("The turn"))
    elif section == "catalogue" and rest:
        owner = rules.lists().get(str(rest.pop(0)))
        words += [owner.label] if owner else []
        words += map(str, rest[:1])
        rest = ["fields", *rest[1:]]
    elif rest and isinstance(found := getattr(rules, str(section), None), dict):
        owner = found.get(key := rest.pop(0))
        words.append(getattr(owner, "label", str(key)))
    return " › ".join([*words, *_parts(owner, rest)]) or mistakes.path(place)


def _parts(owner: object, rest: list[str | int]) -> list[str]:
    words = []
    for key, following in zip(rest, [*rest[1:], None], strict=False):
        if key == "outcomes" and isinstance(owner, Move) and following in range(len(owner.outcomes)):
            index = int(following or 0)
            words.append(owner.outcomes[index].label or _("outcome {number}").format(number=index + 1))
        elif key in ("fields", "values") and following:
            field = getattr(owner, "fields", {}).get(following) if key == "fields" else None
            return [*words, field.label if field else _value_name(owner, str(following))]
        elif key in _PARTS:
            words.append(str(_PARTS[str(key)]))
            if key in ("cost", "modifiers"):
                break
    return words


def _value_name(owner: object, key: str) -> str:
    """A value has no label, so it goes by its spelling in the formulas that read it."""
    if isinstance(owner, Move):
        amounts = (step.amount for one in owner.outcomes for step in one.then)
        rules = filter(None, (*owner.values.values(), *(one.when for one in owner.outcomes), *amounts))
        typed = (rule.formula.typed(name) for rule in rules for name in rule.formula.names)
        key = next((word for word in typed if word != key and fold(word) == key), key)
    return capfirst(key.replace("_", " "))


def with_labels(rules: Definitions, mistake: Mistake) -> Mistake:
    """The names that it offers are spelt as their labels: "Agilité" for `agilite`."""
    if not mistake.span or mistake.code not in ("unknown_name", "lacks_value", "needs_field"):
        return mistake
    moves = [*rules.actions.values(), *rules.defences.values()]
    things = [one for section in keys.NAMES for one in getattr(rules, section).values()]
    things += [field for one in (*rules.gear.values(), *moves) for field in one.fields.values()]
    things += [one.input for one in moves if one.input]
    words = {key: keys.spelling(_value_name(one, key), key) for one in moves for key in one.values}
    words |= {one.key: keys.spelling(one.label, one.key) for one in things}
    words |= {key + keys.MAXIMUM: words[key] + keys.MAXIMUM for key in rules.gauges}
    mends = (".".join(words.get(word, word) for word in mend.split(".")) for mend in mistake.mends)
    return replace(mistake, mends=tuple(mends))


def explained(rules: Definitions, mistake: Mistake) -> str:
    place = place_name(rules, mistake.place)
    return (
        _("{place}: {mistake}").format(place=place, mistake=sentence(mistake)) if place else sentence(mistake)
    )
