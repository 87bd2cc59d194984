"""Reads a paste: see docs/reading-posts.md. A question is fine; a wrong action read in silence is not."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ...systems import presenter_for
from . import html, markup
from .claims import Claim, claims_in
from .marks import Page, present_part
from .meanings import MAX_ANSWERS, Meaning, Queue
from .posts import posts_in
from .roster import Roster
from .statements import Weight
from .verdicts import Verdict, verdicts

MAX_MEGABYTES = 2
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_LINE = 300
_MAX_STRAYS = 20

QUESTIONS = {
    "unclear": gettext_lazy("Some of this was not understood. What is the action?"),
    "story": gettext_lazy("Is this an action, or only the story?"),
    "question": gettext_lazy("This is put as a question. Is it the action?"),
    "withdrawn": gettext_lazy("The action seems to have been taken back. Does it stand?"),
    "amended": gettext_lazy("The action seems to have been amended. Which is meant?"),
    "repeated": gettext_lazy("The action seems to be repeated. How many times?"),
    "points": gettext_lazy("The action points do not match the actions. Which is meant?"),
    "order": gettext_lazy("A defence is not taken from a post. Set it by hand if it has changed."),
    "which_action": gettext_lazy("Which action is meant?"),
    "which_target": gettext_lazy("Which target is meant?"),
    "not_owned": gettext_lazy("That is not on this fighter's sheet. What is the action?"),
    "unusual": gettext_lazy("That is an unusual target for this action. Is it meant?"),
    "two_actions": gettext_lazy("Several actions were found. Which counts?"),
    "sequel": gettext_lazy("This follows another action, which was not found. Is it the only one?"),
    "who": gettext_lazy("Whose action is this?"),
    "other_author": gettext_lazy("This is in another player's post. Does it count?"),
    "quoted": gettext_lazy("This may be part of a quote. Does it count?"),
    "margin": gettext_lazy("This seems to be in a signature, or outside any post. Does it count?"),
    "earlier_round": gettext_lazy("This may be for another round. Does it count?"),
    "spoiler": gettext_lazy(
        "This post has a spoiler and no action. Open the spoiler, then copy the page again."
    ),
    "nothing": gettext_lazy("No action was found in this post."),
}


@dataclass(frozen=True)
class Answer:
    fighter: int
    actions: Queue


@dataclass(frozen=True)
class Finding:
    """A proposal, which has one answer and no `question`; or a question, with its likely answers."""

    fighter: int
    """0 if that is the question."""
    line: str
    answers: list[Answer]
    question: str = ""
    poster: str = ""
    """The name over the post, if it is no fighter's."""


@dataclass(frozen=True)
class Reading:
    findings: list[Finding]
    """In the order of the posts."""
    warnings: list[str]


def too_large() -> str:
    return _("This paste is too large: the limit is {limit} MB. Copy only the last posts.").format(
        limit=MAX_MEGABYTES
    )


def read(paste: str, roster: Roster, *, is_html: bool = False) -> Reading:
    text = html.text_of(paste) if is_html else markup.without_controls(paste)
    page = present_part(posts_in(markup.lines_of(text), roster.lexicon.authors))
    by_fighter: dict[int, list[Claim]] = defaultdict(list)
    strays: dict[tuple[str, str], Claim] = {}
    for claim in claims_in(page, roster):
        if len(claim.fighters) == 1:
            by_fighter[min(claim.fighters)].append(claim)
        elif _is_worth_asking(claim):
            strays[claim.post.poster, claim.line] = claim
    found = [
        (verdict.claims[-1].place, _finding(roster, fighter, verdict, stale=_is_stale(page, roster)))
        for fighter, claims in by_fighter.items()
        for verdict in verdicts(roster.interpreters[fighter], claims)
    ]
    found += [(claim.place, _stray(roster, claim)) for claim in list(strays.values())[-_MAX_STRAYS:]]
    found.sort(key=lambda pair: pair[0])
    return Reading([finding for _place, finding in found], _warnings(page, roster, len(strays)))


def _is_stale(page: Page, roster: Roster) -> bool:
    return roster.round is not None and page.after_round not in (None, roster.round - 1)


def _is_worth_asking(claim: Claim) -> bool:
    statement = claim.statement
    if statement.doubt == "withdrawn" or statement.weight <= Weight.FAINT:
        return False
    return statement.weight == Weight.FORMAL or statement.first_person or not statement.doubt or claim.is_own


def _finding(roster: Roster, fighter: int, verdict: Verdict, *, stale: bool) -> Finding:
    meaning = verdict.meaning
    if stale and not meaning.doubt:
        meaning = Meaning(meaning.queues, "earlier_round")
    if meaning.refusal:
        reason = presenter_for(roster.system).refusal_text(meaning.refusal)
        question = _("The rules refuse this. {reason}").format(reason=reason)
    else:
        question = str(QUESTIONS.get(meaning.doubt, QUESTIONS["unclear"])) if meaning.doubt else ""
    lines = " / ".join(dict.fromkeys(_shortened(claim.line) for claim in verdict.claims))
    return Finding(fighter, lines, [Answer(fighter, queue) for queue in meaning.queues], question)


def _stray(roster: Roster, claim: Claim) -> Finding:
    """An action of nobody that we know: offered to those who could do it as it is said."""
    clauses = claim.statement.clauses
    players = [one for one in roster.interpreters if one not in roster.run_by_gm]
    candidates = (sorted(claim.fighters) or players) if clauses else []
    meanings = ((one, roster.interpreters[one].meaning(clauses)) for one in candidates)
    answers = (
        Answer(fighter, queue)
        for fighter, meaning in meanings
        if meaning.doubt not in ("not_owned", "refused", "unusual")
        for queue in meaning.queues
        if not any(map(roster.interpreters[fighter].is_unusual, queue))
    )
    poster = "" if claim.post.fighters or claim.statement.subject else claim.post.poster
    question = str(QUESTIONS["who" if clauses else claim.statement.doubt])
    return Finding(0, _shortened(claim.line), list(islice(answers, MAX_ANSWERS)), question, poster)


def _shortened(line: str) -> str:
    """A post ends with its action, so a long line keeps both its ends."""
    if len(line) <= MAX_LINE:
        return line
    return f"{Truncator(line[:MAX_LINE]).chars(MAX_LINE // 3)} {line[-MAX_LINE * 2 // 3 :]}"


def _warnings(page: Page, roster: Roster, strays: int) -> list[str]:
    warnings = []
    if _is_stale(page, roster):
        if page.after_round:
            text = _("The last results on this page are those of round {old}, and we are in round {new}.")
        else:
            text = _("This page has the opening post but no results, and we are in round {new}.")
        advice = _("Copy the topic's last page, or confirm each action.")
        warnings.append(f"{text.format(old=page.after_round, new=roster.round)} {advice}")
    elif page.after_round is None and (roster.round or 0) > 1 and sum(one.headed for one in page.posts) > 1:
        warnings.append(
            _("The last results are not on this page. Check that these posts are for this round.")
        )
    if page.overshot:
        warnings.append(_("Where one of our own posts starts is unclear, so all above its end was left out."))
    if strays > _MAX_STRAYS:
        warnings.append(_("Many actions have no known author. Only the last ones are shown."))
    return warnings
