"""Gathers what clauses say into drafts: a verb, something to act with, and the fighters named."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..phrasebook import CAST, DRINK, FREE, GIVE_TO_USE, PASS, RUSH, USE, Aside, Kind, Verb
from ..text.clauses import Clause
from ..text.terms import Role, Term

_JOINS = (Role.THEN, Role.AND)


@dataclass
class Draft:
    """One action, as far as the words go."""

    verb: Verb | None = None
    thing: Term | None = None
    targets: list[frozenset[int]] = field(default_factory=list)
    """For each name, the fighters that it may stand for."""
    nearby: frozenset[int] = frozenset()
    """Those named around it, whom it may be for if it has no target."""
    roles: set[Role] = field(default_factory=set)
    """Those of its words."""
    times: int = 1
    number: int | None = None
    figures: list[tuple[int, bool]] = field(default_factory=list)
    """Each number that it may be declared with, and whether nothing else can be meant by it."""
    speech: str = ""
    asides: list[tuple[Aside, object]] = field(default_factory=list)

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def named(self) -> frozenset[int]:
        return frozenset[int]().union(*self.targets)

    @property
    def has_head(self) -> bool:
        return self.has(Role.HEAD, Role.WEAPON)

    @property
    def is_firm(self) -> bool:
        return bool(self.thing or (self.verb and not self.verb.weak))

    @property
    def moves(self) -> bool:
        return bool(self.verb and self.verb.does == (Kind.MOVE,))

    @property
    def is_unclear(self) -> bool:
        """Whether its words are too weak to be sure that they mean an action of the rules."""
        if self.verb and self.verb.does == ("wait",):
            wordy = self.verb.weak and self.has(Role.UNKNOWN) and not self.has(Role.LABEL, Role.ROUND)
            return bool(self.targets or self.thing) or wordy or self.has(Role.FEIGNED)
        if self.has(Role.WEAPON) and not self.is_firm and not self.has(Role.FEIGNED):
            aimed = self.has(
                Role.VERB, Role.BODY, Role.ONTO, Role.ARROW, Role.TARGET, Role.RECEIVE, Role.WITH
            )
            return self.has(Role.UNKNOWN) and not aimed
        return self.has(Role.FEIGNED) or (self.has(Role.LOOSE) and not self.is_firm)

    @property
    def is_definite(self) -> bool:
        return self.is_firm or self.number is not None or (bool(self.targets) and not self.is_unclear)

    @property
    def is_an_action(self) -> bool:
        if self.verb is FREE and not self.thing:
            return bool(self.speech)
        if self.thing or self.verb in (DRINK, PASS):
            return True
        is_enough = self.is_firm and self.verb not in (CAST, USE, GIVE_TO_USE)
        aimed = self.targets or self.has(Role.PRONOUN) or self.number is not None
        armed = self.has(Role.WEAPON) and self.has(Role.WITH, Role.ONTO) and not self.has(Role.UNKNOWN)
        armed |= self.has(Role.WEAPON) and self.has(Role.BODY)
        return is_enough or (self.has_head and bool(aimed or armed))


def drafts_in(clauses: list[Clause]) -> list[Draft]:
    drafts, link = [Draft()], Role.COMMA
    for clause in clauses:
        link = link if clause.link == Role.COLON else clause.link
        for index, draft in enumerate(_drafts_of(clause)):
            last = drafts[-1]
            if not draft.has_head:
                drafts += _complete(last, draft, clause)
            elif not last.has_head and _stands_alone(last, draft):
                drafts[-1] = draft
            elif not last.is_an_action and last.has_head:  # "Je lève ma hache et…"
                drafts[-1] = replace(draft, roles=draft.roles | (last.roles & {Role.WEAPON}))
            elif _are_one(last, draft, Role.THEN if index else link):
                _merge(last, draft)
            elif not (link == Role.PURPOSE and last.is_firm and (last.targets or not draft.thing)):
                # Unlike "… pour protéger Ysée", "troque sa Carapace pour un Soin" names a second action.
                drafts.append(draft)
    drafts = [draft for draft in drafts if draft.is_an_action]
    # "Attaque le Loup A et attend la suite."
    return [one for one in drafts if one.is_definite] if any(one.is_firm for one in drafts) else drafts


def _stands_alone(before: Draft, draft: Draft) -> bool:
    """ "Il rejoint Ysée et boit sa potion", "et se soigne": the friend named before is no target."""
    is_for_oneself = draft.verb is DRINK or (draft.has(Role.TURNED) and not draft.has(Role.PRONOUN))
    return bool(before.targets) and (is_for_oneself or (draft.verb is USE and before.has(Role.CARE)))


def _complete(last: Draft, draft: Draft, clause: Clause) -> list[Draft]:
    """A clause with no head gives the target or a detail of the last action, or has it done again."""
    is_a_field = Role.TARGET in clause.label or clause.has(Role.TARGET, Role.ARROW)
    is_plain = is_a_field or not clause.has(Role.UNKNOWN, Role.PRETEND, Role.LOOK, Role.STUNT, Role.DOWN)
    if not is_plain:
        draft.roles, draft.times = draft.roles & {Role.ONESELF, Role.NOUN}, 1
    if last.targets and draft.targets and draft.targets != last.targets:
        if is_plain and clause.link in _JOINS:
            return [replace(last, targets=draft.targets, times=draft.times, roles=set(last.roles))]
        if is_plain and not clause.has(Role.FOE, Role.PREPOSITION):
            last.roles.add(Role.FEIGNED)  # "Joli tir sur le Loup A, Brann"
        if is_plain or (clause.link in _JOINS and not clause.has(Role.LOOK)):
            last.targets += draft.targets  # a second target, which makes it a question
    elif is_plain or not draft.targets:
        names_its_target = last.thing and (is_a_field or clause.link == Role.OPEN)
        if draft.targets and last.has(Role.NOUN) and not names_its_target:
            last.roles.add(Role.FEIGNED)  # "Tape sur son bouclier / Cible : Loup A"
        draft.roles &= {Role.ONESELF, Role.MAGIC, Role.NOUN if is_a_field else Role.CARE}
        _merge(last, draft)
    return []


def _merge(last: Draft, draft: Draft) -> None:
    # In "sort sa potion et la boit", the pronoun is no target.
    roles = last.roles | (draft.roles - {Role.PRONOUN} if last.thing else draft.roles)
    if last.has_head and draft.has_head and Role.PASSING not in last.roles & draft.roles:
        roles.discard(Role.PASSING)
    last.verb, last.thing = _verb_of_both(last.verb, draft.verb), last.thing or draft.thing
    last.targets, last.asides = last.targets or draft.targets, last.asides + draft.asides
    last.times, last.number = max(last.times, draft.times), draft.number if draft.verb else last.number
    last.figures = last.figures + draft.figures
    last.roles, last.speech = roles, last.speech or draft.speech


def _are_one(last: Draft, draft: Draft, link: Role) -> bool:
    """ "Fonce sur le Loup A et le frappe", "Attaque / Sort : Brasier"."""
    if _conflict(last, draft) or (last.is_firm and not draft.is_firm and draft.is_unclear):
        return False
    leads_up = last.verb is CAST and not last.thing  # "Pose les mains sur Brann et lui lance un Soin."
    if link in (Role.OPEN, Role.PURPOSE) or (leads_up and draft.has(Role.PRONOUN)):
        return True
    same_verb = draft.verb and last.verb is draft.verb and (last.targets or not draft.verb.does[1:])
    again = same_verb or (last.thing and draft.thing)
    is_whole = last.is_firm and (last.targets or (last.thing and last.verb))
    is_new = draft.thing or draft.targets or (draft.verb and not draft.has(Role.PRONOUN))
    return not again and not (is_whole and is_new and (link in _JOINS or (last.thing and draft.verb)))


def _conflict(last: Draft, draft: Draft) -> bool:
    targets_differ = last.targets and draft.targets and last.targets != draft.targets
    has_a_goal = last.thing or last.targets or last.number is not None
    walks = (draft.moves and has_a_goal) or (last.moves and draft.thing)
    differ = targets_differ or _other_thing(last, draft.thing) or not _agree(last.verb, draft.verb)
    return bool(differ or walks or last.speech or draft.speech)


def _other_thing(draft: Draft, thing: Term | None) -> bool:
    return bool(draft.thing and thing and draft.thing.things != thing.things)


def _agree(one: Verb | None, other: Verb | None) -> bool:
    if not one or not other or FREE in (one, other):
        return True
    return not set(one.does).isdisjoint(other.does) and {one, other} != {DRINK, RUSH}


def _verb_of_both(one: Verb | None, other: Verb | None) -> Verb | None:
    """The one that says the most, or else the later."""
    vague = {FREE: 4, RUSH: 3, PASS: 3, CAST: 2, USE: 2}
    return min(filter(None, (other, one)), key=lambda verb: vague.get(verb, not verb.sets), default=None)


def _drafts_of(clause: Clause) -> Iterator[Draft]:
    draft, indirect = Draft(), list[frozenset[int]]()
    is_bare = not clause.has(Role.UNKNOWN, Role.AMOUNT, Role.STOCK)
    for before, term, following in zip(
        [Term(), *clause.terms], clause.terms, [*clause.terms[1:], Term()], strict=False
    ):
        verb, thing = term.verb if term.has(Role.VERB) else None, term if term.has(Role.THING) else None
        if not _agree(draft.verb, verb) and term.has(Role.WEAK):
            continue
        if _other_thing(draft, thing) or (not _agree(draft.verb, verb) and draft.is_an_action):
            yield replace(draft, targets=draft.targets or indirect)
            draft, indirect = Draft(), []
        if term.has(Role.HEAD):
            # What was said before the head is not what it is aimed at.
            draft.roles -= {Role.NOUN} if term.has(Role.PASSING, Role.THING) else {Role.NOUN, Role.PASSING}
            draft.verb = _verb_of_both(draft.verb, verb) if _agree(draft.verb, verb) else verb
            draft.thing = thing or draft.thing
        if term.has(Role.AIMED) or (term.has(Role.NAME) and draft.moves):
            named = indirect if term.has(Role.INDIRECT) else draft.targets
            if term.fighters not in named:
                named.append(term.fighters)
        _take_detail(draft, term, following)
        if term.has(Role.NUMBER) and not term.has(Role.TIMES, Role.ARTICLE, Role.NAME):
            draft.figures.append((term.number, is_bare or before.has(Role.HEAD)))
    if draft.thing and Role.TARGET in clause.label:  # in a table, its target has a cell of its own
        draft.roles.add(Role.NOUN)
    yield replace(draft, targets=draft.targets or (indirect if draft.verb is not DRINK else []))


def _take_detail(draft: Draft, term: Term, following: Term) -> None:
    draft.roles |= term.roles
    if term.aside and (value := term.aside.value or following.speech):
        draft.asides.append((term.aside, value))
    elif term.aside and draft.targets:
        draft.roles.add(Role.VARIANT)
    elif term.verb is FREE:
        draft.speech = following.speech
    elif term.has(Role.TIMES):
        draft.times = min(max(term.number, 1), 9)
    elif term.has(Role.NUMBER) and draft.moves and not term.has(Role.AMOUNT):
        draft.number = term.number
