"""X19: checks each formula's names, types and dice, with all that it reads."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from ..formulas import kinds, tree
from ..formulas.kinds import NUMBER, TEXT, UNKNOWN, Kind, KindChecker, Signature
from ..formulas.mistakes import FormulaError, Mistake, Place
from ..formulas.tree import Name, Node
from .cursor import BROKEN, Findings
from .definitions import Definitions, Listed, Row
from .names import ROUND, Resolver
from .sites import Site, place_of, sites

MAX_OPERATIONS = 10_000


@dataclass
class Facts:
    """About something that a formula reads, with all that it reads in turn."""

    kind: Kind = UNKNOWN
    rolls: bool = False
    rolls_outside_values: bool = False
    needs_target: bool = False
    moves: bool = False
    """Whether it depends on a gauge's value, an effect or the round."""
    operations: int = 0
    """The fewest that reading it takes."""


@dataclass
class _Resolved:
    site: Site
    subjects: dict[Name, list[Place]] = field(default_factory=dict)
    """Without the names at fault."""


def check(rules: Definitions, rows: Iterable[Row], found: Findings) -> None:
    _Checker(rules, found).check(rows)


class _Checker:
    def __init__(self, rules: Definitions, found: Findings) -> None:
        self.rules, self.found, self.resolver = rules, found, Resolver(rules, found)
        self.facts = _plain_facts(rules)
        self.tables = {
            key: Signature([NUMBER] if one.thresholds else [TEXT] * one.keys, Kind(one.gives_text))
            for key, one in rules.tables.items()
        }

    def check(self, rows: Iterable[Row]) -> None:
        by_subject: dict[Place | None, list[_Resolved]] = {}
        for site in sites(self.rules, rows):
            by_subject.setdefault(site.defines, []).append(self._resolved(site))
        last = by_subject.pop(None, [])
        defining = {subject: all_ for subject, all_ in by_subject.items() if subject}
        for subject in self._in_order(defining):
            self.facts[subject] = _merged([self._check(one) for one in defining[subject]], subject)
        for one in last:
            self._check(one)
        self._check_modifiers()

    def _fault(self, site: Site, mistake: Mistake) -> None:
        self.found.add(replace(mistake, place=site.rule.place))

    def _resolved(self, site: Site) -> _Resolved:
        resolved, formula = _Resolved(site), site.rule.formula
        for name in formula.names:
            try:
                resolved.subjects[name] = self.resolver.subjects(name, formula, site.context)
            except FormulaError as error:
                self._fault(site, error.mistake)
        return resolved

    def _in_order(self, defining: dict[Place, list[_Resolved]]) -> list[Place]:
        """Each after those that it reads. Each circle is reported, then cut."""
        reads = {
            subject: dict.fromkeys(
                other
                for one in all_
                for found in one.subjects.values()
                for other in found
                if other in defining
            )
            for subject, all_ in defining.items()
        }
        while not self.found.is_full:
            try:
                return list(TopologicalSorter(reads).static_order())
            except CycleError as error:
                circle = error.args[1][::-1]
                reads[circle[0]].pop(circle[1])
                self._report_circle(circle, defining[circle[0]])
        return []

    def _report_circle(self, circle: list[Place], first: list[_Resolved]) -> None:
        one, name = next(
            (one, name) for one in first for name, found in one.subjects.items() if circle[1] in found
        )
        chain = " → ".join(map(_spelt, circle[:30]))
        self._fault(one.site, Mistake("circle", one.site.rule.formula.typed(name), 0, chain, (), name.span))

    def _of(self, one: _Resolved, name: Name) -> Facts:
        subjects = one.subjects.get(name, [])
        facts = [self.facts.get(subject, Facts()) for subject in subjects] or [Facts()]
        merged = facts[0] if len(facts) == 1 else _merged(facts, subjects[0])
        if len({each.kind.is_text for each in facts} - {None}) > 1:
            self._fault(one.site, Mistake("mixed", one.site.rule.formula.typed(name), span=name.span))
        return merged

    def _check(self, one: _Resolved) -> Facts:
        site, formula = one.site, one.site.rule.formula
        if formula is BROKEN:
            return Facts()
        read = {name: self._of(one, name) for name in formula.names}
        facts = Facts(
            rolls=formula.rolls or any(each.rolls for each in read.values()),
            rolls_outside_values=formula.rolls or any(each.rolls_outside_values for each in read.values()),
            needs_target=any(name.owner == "target" or each.needs_target for name, each in read.items()),
            moves=any(each.moves for each in read.values()),
            operations=_operations(formula.root, read),
        )
        try:
            checker = KindChecker(formula, lambda name: read[name].kind, self.tables)
            facts.kind = checker.expect(formula.root, UNKNOWN if site.may_be_text else NUMBER)
            _check_context(site, read)
            if facts.operations > MAX_OPERATIONS:
                facts.operations = 0  # or all that reads it would be reported too
                raise FormulaError(Mistake("too_much_work", limit=MAX_OPERATIONS))
        except FormulaError as error:
            self._fault(site, error.mistake)
            return Facts(facts.kind)
        return facts

    def _check_modifiers(self) -> None:
        for effect in self.rules.effects.values():
            for key, rule in effect.modifiers.items():
                if self.facts.get(("stats", key), Facts()).kind.is_text:
                    self.found.add(Mistake("no_number_stat", key, place=rule.place))


def _plain_facts(rules: Definitions) -> dict[Place, Facts]:
    """Of all that no formula defines."""
    facts: dict[Place, Facts] = {(key,): Facts(NUMBER) for key in ("level", "incoming", "input")}
    facts[ROUND] = Facts(NUMBER, moves=True)
    for key, stat in rules.stats.items():
        if not stat.formula:
            facts["stats", key] = Facts(Kind(bool(stat.choices), tuple(stat.choices.values())))
    for key in rules.gauges:
        facts["gauges", key], facts["gauges", key, "max"] = Facts(NUMBER, moves=True), Facts(NUMBER)
    facts |= {("effects", key): Facts(NUMBER, moves=True) for key in rules.effects}
    for key, die in rules.dice.items():
        texts = tuple(dict.fromkeys(rules.spellings[face] for face in die.faces if isinstance(face, str)))
        facts["dice", key] = Facts(Kind(bool(texts), texts), rolls=True, rolls_outside_values=True)
    lists: list[Listed] = [*rules.gear.values(), *rules.actions.values()]
    for listed in lists:
        for key, one in listed.fields.items():
            facts[*place_of(listed), "fields", key] = Facts(Kind(bool(one.choices), (*one.choices.values(),)))
    return facts


def _merged(all_: list[Facts], subject: Place) -> Facts:
    """A value is worked out once and then kept, so its dice and its operations are its own affair."""
    kind, is_value = all_[0].kind, subject[2:3] == ("values",)
    for other in all_[1:]:
        kind = kinds.either(kind, other.kind)
    return Facts(
        kind,
        rolls=any(each.rolls for each in all_),
        rolls_outside_values=not is_value and any(each.rolls_outside_values for each in all_),
        needs_target=any(each.needs_target for each in all_),
        moves=any(each.moves for each in all_),
        operations=0 if is_value or subject[0] == "gauges" else min(each.operations for each in all_),
    )


def _operations(node: Node, read: dict[Name, Facts]) -> int:
    if isinstance(node, Name):
        return 1 + read[node].operations
    sure = node.parts[:1] if isinstance(node, tree.If | tree.Logic) else node.parts
    return 1 + sum(_operations(part, read) for part in sure)


def _check_context(site: Site, read: dict[Name, Facts]) -> None:
    context, formula = site.context, site.rule.formula

    def refuse(code: str, nodes: Iterable[Node]) -> None:
        for node in nodes:
            raise FormulaError(Mistake(code, formula.typed(node), span=node.span))

    own_dice = [node for node in formula.root.walk() if isinstance(node, tree.Dice)] if formula.rolls else []
    if context.dice == "none":
        refuse("no_dice_here", [*own_dice, *(name for name in read if read[name].rolls)])
    if context.dice == "through_values":
        refuse("dice_need_a_value", [*own_dice, *(name for name in read if read[name].rolls_outside_values)])
    if context.is_for_all_targets:
        refuse("many_targets", (name for name in read if name.owner == "target" or read[name].needs_target))
    if context.is_on_joining:
        refuse("moves", (name for name in read if read[name].moves))
    fixed = formula.fixed
    if site.limit and fixed is not None and not isinstance(fixed, str) and fixed > site.limit[0]:
        raise FormulaError(Mistake(site.limit[1], formula.text, site.limit[0], span=formula.root.span))


def _spelt(subject: Place) -> str:
    if subject[0] == "gauges":
        return f"{subject[1]}_max"
    return f"{subject[1]}.{subject[3]}" if subject[0] == "gear" else str(subject[-1])
