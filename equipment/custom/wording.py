"""A formula as a player reads it, in the ruleset's labels: "Damage − the target's Defence (at least 1)"."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.definitions import Move, Rule
from rpgcombat.rules.custom.keys import MAXIMUM
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.formulas import tree
from rpgcombat.rules.formulas.tree import Node
from rpgcombat.rules.formulas.values import Value

_SIGNS = {"": "", "+": " + ", "-": " − ", "*": " × ", "/": " ÷ "}
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def _bare(node: Node) -> Node:
    return _bare(node.parts[0]) if isinstance(node, tree.Brackets) else node


def _is_sum(node: Node) -> bool:
    return isinstance(node, tree.Arithmetic) and node.signs[-1] in ("+", "-")


@dataclass(frozen=True)
class Wording:
    rules: Rules
    move: Move | None = None
    """The action or the defence whose names the formulas have."""

    @property
    def is_defence(self) -> bool:
        return self.move is not None and self.move.key in self.rules.defences

    def number(self, rule: Rule) -> str:
        return self._text(rule.formula.root)

    def term(self, rule: Rule) -> str:
        """It can stand before a unit."""
        return self._term(rule.formula.root)

    def condition(self, rule: Rule) -> str:
        """It can follow "if"."""
        return self._condition(rule.formula.root)

    def value(self, value: Value) -> str:
        if isinstance(value, str):
            return self.rules.spelt(value)
        fraction = Fraction(value)
        decimal = (Decimal(fraction.numerator) / fraction.denominator).normalize()
        return str(number_format(format(decimal, "f"))).replace("-", "−")

    # Numbers

    def _text(self, node: Node) -> str:
        match node := _bare(node):
            case tree.Constant(fixed=str(text)):
                return _("“{text}”").format(text=self.value(text))
            case tree.Constant():
                return self.value(node.fixed)
            case tree.Name():
                return self._name(node)
            case tree.Negative():
                return "−" + self._term(node.parts[0])
            case tree.Percent():
                return pgettext("percentage", "{number}%").format(number=self._term(node.parts[0]))
            case tree.Arithmetic():
                return self._arithmetic(node)
            case tree.If():
                return self._choice(node.parts[0], *map(self._operand, node.parts[1:]))
            case tree.Call():
                return self._call(node)
            case tree.Lookup():
                label = self.rules.tables[node.table.key].label
                return _("{table} for ({keys})").format(table=label, keys=self._list(node.parts))
            case tree.Dice():
                return self._dice(node)
        return self._choice(node, "1", "0")

    def _term(self, node: Node) -> str:
        """In brackets, unless it is one word or number."""
        node = _bare(node)
        is_plain_dice = isinstance(node, tree.Dice) and not node.function
        is_tight = is_plain_dice or isinstance(node, tree.Constant | tree.Name | tree.Percent | tree.Lookup)
        return self._text(node) if is_tight else f"({self._text(node)})"

    def _operand(self, node: Node) -> str:
        """Within a phrase, a sum needs no brackets, but another phrase does."""
        is_figures = isinstance(_bare(node), tree.Arithmetic | tree.Negative)
        return self._text(node) if is_figures else self._term(node)

    def _list(self, nodes: tuple[Node, ...]) -> str:
        return pgettext("between a formula's arguments", "; ").join(map(self._operand, nodes))

    def _arithmetic(self, node: tree.Arithmetic) -> str:
        """A product within a sum needs no brackets."""
        texts = []
        for sign, part in zip(node.signs, node.parts, strict=True):
            is_product = _is_sum(node) and isinstance(part, tree.Arithmetic) and not _is_sum(part)
            leads = not sign and isinstance(part, tree.Negative)
            texts.append(_SIGNS[sign] + (self._text(part) if is_product or leads else self._term(part)))
        return "".join(texts)

    def _choice(self, condition: Node, then: str, otherwise: str) -> str:
        words = _("{then} if {condition}, or else {otherwise}")
        return words.format(then=then, condition=self._condition(condition), otherwise=otherwise)

    def _call(self, node: tree.Call) -> str:
        bounds = [part for part in node.parts if isinstance(part, tree.Constant)]
        if node.function in ("min", "max") and len(node.parts) == 2 and len(bounds) == 1:
            [other] = (part for part in node.parts if part is not bounds[0])
            at_least, at_most = _("{number} (at least {bound})"), _("{number} (at most {bound})")
            words = at_least if node.function == "max" else at_most
            return words.format(number=self._operand(other), bound=self._text(bounds[0]))
        phrases = {
            "min": _("the least of ({all})"),
            "max": _("the greatest of ({all})"),
            "abs": _("{first} without its sign"),
            "sqrt": _("the square root of {first}"),
            "mod": _("the remainder of {first} ÷ {last}"),
            "floor": _("{first} rounded down"),
            "ceil": _("{first} rounded up"),
            "round": _("{first} rounded to the nearest"),
        }
        if node.function in ("min", "max"):
            return phrases[node.function].format(all=self._list(node.parts))
        terms = [self._term(part) for part in node.parts]
        return phrases[node.function].format(first=terms[0], last=terms[-1])

    def _dice(self, node: tree.Dice) -> str:
        count, sides = (
            self._text(part) if isinstance(part, tree.Constant) else f"({self._text(part)})"
            for part in node.parts[:2]
        )
        if not node.function:
            return f"{count}d{sides}"
        number = self._term(node.parts[2])
        alone = {"highest": _("the highest die of {dice}"), "lowest": _("the lowest die of {dice}")}
        phrases = {
            "highest": _("the {number} highest dice of {dice}"),
            "lowest": _("the {number} lowest dice of {dice}"),
            "count": _("the number of dice at {number} or more among {dice}"),
            **(alone if number == "1" else {}),
        }
        return phrases[node.function].format(number=number, dice=f"{count}d{sides}")

    # Conditions

    def _condition(self, node: Node, *, holds: bool = True) -> str:
        match node := _bare(node):
            case tree.Not():
                return self._condition(node.parts[0], holds=not holds)
            case tree.Logic():
                is_all = (node.word == "and") == holds
                word = pgettext("in a formula", "and") if is_all else pgettext("in a formula", "or")
                return f" {word} ".join(self._clause(part, holds=holds) for part in node.parts)
            case tree.Comparison():
                sign = node.sign if holds else _OPPOSITES[node.sign]
                return _compared(sign, *map(self._operand, node.parts))
            case tree.Name(owner="" | "target") if node.key in self.rules.effects:
                under, free = _("{fighter} is under {effect}"), _("{fighter} is not under {effect}")
                fighter = self.other if node.owner else _("the fighter")
                return (under if holds else free).format(
                    fighter=fighter, effect=self.rules.effects[node.key].label
                )
        return _compared("!=" if holds else "=", self._operand(node), "0")

    def _clause(self, node: Node, *, holds: bool) -> str:
        inner, text = _bare(node), self._condition(node, holds=holds)
        while isinstance(inner, tree.Not):
            inner = _bare(inner.parts[0])
        return f"({text})" if isinstance(inner, tree.Logic) else text

    # Names

    @property
    def other(self) -> str:
        """Whom `target` stands for."""
        return _("the attacker") if self.is_defence else _("the target")

    def _name(self, name: tree.Name) -> str:
        rules, move, key = self.rules, self.move, name.key
        if name.owner == "target":
            words = _("the attacker's {figure}") if self.is_defence else _("the target's {figure}")
            return words.format(figure=self._own(name))
        if name.owner == "attack":
            action = next((one for one in rules.actions.values() if key in one.values), None)
            return _("the attack's {figure}").format(figure=rules.value_label(action, key) if action else key)
        if move and name.owner == "action":
            return f"{move.fields[key].label} ({move.label})"
        if move and key in move.values:
            return rules.value_label(move, key)
        return move.input.label if move and move.input and key == move.input.key else self._own(name)

    def _own(self, name: tree.Name) -> str:
        rules, key = self.rules, name.key
        if name.field:
            return f"{rules.gear[key].fields[name.field].label} ({rules.gear[key].label})"
        if key in rules.effects:
            return _("stacks of {effect}").format(effect=rules.effects[key].label)
        if named := rules.stats.get(key) or rules.gauges.get(key) or rules.dice.get(key):
            return named.label
        if gauge := rules.gauges.get(key.removesuffix(MAXIMUM)):
            return _("maximum {gauge}").format(gauge=gauge.label)
        words = {
            "level": pgettext("in a formula", "Level"),
            "round": _("Round number"),
            "incoming": _("Incoming damage"),
        }
        return words.get(key, key)


def _compared(sign: str, left: str, right: str) -> str:
    phrases = {
        "=": _("{left} is {right}"),
        "!=": _("{left} is not {right}"),
        "<": _("{left} is less than {right}"),
        "<=": _("{left} is at most {right}"),
        ">": _("{left} is more than {right}"),
        ">=": _("{left} is at least {right}"),
    }
    return phrases[sign].format(left=left, right=right)
