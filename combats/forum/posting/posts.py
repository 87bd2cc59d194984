"""Writes the posts, as players may see the combat at its newest step. `news` chooses what each one tells."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from rpgcombat.community.dates import written_date
from rpgcombat.community.markup.document import Block, Post, PostRow, Run, row

from ...audiences import log
from ...audiences.pace import why_paused
from ...audiences.scene import Scene
from ...history import History
from ...models import PLAYED, Combat, PostStyle, Step, StepKind
from ...narration.lines import Line, Text, fill
from ...records import posted_card
from ...records.digest import dice_of, digest_of
from ...services.copying import Contents
from ...services.forum_names import forum_names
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

    @property
    def round(self) -> int:
        return self.turns[-1].round if self.turns else self.then.state.round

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
        self.log, self.style = absolute(combat.log_url), PostStyle.current()

    def post(self, contents: Contents) -> Post:
        step = self.combat.steps.get(number=contents.at)
        then = Scene(self.combat, gm=False, step=step, history=self.scene.history)
        chapter = Chapter(then, self._steps(contents.tells), self._steps(contents.retracts))
        blocks = [
            *self._correction(chapter.retracted),
            *self._story(chapter),
            *self._picture(chapter),
            *sections.gauges(then, self.style.gauges),
            *(self._proof() if then.state.ended else [*self._next_up(chapter), *self._links(chapter)]),
        ]
        return Post(self.combat.title, chapter.subject(), chapter.mark(), blocks, chapter.round, self.log)

    def late(self) -> Text:
        """The names of the players whom the round is waiting for."""
        return sections.names(map(self.scene.state.fighter, self.scene.awaited.holding_up))

    def late_on_the_forum(self) -> dict[int, str]:
        """By fighter, the name of its player. Empty if the site does not know it."""
        scene = self.scene
        seats = {one: scene.history.seat(scene.state.fighter(one)) for one in scene.awaited.holding_up}
        known = forum_names(list(seats.values()))
        return {fighter: known[seat.pk] for fighter, seat in seats.items()}

    def reminder(self) -> Post:
        number = self.scene.state.round
        sentence = fill(_("Round {round} is waiting for: {names}."), round=number, names=self.late())
        called = dict.fromkeys(filter(None, self.late_on_the_forum().values()))
        mentions = [run for name in called for run in (Run(name, "mention"), Run(" "))]
        rows = [PostRow([runs]) for runs in (runs_of(sentence), mentions) if runs] + self._deadline()
        rows.append(link(_("Follow the combat in its log"), self.log))
        return Post(
            self.combat.title, _("Reminder"), pgettext("mark", "reminder"), [Block(rows)], number, self.log
        )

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
        heading = _("This no longer counts either:") if rounds else _("This no longer counts:")
        return [
            Block(rounds),
            sections.retracted(quoted, heading),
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

    def _picture(self, chapter: Chapter) -> list[Block]:
        """Of the last round that the post finishes."""
        closing = [step for step in chapter.told if step.round_after > step.round]
        then = chapter.then
        if self.style.has_image and then.state.ended:
            url = self.absolute(
                reverse("combats:card", args=[self.combat.slug], query={"step": then.step.number})
            )
            return [sections.picture(url, then.state.round)]
        if not (self.style.has_image and closing):
            return []
        # With what the GM changed afterwards, as the gauges beside it, unless the next round is under way.
        number, step = closing[-1].round, then.step if closing[-1] == chapter.turns[-1] else closing[-1]
        return [sections.picture(self.absolute(posted_card.address(self.combat, number, step)), number)]

    def _links(self, chapter: Chapter) -> list[Block]:
        """The forum's first post has the seal, even if rounds were played before it."""
        to_the_log = (
            link(_("Follow the combat in its log"), self.log)
            if chapter.opens and not chapter.turns
            else self._round_link(chapter.round)
        )
        return [
            *([sections.seal(self.combat.seal)] if chapter.opens else []),
            Block([to_the_log], role="links"),
        ]

    def _proof(self) -> list[Block]:
        scene, combat = self.scene, self.combat
        dice, counts = dice_of(scene), log.interventions(scene)
        rolled = ngettext("{count} die was rolled.", "{count} dice were rolled.", len(dice))
        counted = [
            row(rolled.format(count=len(dice))),
            row(_("Undos: {undos}. Changes by the GM: {changes}.").format(**vars(counts))),
        ]
        hashes = [
            labelled(_("Digest of the dice:"), digest_of(dice)),
            labelled(_("The seal:"), combat.seal),
            labelled(_("The secret:"), scene.heading.secret),
        ]
        links = [
            link(_("Check the dice"), self.absolute(reverse("combats:dice", args=[combat.slug]))),
            link(_("The log and its summary"), self.log),
        ]
        return [Block(counted), sections.hashes(hashes), Block(links, role="links")]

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
