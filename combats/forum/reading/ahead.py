"""What counts for this round although our results follow it: they were undone, or the post says so."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .page.posts import RE, Post, Zone
from .page.rounds import Page
from .roster import Roster
from .text.sentences import sentences_in
from .text.terms import Role

_MAX_POSTS, _MAX_SENTENCE = 100, 300
"""More than a real page or sentence holds. They bound the time that a huge paste takes."""


def written_ahead(page: Page, roster: Roster) -> Iterator[Post]:
    searched = set(page.earlier[-_MAX_POSTS:])
    for post in page.earlier if roster.round else ():
        if post.round == roster.round and roster.undone_until >= (post.round or 0):
            yield post
            continue
        part = _for_this_round(post, roster) if post.round == page.last_results and post in searched else None
        later = (one for one in page.posts[-_MAX_POSTS:] if one.fighters & post.fighters)
        if part and not (part.is_a_plan and not all(_is_chatter(one, roster) for one in later)):
            yield part


def _for_this_round(post: Post, roster: Roster) -> Post | None:
    """All that follows a title such as "Tour 3 :", or else a sentence that gives an action for that round.

    "Prochain tour" may be only a plan, so that post stays in its own round and is asked about.
    """
    mention, lines = None, [line for line in post.lines if line.zone != Zone.MARGIN]
    for index, line in enumerate(lines):
        for clause in re.finditer(r"[^.!?,;(]+", line.text):
            numbered = (it := RE["round"].match(clause[0])) and int(it[1]) == roster.round and it
            if not (named := numbered or RE["next_round"].search(clause[0])):
                continue
            part, start = replace(post, closed_spoiler=False, is_a_plan=not numbered), clause.start()
            stands_alone = line is not lines[-1] and RE["round_alone"].fullmatch(line.text[:40])
            if stands_alone or RE["after_a_title"].match(clause[0], named.end()):
                return replace(part, lines=[replace(line, text=line.text[start:]), *lines[index + 1 :]])
            sentence = re.split(r"(?<=[.!?]) ", line.text[start : start + _MAX_SENTENCE])[0]
            mention = replace(part, lines=[replace(line, text=sentence)])
    return mention if mention and _states_an_action(mention, roster) else None


def _is_chatter(post: Post, roster: Roster) -> bool:
    sentences = sentences_in(post, partial(roster.terms_in, authors=post.fighters))
    own = (one for one in sentences if one.line.zone != Zone.MARGIN)
    return all(one.has(Role.COURTESY) and not one.has(Role.HEAD, Role.STUNT) for one in own)


def _states_an_action(post: Post, roster: Roster) -> bool:
    """Unlike "je garde mon Soin pour le prochain tour"."""
    sentences = sentences_in(post, partial(roster.terms_in, authors=post.fighters))
    return any(clause.is_asserted and clause.has(Role.HEAD) for one in sentences for clause in one.clauses)
