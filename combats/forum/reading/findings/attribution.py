"""Sorts a page's sentences by the fighter whom they are about."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

from ..actions.statements import Said
from ..page.posts import Post, Zone
from ..roster import Roster
from ..text.clauses import Clause
from ..text.sentences import Place, Sentence, sentences_in
from ..text.terms import Role

_SOMEONE_ELSE = -1


@dataclass
class Attribution:
    own: dict[int, Said] = field(default_factory=lambda: defaultdict(list))
    """By fighter: what its player wrote, and what is said of it by name in posts of no known player."""
    hearsay: dict[int, Said] = field(default_factory=lambda: defaultdict(list))
    """By fighter: what other players state as its action."""
    nameless: dict[Post, Said] = field(default_factory=lambda: defaultdict(list))
    order: dict[Sentence, int] = field(default_factory=dict)


def attribute(posts: list[Post], roster: Roster) -> Attribution:
    found = Attribution()
    for post in posts:
        actor, announced, before = 0, False, len(found.order)
        for sentence in filter(_counts, sentences_in(post, partial(roster.terms_in, authors=post.fighters))):
            found.order[sentence] = len(found.order)
            # With no author to go by, a sentence that only adds to the one before is about the same fighter.
            adds = announced or sentence.listed or sentence.has(Role.CHANGE, Role.SECOND, Role.THEN, Role.IF)
            carried = actor if adds or not sentence.has(Role.HEAD) else 0
            default = min(post.fighters) if len(post.fighters) == 1 else carried
            by_actor: dict[int, list[Clause]] = defaultdict(list, {default: []})
            for clause in sentence.clauses:
                named = {default} if clause.actor is None else clause.actor & post.fighters or clause.actor
                by_actor[min(named) if len(named) == 1 else _SOMEONE_ELSE].append(clause)
            for one, clauses in by_actor.items():
                _list_for(found, roster, one, sentence, bool(clauses)).append((sentence, clauses))
            alone = sentence.named() if len(sentence.terms) - sentence.count(Role.COLON) == 1 else frozenset()
            announced = len(alone) == 1 and (not actor or alone <= roster.interpreters[actor].friends)
            actor = min(alone) if announced else max(list(by_actor)[-1], 0) or actor
        if post.poster and not post.fighters and len(found.order) == before:  # a closed spoiler, say
            found.nameless[post] = []
    return found


def _counts(sentence: Sentence) -> bool:
    """A line of a signature or of the page around counts only if it looks like a whole action."""
    whole = sentence.has(Role.HEAD) and sentence.has(Role.AIMED) and sentence.unknown <= 1
    signed = sentence.post.fighters or (not sentence.post.headed and sentence.has(Role.SUBJECT))
    return sentence.line.zone != Zone.MARGIN or bool(whole and signed and not sentence.post.closed_spoiler)


def _list_for(found: Attribution, roster: Roster, actor: int, sentence: Sentence, speaks: bool) -> Said:
    post, summary = sentence.post, sentence.place == Place.SUMMARY
    if actor <= 0:
        return found.nameless[post] if speaks and not (actor and post.fighters) else []
    if actor in post.fighters or (not post.fighters and (summary or actor not in roster.run_by_gm)):
        return found.own[actor]
    friend = post.fighters and actor in roster.interpreters[min(post.fighters)].friends
    stated = summary or (friend and sentence.place > Place.STORY)
    return found.hearsay[actor] if stated and sentence.unknown <= 1 else []
