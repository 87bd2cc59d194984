"""What a paste is read against: the fighters as they are now, and the names that they go by."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from django.utils.functional import cached_property

from rpgcombat.rules.state import Fighter, State

from ...systems.registry import presenter_for
from .actions.interpreter import Interpreter
from .phrasebook import AnyPhrasebook, Kind
from .text import clauses, patterns
from .text.clauses import Clause
from .text.lexicon import Lexicon
from .text.terms import Role, Term
from .text.words import keys_in


@dataclass
class Roster:
    system: str
    state: State[Fighter]
    round: int | None = None
    """None if any round's posts will do."""
    undone_until: int = 0
    """The last round that was played, then undone."""
    title: str = ""
    slug: str = ""
    other_names: Mapping[int, Sequence[str]] = field(default_factory=dict)
    reserve: Collection[str] = ()
    """Known only so that they are not taken for a typo."""
    run_by_gm: Collection[int] = ()
    gms: Collection[str] = ()
    """Their pseudonyms."""

    @property
    def players(self) -> list[int]:
        """Empty in a scenario, which does not say who plays whom."""
        return [one for one in self.interpreters if one not in self.run_by_gm] if self.gms else []

    @cached_property
    def phrasebook(self) -> AnyPhrasebook:
        return presenter_for(self.system).phrasebook_for(self.state)

    @cached_property
    def interpreters(self) -> dict[int, Interpreter]:
        return {one.id: Interpreter(self.phrasebook, self.state, one) for one in self.state.present()}

    @cached_property
    def lexicon(self) -> Lexicon:
        things = {entry.name for one in self.interpreters.values() for entry in one.entries}
        names: dict[str, frozenset[int]] = defaultdict(frozenset)
        for name in [
            *self.reserve,
            *(name for one in self.state.fighters if one.removed for name in one.names),
        ]:
            names[name] = frozenset()
        taken = {keys_in(fighter.name) for fighter in self.state.present()}
        for fighter in self.state.present():
            things.update(self.phrasebook.wielded(self.state, fighter, ()))
            known = (*fighter.former_names, *self.other_names.get(fighter.id, ()))
            others = (one for one in known if keys_in(one) not in taken)
            for name in (fighter.name, *others):
                names[name] |= {fighter.id}
        return Lexicon(self.phrasebook, names, sorted(things - {""}))

    @cached_property
    def telling(self) -> re.Pattern[str]:
        """Finds what a post's message holds, and its frame does not."""
        present = self.state.present()
        foes = (one.name for one in present if one.id in self.run_by_gm or one.side != present[0].side)
        return re.compile("|".join(["(?i)rpgcombat ?·|→|mon tour|son tour", *map(re.escape, foes)]))

    @cached_property
    def authors(self) -> Callable[[str], frozenset[int]]:
        """The fighters for whom a poster of this name speaks. No typo is forgiven in a pseudonym."""
        return lru_cache(maxsize=1024)(self._authors)

    def _authors(self, name: str) -> frozenset[int]:
        if len(name) >= 100:
            return frozenset()
        name, named = re.sub(r" ?[\[(].*[\])]$", "", name) or name, self.lexicon.fighters.exactly
        # An avatar with no picture shows the name's initial, as in "BBrann".
        return named(name) or named(re.sub(r"^([A-ZÀ-Ý])(?=\1)", "", name))

    @cached_property
    def clauses_in(self) -> Callable[[str, frozenset[int]], list[Clause]]:
        """For a sentence and its authors. They are kept, so do not change them."""
        return cache(lambda text, authors: clauses.clauses_in(self.terms_in(text, authors), frozenset()))

    def terms_in(self, line: str, authors: frozenset[int]) -> list[Term]:
        """As these fighters' player means them. If none is known, any fighter may be the author."""
        own = [self.interpreters[one] for one in authors or self.interpreters]
        kinds = {entry.name: one.kind(entry.action) for one in own for entry in one.entries}
        terms = self.lexicon.terms_in(line)
        for term in terms:
            owned = {kinds[name] for name in term.things if name in kinds}
            foe = authors and term.has(Role.NAME) and not term.fighters & own[0].friends
            cues = {
                Role.OWNED: owned,
                Role.GEAR: Kind.SWITCH in owned,
                Role.FOE: foe,
                Role.SELF: term.fighters & authors,
            }
            term.roles |= {role for role, holds in cues.items() if holds}
        patterns.apply(terms)
        return terms
