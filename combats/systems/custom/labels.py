"""What an action or a defence costs and does, in its ruleset's labels, for whoever may choose it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from rpgcombat.rules.custom import veils
from rpgcombat.rules.custom.definitions import Move, Row, Rule, Step
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.scopes import Reckoning
from rpgcombat.rules.custom.state import Action, Fighter, State, Use, tally_key
from rpgcombat.rules.formulas import tree
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.values import fold

_NOTHING = re.compile(r"0|\(0 ?×[^+−]*\)")
MOST_LETTERS = 44
"""Of a formula. A longer one is for the rules' page."""
_SIGNS = str.maketrans({"*": "×", "/": "÷", "-": "−"})


def is_called_attack(move: Move) -> bool:
    return (
        move.target == "enemy" and not move.entries and fold(move.label) in ("attaque", "attaquer", "attack")
    )


def entry_of(fighter: Fighter, move: Move, action: Action) -> Row | None:
    rows = fighter.profile.spells if move.entries == "known" else fighter.profile.items
    return rows.get(action.spell or action.item) if move.entries else None


def points(count: int) -> str:
    return ngettext("{count} action point", "{count} action points", count).format(count=count)


def cost_text(rules: Rules, costs: Mapping[str, int | str]) -> str:
    paid = [f"{cost}\u00a0{rules.gauges[gauge].label}" for gauge, cost in costs.items() if cost]
    return _("Cost {amounts}").format(amounts=", ".join(paid)) if paid else ""


class MoveWords:
    """It reads only the fighter's own sheet, so it tells nothing of any target."""

    def __init__(self, state: State, fighter: Fighter, move: Move, action: Action | None = None) -> None:
        self.rules, self.fighter, self.move = state.ruleset, fighter, move
        self.entry = entry_of(fighter, move, action) if action else None
        self.key = (action.spell or action.item) if action else ""
        self.input = action.input if action else None
        use = Use(action=move.key, entry=self.entry, input=self.input or 0)
        self.scope = Reckoning(self.rules, state.round).scope(fighter, None, move, use)

    # What it costs

    def costs(self) -> str:
        return cost_text(self.rules, {gauge: self._figure(rule) for gauge, rule in self.move.cost.items()})

    def limits(self) -> Iterator[str]:
        move, fighter = self.move, self.fighter
        if move.points and isinstance(count := self._figure(move.points), int) and count != 1:
            yield points(count) if count else _("takes no action point")
        if move.cooldown and (turns := self._figure(move.cooldown)):
            words = ngettext(
                "cooldown {count} turn", "cooldown {count} turns", turns if isinstance(turns, int) else 2
            )
            yield words.format(count=turns)
        if move.uses and isinstance(uses := self._figure(move.uses), int):
            left = max(uses - fighter.used.get(tally_key(move.key, self.key), 0), 0)
            yield ngettext("{count} use left", "{count} uses left", left).format(count=left)
        if move.entries == "carried":
            yield _("{count} in the bag").format(count=fighter.items.get(self.key, 0))

    def _figure(self, rule: Rule) -> int | str:
        """Its formula, if it depends on what is not known yet."""
        unknown = {"incoming", *([self.move.input.key] if self.move.input and self.input is None else [])}
        names = veils.names_read(self.move, [rule], self.entry)
        if not any(
            name.owner in ("target", "attack") or (not name.owner and name.key in unknown) for name in names
        ):
            with suppress(FormulaError):
                return self.scope.whole(rule)
        return self._written(rule)

    # What it does

    def deeds(self) -> Iterator[str]:
        """Those of its usual outcome, taken to be the last that does anything."""
        move = self.move
        usual = [one.then for one in move.outcomes if not all(step.on_self for step in one.then)]
        steps = next(reversed(usual or [one.then for one in move.outcomes if one.then]), ())
        if sides := {"enemies": _("all enemies"), "allies": _("the whole side")}.get(move.target):
            yield sides
        if move.repeat and (count := self._figure(move.repeat)) != 1:
            yield _("number of blows: {count}").format(count=count)
        for step in steps:
            if (happens := self._happens(step)) is not False and (words := self._step(step)):
                words = (
                    _("{change} for oneself").format(change=words)
                    if step.on_self and move.target != "self"
                    else words
                )
                yield words if happens else _("sometimes {change}").format(change=words)

    def _happens(self, step: Step) -> bool | None:
        """None unless its entry alone decides."""
        if not step.condition:
            return True
        if all(name.owner == "action" for name in veils.names_read(self.move, [step.condition], self.entry)):
            with suppress(FormulaError):  # as when it rolls
                return bool(self.scope.work(step.condition))
        return None

    def _step(self, step: Step) -> str:
        if step.amount:
            amount, unit = self._written(step.amount), self.rules.gauges[step.key].label
            return (
                ""
                if _NOTHING.fullmatch(amount)
                else f"{'+' if step.kind == 'gain' else '−'}{amount}\u00a0{unit}"
            )
        if not (key := self.entry.texts[step.key] if step.from_entry and self.entry else step.key):
            return ""
        effect = self.rules.effects[key].label
        return effect if step.kind == "add" else _("removes {effect}").format(effect=effect)

    # Formulas

    def _written(self, rule: Rule) -> str:
        """In brackets if it has signs."""
        text, is_loose = self._spelt(rule, MOST_LETTERS)
        return "(…)" if len(text) > MOST_LETTERS else f"({text})" if is_loose else text

    def _spelt(self, rule: Rule, room: int) -> tuple[str, bool]:
        """With values and fields written out, and whether it needs brackets. It stops once past `room`."""
        formula, text = rule.formula, ""
        at, end = formula.root.span
        is_loose = isinstance(formula.root, tree.Arithmetic | tree.Comparison | tree.Logic | tree.Not)
        for node in formula.root.walk():
            if isinstance(node, tree.Name | tree.Lookup) and node.span[0] >= at and len(text) <= room:
                text += formula.text[at : node.span[0]].translate(_SIGNS)
                words, loose = self._name(node, room - len(text) - 1)
                if node is formula.root:
                    return words, loose
                is_first_of_a_sum = not text and formula.text[node.span[1] :].lstrip().startswith(
                    ("+", "-", "−")
                )
                text, at = text + (f"({words})" if loose and not is_first_of_a_sum else words), node.span[1]
        return text + formula.text[at:end].translate(_SIGNS), is_loose

    def _name(self, name: tree.Name | tree.Lookup, room: int) -> tuple[str, bool]:
        rules, move = self.rules, self.move
        if isinstance(name, tree.Lookup):
            return rules.tables[name.table.key].label, False
        if name.owner == "target":
            return _("target's {name}").format(name=self._label(name)), False
        row, key = self.entry, name.key
        if name.field:
            row, key = self.fighter.profile.gear.get(name.key) or rules.gear[name.key].empty, name.field
        if row and (name.field or name.owner == "action"):
            return (
                (rules.spelt(row.texts[key]), False)
                if key in row.texts
                else self._spelt(row.rules[key], room)
            )
        if not name.owner and key in move.values:
            return self._spelt(move.values[key], room)
        return self._label(name), False

    def _label(self, name: tree.Name) -> str:
        rules, move, key = self.rules, self.move, name.key
        if name.field:
            return f"{rules.gear[key].label} › {rules.gear[key].fields[name.field].label}"
        words = {
            "level": pgettext("in a formula", "Level"),
            "round": pgettext("in a formula", "Round"),
            "incoming": pgettext("in a formula", "Incoming"),
        }
        named = {**rules.stats, **rules.gauges, **rules.effects, **rules.dice}
        named |= {move.input.key: move.input} if move.input else {}
        if key in named or key in words:
            return named[key].label if key in named else words[key]
        stem = key.removesuffix("_max")
        return f"{rules.gauges[stem].label} max" if stem in rules.gauges else rules.value_label(move, key)
