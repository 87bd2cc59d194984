"""The five kinds of post, as players may see the combat at its newest step."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from ...audiences import log
from ...audiences.scene import Scene
from ...models import Combat, Step
from ...narration.lines import Line, Text, fill
from ...records.digest import dice_of, digest_of
from ...services.undoing import PLAYED
from . import chapters, sections
from .chapters import Chapter
from .document import Block, Post, Row, row
from .sections import labelled, link, runs_of, story


@dataclass(frozen=True)
class Draft:
    post: Post
    chapter: Chapter


class Writer:
    """Writes in the active language. `absolute` turns a path into an address."""

    def __init__(
        self,
        combat: Combat,
        absolute: Callable[[str], str],
        copied: Collection[int] = (),
        *,
        repeat: bool = False,
    ) -> None:
        # A GM who holds results back posts them before publishing them.
        self.scene = Scene(combat, gm=False, step=combat.head)
        self.combat, self.absolute, self.copied, self.repeat = combat, absolute, copied, repeat

    def result(self, number: int) -> Draft:
        chapter = chapters.of_round(self.scene, number, self.copied, repeat=self.repeat)
        over = self.scene.state.round > number
        mark = (
            pgettext("mark", "end of round {round}") if over else pgettext("mark", "round {round} under way")
        )
        lines, after = self._lines(chapter.steps), self._lines(chapter.after)
        # The step that closes a round opens the next; the GM's last words on the round go between the two.
        opening = [line for line in lines if line.round > number]
        epilogue = list(takewhile(lambda line: line.tone == "story", after)) if opening else after
        blocks = [
            story([line for line in lines if line.round == number] + epilogue),
            story(opening + after[len(epilogue) :], _("Start of round {round}").format(round=number + 1)),
            *self._standing([*chapter.steps, *chapter.after][-1]),
            Block([self._round_link(number)]),
        ]
        return self._draft(
            _("Round {round}").format(round=number), mark.format(round=number), blocks, chapter
        )

    def opening(self) -> Draft:
        chapter = chapters.of_opening(self.scene)
        start = chapter.steps + chapter.after
        told = [step for step in start if step.kind != "join"]
        seal = [
            labelled(_("Sealed dice:"), self.combat.seal),
            row(_("This is the SHA-256 of the secret behind every die. Anyone can check them at the end.")),
            link(_("Follow the combat in its log"), self.absolute(self.combat.log_url)),
        ]
        blocks = [story(self._lines(told)), *self._standing(start[-1]), Block(seal)]
        return self._draft(_("The combat begins"), pgettext("mark", "opening"), blocks, chapter)

    def late(self) -> Text:
        """The names of the players whom the round is waiting for."""
        scene, state = self.scene, self.scene.state
        if state.question:
            asked = dict.fromkeys(choice.fighter for choice in scene.system.choices(state))
        else:
            due = (one.id for one in sections.still_to_play(scene) if one.id not in state.acted)
            asked = dict.fromkeys(one for one in due if not scene.intents[one].actions)
        return sections.names(state.fighter(one) for one in asked if scene.intents[one].seat.for_player)

    def reminder(self) -> Draft:
        number = self.scene.state.round
        sentence = fill(_("Round {round} is waiting for: {names}."), round=number, names=self.late())
        rows = [Row([runs_of(sentence)]), *self._deadline()]
        rows.append(link(_("Follow the combat in its log"), self.absolute(self.combat.log_url)))
        return self._draft(_("Reminder"), pgettext("mark", "reminder"), [Block(rows)], Chapter([]))

    def correction(self) -> Draft:
        undos, chapter = chapters.of_correction(self.scene)
        blocks = self._undone(undos)
        for number, lines in groupby(self._lines(chapter.steps), lambda line: line.round):
            blocks.append(story(lines, _("Round {round}").format(round=number)))
        blocks += [*self._standing([*undos, *chapter.steps][-1]), Block([self._round_link(undos[-1].round)])]
        return self._draft(_("Correction"), pgettext("mark", "correction"), blocks, chapter)

    def _undone(self, undos: list[Step]) -> list[Block]:
        """A round undone from its first turn is named; anything less is quoted, since it has no name."""
        state = self.scene.history.state(undos[-1])
        numbers = {number for undo in undos for number in undo.discards} - set(self.scene.withheld)
        steps = list(self.combat.steps.filter(number__in=numbers).order_by("number"))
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
        back = Row([runs_of(fill(sentence, round=state.round, names=acted))])
        return [
            Block(rounds),
            story(quoted, _("This no longer counts either:") if rounds else _("This no longer counts:")),
            Block([back, row(_("What was undone stays in the log, and playing again gives the same dice."))]),
        ]

    def closing(self) -> Draft:
        scene, combat = self.scene, self.combat
        chapter = chapters.of_ending(scene, self.copied, repeat=self.repeat)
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
        blocks = [*self._last_rounds(chapter), *sections.gauges(scene), Block(proof)]
        # No post follows, and this one must not change by being opened: it leaves no bookmark.
        unmarked = Chapter([], left_out=chapter.left_out)
        return self._draft(_("The end"), pgettext("mark", "end of the combat"), blocks, unmarked)

    def _last_rounds(self, chapter: Chapter) -> list[Block]:
        played = {step.round for step in chapter.steps if step.kind in PLAYED}
        titles = {number: _("Round {round}").format(round=number) for number in played}
        by_title = groupby(self._lines(chapter.steps), lambda line: titles.get(line.round, ""))
        return [story(lines, title) for title, lines in by_title]

    def _draft(self, subject: str, mark: str, blocks: list[Block], chapter: Chapter) -> Draft:
        return Draft(Post(self.combat.title, subject, mark, blocks), chapter)

    def _lines(self, steps: Iterable[Step]) -> list[Line]:
        return [line for step in steps for line in log.lines_of(self.scene, step)]

    def _standing(self, step: Step) -> list[Block]:
        """Everyone's gauges after this step, and who plays next."""
        then = Scene(self.combat, gm=False, step=step)
        current = then.state.round == self.scene.state.round and not self.scene.state.ended
        if current and then.state.round <= self.combat.replayed_until and not then.state.acted:
            again = _("Round {round} will be played again.").format(round=then.state.round)
            return [*sections.gauges(then), Block([row(again)])]
        due = current and len(then.state.standing_sides()) > 1 and sections.still_to_play(then)
        return [*sections.gauges(then), Block(sections.next_up(then) + (self._deadline() if due else []))]

    def _deadline(self) -> list[Row]:
        published = self.combat.published
        if not published or published.round_after != self.scene.state.round:
            return []  # a round's clock starts when it is published
        deadline = timezone.localtime(self.combat.deadline)
        when = date_format(deadline, pgettext("date format", "l, F j, g:i a"))
        return [row(_("Deadline: {when} ({zone}).").format(when=when, zone=deadline.tzname()))]

    def _round_link(self, number: int) -> Row:
        url = self.absolute(f"{self.combat.log_url}?round={number}#round-{number}")
        return link(_("Round {round} in the log").format(round=number), url)
