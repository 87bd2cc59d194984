"""What the reader gives back, and every reason to ask rather than propose."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Action

from ...systems.registry import presenter_for
from .text.sentences import Place, Sentence

Queue = tuple[Action, ...]
MAX_ANSWERS = 8
MAX_LINE = 300
MAX_TEXT = 500


class Doubt(Enum):
    """Each value is the question that the GM reads."""

    UNCLEAR = _("This may be outside the rules, or only the story. What is the action?")
    STORY = _("Is this an action, or only the story?")
    CONDITION = _("This depends on a condition. What is the action?")
    UNDECIDED = _("The player does not seem to have decided. What is the action?")
    QUESTION = _("This is put as a question. Is it the action?")
    WITHDRAWN = _("The action seems to have been taken back. Does it stand?")
    AMENDED = _("The action seems to have been amended. Which is meant?")
    REPEATED = _("The action seems to be repeated. How many times?")
    POINTS = _("The action points do not match the actions. Which is meant?")
    WHICH_ACTION = _("Which action is meant?")
    WHICH_TARGET = _("Which target is meant?")
    WHICH_STANCE = _("Which defence is meant?")
    NOT_OWNED = _("That is not on this fighter's sheet. What is the action?")
    UNUSUAL = _("That is an unusual target for this action. Is it meant?")
    REFUSED = _("The rules refuse this. {reason}")
    TWO_ACTIONS = _("Several actions were found. Which counts?")
    SEQUEL = _("This follows another action, which was not found. Is it the only one?")
    WHO = _("Whose action is this?")
    WHOSE_POST = _("The author of this post is not known. Is it a player's action?")
    OTHER_AUTHOR = _("This is in another player's post. Does it count?")
    QUOTED = _("This may be part of a quote. Does it count?")
    MARGIN = _("This seems to be in a signature, or outside any post. Does it count?")
    OTHER_ROUND = _("This may be for another round. Does it count?")
    OTHER_COMBAT = _("This may be for another combat. Does it count?")
    SPOILER = _("This post has a closed spoiler. Open the spoiler, then copy the page again.")
    NOTHING = _("No action was found in this post.")


@dataclass(frozen=True)
class Meaning:
    """With no `doubt`, exactly one queue. Otherwise the likely ones that the rules allow."""

    queues: list[Queue]
    doubt: Doubt | None = None
    refusal: Refusal | None = None


@dataclass(frozen=True)
class Answer:
    """A fighter's actions, or else its stance."""

    fighter: int
    actions: Queue = ()
    stance: str = ""


@dataclass(frozen=True)
class Finding:
    """A proposal, which has one answer and no `doubt`; or a question, with its likely answers."""

    fighter: int
    """0 if that is the question."""
    sentences: Sequence[Sentence]
    answers: list[Answer]
    doubt: Doubt | None = None
    refusal: Refusal | None = None
    poster: str = ""
    """The name over the post, if it is no fighter's."""
    whose: Sequence[int] = ()
    """The fighters whose post it may be."""
    sequel: Sequence[Sentence] = ()
    """The end of a later post by the same player, which seems to change nothing."""

    @property
    def line(self) -> str:
        """A post ends with its action, so a long line keeps its end."""
        lines = (one.text if one.place == Place.STORY else one.line.text for one in self.sentences)
        line = " / ".join(dict.fromkeys(lines))
        return line if len(line) <= MAX_LINE else f"…{line[-MAX_LINE:]}"

    def question(self, system: str) -> str:
        """Nothing for a proposal."""
        reason = presenter_for(system).refusal_text(self.refusal) if self.refusal else ""
        return str(self.doubt.value).format(reason=reason) if self.doubt else ""

    @property
    def attempt(self) -> str:
        """The player's words, for a free action."""
        changed = self.doubt in (Doubt.WITHDRAWN, Doubt.AMENDED, Doubt.TWO_ACTIONS)
        words = (one.text for one in self.sentences if not changed or one.line is self.sentences[-1].line)
        return Truncator(" ".join(words).lstrip(" ,:;").rstrip()[: MAX_TEXT * 2]).chars(MAX_TEXT)
