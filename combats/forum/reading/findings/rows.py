"""One finding for each fighter whose player posted, whatever the post says, and the questions left over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from rpgcombat.community.names import fold
from rpgcombat.rules.flight import FLEE

from ..actions.statements import Said
from ..page.posts import RE, Post, Zone
from ..results import MAX_ANSWERS, Answer, Doubt, Finding, Meaning
from ..roster import Roster
from ..text.sentences import Place, Sentence
from ..text.terms import Role
from .attribution import Attribution, attribute
from .choice import choose
from .stances import stance_in

MAX_STRAYS = 20
_UNABLE = (Doubt.NOT_OWNED, Doubt.REFUSED, Doubt.UNUSUAL)


def findings_in(posts: list[Post], roster: Roster, gms: set[str]) -> list[Finding]:
    """In the order of the posts. `gms` are those seen posting for us."""
    said = attribute(posts, roster)
    findings = [one for fighter in roster.interpreters for one in _of_fighter(said, posts, roster, fighter)]
    silent = [one for one in roster.players if all(finding.fighter != one for finding in findings)]
    staff = {fold(name) for name in (*gms, *roster.gms)}
    nameless = list(said.nameless.items())[: -3 * MAX_STRAYS : -1]

    def likely_authors(post: Post, own: Said) -> list[int]:
        declares = any(sentence.place == Place.SUMMARY for sentence, _clauses in own)
        return [] if fold(post.poster) in staff else silent or (roster.players if declares else [])

    strays = (_stray(roster, post, own, likely_authors(post, own)) for post, own in nameless)
    findings += islice(filter(None, strays), MAX_STRAYS)
    return sorted(findings, key=lambda one: _position(one, said.order))


def _position(finding: Finding, order: dict[Sentence, int]) -> tuple[int, int]:
    """That of its last sentence, then of the fighter's name, since one sentence may tell of several."""
    terms = (term for sentence in finding.sentences for term in sentence.terms)
    names = (term.start for term in terms if finding.fighter in term.fighters)
    return order[finding.sentences[-1]] if finding.sentences else len(order), next(names, 0)


def _of_fighter(said: Attribution, posts: list[Post], roster: Roster, fighter: int) -> Iterator[Finding]:
    def finding(sentences: list[Sentence], meaning: Meaning) -> Finding:
        answers = [Answer(fighter, queue) for queue in meaning.queues]
        return Finding(fighter, sentences, answers, meaning.doubt, meaning.refusal)

    interpreter, own = roster.interpreters[fighter], said.own.get(fighter, [])
    written = [post for post in posts if fighter in post.fighters and post not in said.nameless]
    choice, ending = choose(roster, fighter, own), _ending(own)
    if written and written[-1].closed_spoiler and not (choice and choice.sentences[-1].post is written[-1]):
        shown = [one for one in ending if one.post is written[-1]]
        yield finding(shown, Meaning(choice.meaning.queues if choice else [], Doubt.SPOILER))
    elif choice and not (choice.meaning.doubt == Doubt.MARGIN and ending and ending[-1].place >= Place.NOTE):
        later = [one for one in ending if one.post is not choice.sentences[-1].post and one.post.headed]
        yield replace(finding(*choice), sequel=later)
    elif written or any(_looks_like_an_action(sentence) for sentence, clauses in own if clauses):
        queues = interpreter.open_on(frozenset(one for sentence in ending for one in sentence.named()))
        if flees := any(sentence.has(Role.FLIGHT) for sentence in ending):
            queues = interpreter.allowed([*((one.action,) for one in interpreter.entries_of(FLEE)), *queues])
        doubt = Doubt.UNCLEAR if queues and (flees or ending[-1].place) else Doubt.NOTHING
        yield finding(ending, Meaning(queues, doubt))
    if stance := stance_in(own, fighter, roster.round):
        yield stance
    # Another player's word does not undo the fighter's own, but the GM should hear of it.
    heard = choose(roster, fighter, said.hearsay.get(fighter, []))
    if heard and not heard.meaning.doubt and not (choice and choice.meaning.queues == heard.meaning.queues):
        yield finding(heard.sentences, Meaning(heard.meaning.queues, Doubt.OTHER_AUTHOR))


def _looks_like_an_action(sentence: Sentence) -> bool:
    """For a line with no known author: "Brann escagasse le Loup A."."""
    denied = sentence.has(Role.NOT) and len(sentence.clauses) == 1 and sentence.place < Place.NOTE
    says_more = sentence.place >= Place.NOTE or (sentence.place and sentence.has(Role.AIMED, Role.VERB))
    says_more = says_more or any(one.has(Role.FLIGHT) and one.is_asserted for one in sentence.clauses)
    return bool(says_more) and sentence.has(Role.SUBJECT) and not denied and not sentence.has(Role.LOOK)


def _ending(said: Said) -> list[Sentence]:
    """What stands where the last post's action would be."""
    own = [one for one, _clauses in said if one.post is said[-1][0].post and one.line.zone != Zone.MARGIN]
    worded = [one for one in own if not one.is_small_talk or one.has(Role.NAME)]
    return [one for one in worded if one.place == Place.SUMMARY][-3:] or (worded or own)[-1:]


def _stray(roster: Roster, post: Post, said: Said, likely: list[int]) -> Finding | None:
    """A post of nobody that we know: its action is offered to those who could do it as it is said."""
    fighters = post.fighters or roster.players or roster.interpreters
    tried = sorted(fighters, key=lambda one: one not in likely)[:12]
    choices = {one: it for one in tried if (it := choose(roster, one, said[-40:]))}
    poster = "" if post.fighters or any(one.has(Role.SUBJECT) for one, _clauses in said) else post.poster
    whose = sorted(post.fighters) or likely[:MAX_ANSWERS]
    able = {one: it.meaning for one, it in choices.items() if it.meaning.doubt not in _UNABLE}
    answers = [Answer(one, queue) for one, meaning in able.items() for queue in meaning.queues][:MAX_ANSWERS]
    for sentences, meaning in choices.values():
        aimed = sentences[-1].has(Role.NAME, Role.THING) and sentences[-1].unknown <= 1
        if aimed or sentences[-1].place >= Place.NOTE or not meaning.doubt:
            return Finding(0, sentences, answers, Doubt.WHO, poster=poster, whose=whose)
    if post.closed_spoiler:
        return Finding(0, _ending(said), [], Doubt.SPOILER, poster=poster, whose=whose)
    if post.headed and whose and not RE["advert"].match(post.poster or said[0][0].text):
        return Finding(0, _ending(said), [], Doubt.WHOSE_POST, poster=poster, whose=whose)
    return None
