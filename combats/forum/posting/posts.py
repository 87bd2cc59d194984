"""Writes the posts, as players may see the combat at its newest step. `news` chooses what each one tells."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from rpgcombat.community.dates import written_date
from rpgcombat.community.markup.document import Block, Post, PostRow, row

from ...audiences import log
from ...audiences.pace import why_paused
from ...audiences.scene import Scene
from ...history import History
from ...models import PLAYED, Combat, Step, StepKind
from ...narration.lines import Line, Text, fill
from ...records.digest import dice_of, digest_of
from ...services.copying import Contents
from . import sections
from .news import ARRIVALS, before_first_turn
from .sections import labelled, link, runs_of, story


@dataclass(frozen=True)
class Chapter:
    """A post's `Contents`, read from the database. `then` is the combat as the post leaves it."""

    then: Scene
    told: list[Step]
    retracted: list[Step]

    @property
    def opens(self) -> bool:
        return any(step.kind == StepKind.CREATE for step in self.told)

    @property
    def turns(self) -> list[Step]:
        """Removing the last fighter who had yet to play ends a round too."""
        return [step for step in self.told if step.kind in PLAYED or step.round_after > step.round]

    def subject(self) -> str:
        state, turns = self.then.state, self.turns
        if state.ended:
            return _("The end")
        if self.retracted:
            return _("Correction")
        if turns and turns[0].round < turns[-1].round:
            return _("Rounds {first} to {last}").format(first=turns[0].round, last=turns[-1].round)
        if turns:
            return _("Round {round}").format(round=turns[0].round)
        if self.opens:
            return _("The combat begins")
        return (_("Round {round}") if state.acted else _("Before round {round}")).format(round=state.round)

    def mark(self) -> str:
        """The reader drops what players wrote above an opening or a round's end: no other post has those."""
        state = self.then.state
        if state.ended:
            return pgettext("mark", "end of the combat")
        if any(step.round_after > step.round for step in self.told):
            return pgettext("mark", "end of round {round}").format(round=state.round - 1)
        if self.retracted:
            return pgettext("mark", "correction")
        if self.opens and not self.turns:
            return pgettext("mark", "opening")
        return pgettext("mark", "round {round} under way").format(round=state.round)


class Writer:
    """Writes in the active language. `absolute` turns a path into an address."""

    def __init__(
        self,
        combat: Combat,
        absolute: Callable[[str], str],
        history: History | None = None,
        step: Step | None = None,
    ) -> None:
        """By default at the newest step: a GM who holds results back posts them before publishing them."""
        self.scene = Scene(combat, gm=False, step=step or combat.head, history=history)
        self.combat, self.absolute = combat, absolute

    def post(self, contents: Contents) -> Post:
        step = self.combat.steps.get(number=contents.at)
        then = Scene(self.combat, gm=False, step=step, history=self.scene.history)
        chapter = Chapter(then, self._steps(contents.tells), self._steps(contents.retracts))
        blocks = [
            *self._correction(chapter.retracted),
            *self._story(chapter),
            *sections.gauges(then),
            *([self._proof()] if then.state.ended else [*self._next_up(chapter), self._links(chapter)]),
        ]
        return Post(self.combat.title, chapter.subject(), chapter.mark(), blocks)

    def late(self) -> Text:
        """The names of the players whom the round is waiting for."""
        return sections.names(map(self.scene.state.fighter, self.scene.awaited.holding_up))

    def reminder(self) -> Post:
        number = self.scene.state.round
        sentence = fill(_("Round {round} is waiting for: {names}."), round=number, names=self.late())
        rows = [PostRow([runs_of(sentence)]), *self._deadline()]
        rows.append(link(_("Follow the combat in its log"), self.absolute(self.combat.log_url)))
        return Post(self.combat.title, _("Reminder"), pgettext("mark", "reminder"), [Block(rows)])

    def _steps(self, numbers: list[int]) -> list[Step]:
        return list(self.combat.steps.filter(number__in=numbers))

    def _lines(self, steps: Iterable[Step]) -> list[Line]:
        """Not the log's, which hides a step undone before it was published, even if the forum has read it."""
        return [line for step in steps for line in log.narrated(self.scene, step)]

    def _correction(self, steps: list[Step]) -> list[Block]:
        """A round undone from its first turn is named; anything less is quoted, since it has no name."""
        if not steps:
            return []
        earlier = self.combat.steps.filter(number__lt=steps[0].number).exclude(kind=StepKind.UNDO)
        back_to = earlier.exclude(number__in=log.undone_numbers(self.scene)).latest("number")
        state = self.scene.history.state(back_to)
        whole = [
            step for step in steps if step.kind in PLAYED and (step.round > state.round or not state.acted)
        ]
        void = _("The results of round {round} no longer count.")
        rounds = [row(void.format(round=number)) for number in sorted({step.round for step in whole})]
        quoted = [replace(line, working=[]) for line in self._lines(one for one in steps if one not in whole)]
        sentence = (
            _("The combat goes back to the middle of round {round}, after the turns of: {names}.")
            if state.acted
            else _("The combat goes back to the start of round {round}.")
        )
        acted = sections.names(map(state.fighter, dict.fromkeys(state.acted)))
        back = PostRow([runs_of(fill(sentence, round=state.round, names=acted))])
        return [
            Block(rounds),
            story(quoted, _("This no longer counts either:") if rounds else _("This no longer counts:")),
            Block([back, row(_("What was undone stays in the log, and playing again gives the same dice."))]),
        ]

    def _story(self, chapter: Chapter) -> list[Block]:
        # The first arrivals are the roster, which every post has.
        start = before_first_turn(chapter.told) if chapter.opens else []
        steps = [step for step in chapter.told if step not in start or step.kind not in ARRIVALS]
        if not chapter.turns:
            return [story(self._lines(steps), _("Since then:") if chapter.retracted else "")]
        last = chapter.turns[-1]
        cut = steps.index(last) + 1
        lines, after = self._lines(steps[:cut]), self._lines(steps[cut:])
        # The step that closes a round opens the next; the GM's last words on the round go between the two.
        opening = [line for line in lines if line.round > last.round]
        epilogue = list(takewhile(lambda line: line.tone == "story", after)) if opening else after
        played = (line for line in lines if line.round <= last.round)
        rounds = {number: list(group) for number, group in groupby(played, lambda line: line.round)}
        rounds.setdefault(last.round, []).extend(epilogue)
        ended = chapter.then.state.ended
        title = _("Round {round}") if len(rounds) > 1 or chapter.retracted or ended else ""
        next_title = "" if ended else _("Start of round {round}").format(round=last.round + 1)
        return [
            *(story(group, title.format(round=number)) for number, group in rounds.items()),
            story(opening + after[len(epilogue) :], next_title),
        ]

    def _next_up(self, chapter: Chapter) -> list[Block]:
        then = chapter.then
        if chapter.retracted and then.state.round < chapter.retracted[0].round:
            return []  # the correction above has named a later round as the one to play
        current = then.state.round == self.scene.state.round and not self.scene.state.ended
        if current and then.state.round <= self.combat.replayed_until and not then.state.acted:
            return [Block([row(_("Round {round} will be played again.").format(round=then.state.round))])]
        due = current and len(then.state.standing_sides()) > 1 and sections.still_to_play(then)
        return [Block(sections.next_up(then) + (self._deadline() if due else []))]

    def _links(self, chapter: Chapter) -> Block:
        """The forum's first post has the seal, even if rounds were played before it."""
        seal = [
            labelled(_("Sealed dice:"), self.combat.seal),
            row(_("This is the SHA-256 of the secret behind every die. Anyone can check them at the end.")),
        ]
        if chapter.opens and not chapter.turns:
            return Block([*seal, link(_("Follow the combat in its log"), self.absolute(self.combat.log_url))])
        number = chapter.turns[-1].round if chapter.turns else chapter.then.state.round
        return Block([*(seal if chapter.opens else []), self._round_link(number)])

    def _proof(self) -> Block:
        scene, combat = self.scene, self.combat
        dice, counts = dice_of(scene), log.interventions(scene)
        rolled = ngettext("{count} die was rolled.", "{count} dice were rolled.", len(dice))
        proof = [
            row(rolled.format(count=len(dice))),
            row(_("Undos: {undos}. Changes by the GM: {changes}.").format(**vars(counts))),
            labelled(_("Digest of the dice:"), digest_of(dice)),
            labelled(_("The seal:"), combat.seal),
            labelled(_("The secret:"), scene.heading.secret),
            link(_("Check the dice"), self.absolute(reverse("combats:dice", args=[combat.slug]))),
            link(_("The log and its summary"), self.absolute(combat.log_url)),
        ]
        return Block(proof)

    def _deadline(self) -> list[PostRow]:
        published = self.combat.published
        if not published or published.round_after != self.scene.state.round:
            return []  # a round's clock starts when it is published
        if self.combat.pause:
            return [row(why_paused(self.scene))]
        if self.combat.moves_by_itself and not self.combat.on_the_clock:
            return []
        deadline = timezone.localtime(self.combat.deadline)
        when = written_date(deadline, pgettext("date format", "l, F j, g:i a"))
        return [row(_("Deadline: {when} ({zone}).").format(when=when, zone=deadline.tzname()))]

    def _round_link(self, number: int) -> PostRow:
        url = self.absolute(f"{self.combat.log_url}?round={number}#round-{number}")
        return link(_("Round {round} in the log").format(round=number), url)
