"""Whom a free action is likely to be aimed at, by the names in its text."""

from .roster import Roster
from .text.terms import Role


def likely_targets(roster: Roster) -> list[int]:
    """For the open question: the enemies that the player names, or else the allies, or else the usual one."""
    state, question = roster.state, roster.state.question
    assert question
    actor = state.fighter(question.fighter)
    if question.kind != "ruling":
        return [actor.id]
    enemies = [one.id for one in state.enemies(actor)]
    enemies.sort(key=lambda one: one != actor.last_target)
    allies = [one.id for one in state.present() if one.side == actor.side and one is not actor]
    for among in (enemies, allies):
        if named := set(_named(roster, question.text, among)):
            return sorted(named)
    return enemies[:1]


def _named(roster: Roster, text: str, among: list[int]) -> list[int]:
    """ "Les loups" are all the wolves. "Le loup" is the first, unless the text tells which elsewhere."""
    terms = (term for line in text.splitlines() for term in roster.lexicon.terms_in(line))
    names = sorted((term for term in terms if term.has(Role.NAME)), key=lambda term: len(term.fighters))
    found: list[int] = []
    for name in names:
        meant, word = [one for one in among if one in name.fighters], name.text.split()[0].lower()
        as_spelt = any(word in roster.state.fighter(one).name.lower() for one in meant)
        if word.endswith(("s", "x")) and not as_spelt:
            found += meant
        elif name.fighters.isdisjoint(found):
            found += meant[:1]
    return found
