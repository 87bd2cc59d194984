"""A reading as the GM checks it: each finding beside what is already declared."""

from dataclasses import asdict, dataclass, field

from django.core import signing
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from rpgcombat.rules import codec
from rpgcombat.rules.state import Fighter

from ....audiences.scene import Scene
from ....models import Combat, Declaration
from ....services import pasting
from ....services.declaring import why_closed_to_posts
from ....services.forum_names import given_names
from ..own_line import comparable
from ..reader import Reading
from ..results import MAX_LINE, Answer, Doubt, Finding, Queue
from ..roster import Roster


@dataclass(frozen=True)
class Option:
    label: str
    value: str = ""


@dataclass
class ReviewRow:
    fighter: int
    name: str
    line: str
    question: str
    poster: str = ""
    is_stance: bool = False
    options: list[Option] = field(default_factory=list)
    checked: bool = False
    settled: str = ""
    """Why there is nothing to accept."""
    change: str = ""
    cautions: list[str] = field(default_factory=list)


def roster_of(scene: Scene) -> Roster:
    seats = {fighter.id: scene.history.seat(fighter) for fighter in scene.state.present()}
    names = pasting.other_names(list(seats.values()))
    players = scene.combat.seats.filter(for_player=True)
    given = given_names([seat for seat in seats.values() if seat.for_player])
    for pk, *owners in players.values_list(
        "pk", "character__owner__username", "character__owner__forum_name"
    ):
        names[pk] = [*names.get(pk, ()), *filter(None, (given.get(pk), *owners))]
    return Roster(
        scene.combat.system,
        scene.state,
        scene.state.round,
        undone_until=scene.combat.replayed_until,
        title=scene.combat.title,
        slug=scene.combat.slug,
        other_names={fighter: names[seat.pk] for fighter, seat in seats.items()},
        reserve=[seat.reserve_name for seat in scene.history.reserves(scene.state)] if scene.gm else [],
        run_by_gm={fighter for fighter, seat in seats.items() if not seat.for_player},
        gms=[member.username for member in (scene.combat.gm, *scene.combat.co_gms.all()) if member]
        if scene.gm
        else [],
    )


def signer(combat: Combat, what: str) -> signing.Signer:
    """What is accepted is exactly what was shown, and nothing of the paste is kept meanwhile."""
    return signing.Signer(salt=f"combats.paste.{what}.{combat.pk}")


class Review:
    def __init__(self, scene: Scene, roster: Roster, reading: Reading, last: dict[str, str] | None) -> None:
        """`last` is the `summary` of the paste before, if the page still has it."""
        self.scene, self.roster, self.last = scene, roster, last
        self.summary: dict[str, str] = {}
        self._own_lines = {(one.fighter, one.line) for one in reading.findings}
        self.rows = [self._row(finding) for finding in reading.findings]

    def _row(self, finding: Finding) -> ReviewRow:
        fighter = self.scene.state.find(finding.fighter)
        name = fighter.name if fighter else finding.poster
        row = ReviewRow(finding.fighter, name, finding.line, finding.question(self.roster.system))
        if fighter and finding.answers and finding.answers[0].stance:
            return self._stance_row(row, finding, fighter)
        answers = dict.fromkeys([*finding.answers, *self._free_actions(finding)])
        row.options = [self._option(finding, answer) for answer in answers if self._is_open(answer)]
        if fighter:
            self._compare(row, finding, fighter)
            if later := Truncator(" ".join(one.text for one in finding.sequel)).chars(MAX_LINE):
                row.cautions.append(_("A later post of this player says: {text}").format(text=later))
        elif any(self._was_accepted(finding, one) for one in self.scene.intents):
            row.settled = _("Already answered")
        elif row.options:
            row.poster = finding.poster
        return row

    def _stance_row(self, row: ReviewRow, finding: Finding, fighter: Fighter) -> ReviewRow:
        chosen, key = self.scene.intents[fighter.id].seat.stance, f"stance {fighter.id}"
        self.summary[key] = row.line
        # Pasting again must not undo what was changed by hand since.
        row.is_stance, row.checked = True, not (chosen and self.last and self.last.get(key) == row.line)
        row.options = [self._option(finding, answer) for answer in finding.answers]
        in_force = chosen if finding.doubt else chosen or self.scene.system.default_stance(fighter)
        if same := [self._option(finding, one) for one in finding.answers if one.stance == in_force]:
            row.settled, row.options = _("Already set"), same
        elif chosen:
            replaces = _("Would replace the present defence: {stance}")
            row.cautions.append(replaces.format(stance=self._stance_name(chosen)))
        return row

    def _free_actions(self, finding: Finding) -> list[Answer]:
        """Any question can be answered with the player's own words, for the GM to rule on."""
        if not finding.doubt or not finding.attempt:
            return []
        free = (self.scene.system.action_type(do="free", text=finding.attempt),)
        fighters = [finding.fighter] if finding.fighter else finding.whose
        return [Answer(one, free) for one in fighters if not self.roster.interpreters[one].refusal(free)]

    def _is_open(self, answer: Answer) -> bool:
        state = self.scene.state
        return not why_closed_to_posts(self.scene.combat, state, state.fighter(answer.fighter), gm=True)

    def _was_accepted(self, finding: Finding, fighter_id: int) -> bool:
        """For a post of nobody that we know. Another player may have written the very same line."""
        declaration = self.scene.intents[fighter_id].declaration
        is_from_it = bool(declaration and declaration.is_chosen and declaration.line == finding.line != "")
        return is_from_it and (fighter_id, finding.line) not in self._own_lines

    def _compare(self, row: ReviewRow, finding: Finding, fighter: Fighter) -> None:
        intent = self.scene.intents[fighter.id]
        proposed = () if finding.doubt else finding.answers[0].actions
        accepted = bool(intent.declaration and intent.declaration.line == finding.line != "")
        if finding.doubt != Doubt.NOTHING and finding.line:
            self._note_change(row, fighter, proposed)
        if proposed and proposed == comparable(self.roster, fighter, intent.declared):
            row.settled = _("Already declared")
        elif finding.doubt and accepted and intent.declared:
            row.settled, proposed = _("Already answered"), intent.declared
        elif finding.doubt in (Doubt.NOTHING, Doubt.SPOILER) and intent.declared:
            row.cautions.append(_("Declared: {action}").format(action=self._words(fighter, intent.declared)))
        elif closed := why_closed_to_posts(self.scene.combat, self.scene.state, fighter, gm=True):
            row.settled = closed
        else:
            # Pasting again must not undo what was changed by hand since.
            row.checked = bool(proposed) and not accepted
            row.cautions += self._cautions(fighter, accepted=accepted)
        if row.settled:
            row.options = [Option(self._words(fighter, proposed))] if proposed else []

    def _note_change(self, row: ReviewRow, fighter: Fighter, proposed: Queue) -> None:
        intent = self.scene.intents[fighter.id]
        now = self._words(fighter, proposed) or row.line
        key, line_key = str(fighter.id), f"line {fighter.id}"
        if key in self.summary:
            return
        self.summary |= {key: now, line_key: row.line}
        if self.last and key in self.last:
            # One line may be a question in one paste and a proposal in the next.
            before = now if self.last.get(line_key) == row.line else self.last[key]
        elif intent.declaration and intent.declaration.line:
            same = bool(proposed) and proposed == comparable(self.roster, fighter, intent.declared)
            before = now if same or intent.declaration.line == row.line else intent.declaration.line
        else:
            pasted = any(one.declaration and one.declaration.line for one in self.scene.intents.values())
            is_new = self.last is not None or (pasted and proposed)  # a question may have been left aside
            row.change = _("New since the last paste") if is_new else ""
            return
        if before != now:
            row.change = _("Changed since the last paste, which had: {action}").format(action=before)

    def _cautions(self, fighter: Fighter, *, accepted: bool) -> list[str]:
        intent, cautions = self.scene.intents[fighter.id], []
        replaces: dict[str, str] = {
            Declaration.Source.PLAYER: _("Would replace what was declared on the player's page: {action}"),
            Declaration.Source.GM: _("Would replace what the GM declared: {action}"),
            Declaration.Source.POST: _("Would replace what was read before: {action}"),
        }
        if intent.declared:
            cautions.append(replaces[intent.source].format(action=self._words(fighter, intent.declared)))
        if accepted:
            cautions.append(_("This line was accepted before, and the declaration was changed since."))
        return cautions

    def _option(self, finding: Finding, answer: Answer) -> Option:
        scene, intent = self.scene, self.scene.intents[answer.fighter]
        acceptance = pasting.Acceptance(
            fighter=answer.fighter,
            actions=codec.dump(list(answer.actions)),
            line=finding.line,
            round=scene.state.round,
            step=scene.step.number,
            replaces=intent.declaration.revision if intent.declaration else 0,
            answers_question=bool(finding.doubt),
            poster=finding.poster,
            stance=answer.stance,
            replaces_stance=intent.seat.stance,
        )
        label = self._words(intent.fighter, answer.actions)
        if answer.stance:
            label = _("Defence: {stance}").format(stance=self._stance_name(answer.stance))
        elif [action.do for action in answer.actions] == ["free"]:
            label = _("Free action: {text}").format(text=Truncator(label).chars(70))
        if not finding.fighter:
            label = _("{name}: {action}").format(name=intent.fighter.name, action=label)
            if intent.declared not in ((), answer.actions):
                instead = _("{action} (instead of {declared})")
                label = instead.format(action=label, declared=self._words(intent.fighter, intent.declared))
        value = signer(scene.combat, "choice").sign_object(asdict(acceptance), compress=True)
        return Option(label, value)

    def _stance_name(self, stance: str) -> str:
        return self.scene.presenter.stance_name(self.scene.state, stance)

    def _words(self, fighter: Fighter, actions: Queue) -> str:
        return ", ".join(self.scene.presenter.describe(self.scene.state, fighter, one) for one in actions)
