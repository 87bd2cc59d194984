"""What is worth telling of a combat or a challenge now. It reads only what the public may see.

The outbox stores the keys of this news. Delivery asks for it again, and drops a key that is no longer there.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.community.dates import written_date
from rpgcombat.community.models import Member
from rpgcombat.rules.state import Fighter

from ..access import gms_of, referees_for
from ..audiences.scene import Scene
from ..awaiting import Need
from ..models import PLAYED, Combat, Kind, Pause
from ..models.challenges import Challenge, Duellist, StakesDecision
from ..naming import listed

logger = logging.getLogger(__name__)

MOST_CHALLENGES = 3
"""That a character is told of in a day, from one member, not counting those that became duels."""


class Topic(StrEnum):
    """The values are stored, in keys."""

    RESULTS = auto()
    END = auto()
    SILENCE = auto()
    DEFENCE = auto()
    TURN = auto()
    DAY_LEFT = auto()
    GM = auto()
    REFEREES = auto()
    ANSWERED = auto()
    STAKES = auto()
    CHALLENGE = auto()
    TEST = auto()


@dataclass(frozen=True)
class Reader:
    """Someone concerned, and the ids by which they may have asked to be told."""

    page: str
    """It may be a private link."""
    member: int | None = None
    character: int | None = None
    seat: int | None = None


@dataclass(frozen=True)
class News:
    topic: Topic
    event: str
    """Tells it from all other news of its topic."""
    title: str
    public_page: str
    sentence: str
    """In the language that was active."""
    readers: tuple[Reader, ...] = ()
    name: str = ""
    """Of the fighter or the character that it speaks to, if there is just one."""
    follows: str = ""
    """The key of other news. It is then told only where that was."""

    @property
    def key(self) -> str:
        return f"{self.topic}:{self.event}"


def of_combat(combat: Combat) -> list[News]:
    if combat.kind == Kind.TRAINING:
        return []
    return list(_CombatNews(combat).all())


def if_readable(combat: Combat) -> list[News]:
    """For the clock: one combat's fault must not silence the others."""
    try:
        return of_combat(combat)
    except (OperationalError, InterfaceError):  # a later try may work
        raise
    except Exception:
        logger.exception("The notices of combat %s could not be written.", combat.pk)
        return []


class _CombatNews:
    def __init__(self, combat: Combat) -> None:
        self.combat, self.scene = combat, Scene(combat, gm=False)
        self.state = self.scene.state
        # A round that is undone and played again is a new event.
        self.round = f"{self.state.round}@{combat.round_began_at.timestamp():.3f}"
        seats = combat.seats.filter(for_player=True)
        self.owners = dict(seats.values_list("pk", "character__owner"))

    def all(self) -> Iterator[News]:
        combat = self.combat
        if self.state.ended:
            yield from self.of_the_end()
            return
        if self.state.round > 1:
            results = _("The results of round {round} are out.").format(round=self.state.round - 1)
            yield self.for_players(Topic.RESULTS, self.round, results)
        if combat.gm_called_at:
            yield self.for_referees(f"call:{self.round}:{combat.gm_id}", _("A GM is called to this duel."))
        elif combat.kind == Kind.DUEL and combat.has_gm:
            yield self.for_players(Topic.ANSWERED, "", _("A GM has answered the call."))
        if combat.is_held:  # the public knows that much, and nothing of what comes next
            yield self.for_gms(f"held:{self.scene.step.number}", _("Results are waiting to be published."))
            return
        if combat.pause == Pause.SILENCE:
            paused = _(
                "Nobody has declared for two rounds, so the combat is paused. A declaration resumes it."
            )
            everyone = (*self.players(), *map(self.gm_reader, gms_of(combat)))
            yield self.news(Topic.SILENCE, self.round, paused, everyone)
        else:
            yield from self.asked_of_players()
        yield from self.asked_of_gms()

    def of_the_end(self) -> Iterator[News]:
        """It also concerns those who forfeited or left, whose sheets it may change."""
        combat, everyone = self.combat, self.readers(self.state.fighters)
        yield self.news(Topic.END, "", self.outcome(), everyone)
        if combat.awaits_approval:
            yield self.for_referees("stakes", _("The duel's stakes wait for a GM's approval."))
        elif combat.has_real_stakes and (decision := StakesDecision.objects.filter(combat=combat).first()):
            approved = _("A GM has approved the stakes: they have gone to the sheets.")
            refused = _("A GM has refused the stakes: no sheet changed.")
            yield self.news(Topic.STAKES, "", approved if decision.approved else refused, everyone)

    def asked_of_players(self) -> Iterator[News]:
        combat, state, awaited = self.combat, self.state, self.scene.awaited
        if awaited.need is Need.FIGHTERS and state.round == 1:  # the GM is still setting it up
            return
        if awaited.need is Need.ANSWER and combat.pause == Pause.BY_GM:  # nobody may answer yet
            return
        deadline = timezone.localtime(combat.deadline)
        day = written_date(deadline, pgettext("date of a deadline, in a notice", "l j F"))
        is_running = not combat.pause and deadline > timezone.now()
        until = " " + _("You have until the end of {day}.").format(day=day) if is_running else ""
        if awaited.need is Need.ANSWER:
            topic, moment = Topic.DEFENCE, f"{self.round}:{self.last_play()}"
            asked = _("A defence is asked of you.")
        else:
            topic, moment = Topic.TURN, self.round
            asked = _("It is your turn, in round {round}.").format(round=state.round)
        is_today = deadline.date() == timezone.localdate()
        late = _("It is the last day to play.") if is_today else _("One day is left to play.")
        withdrawn = _("A GM has withdrawn your declaration.")
        for fighter in map(state.fighter, awaited.holding_up):
            reader = (self.reader(fighter),)
            turn = f"{moment}:{fighter.id}:{state.place_left(fighter) or 0}"
            sentence, row = asked + until, self.scene.intents[fighter.id].declaration
            if row and topic is Topic.TURN and fighter.id in awaited.withdrawn:
                turn, sentence = f"{turn}:{row.revision}", f"{withdrawn} {sentence}"
            yield self.news(topic, turn, sentence, reader, fighter.name)
            if is_running:
                event = f"{combat.deadline.timestamp():.0f}:{fighter.id}"
                yield self.news(Topic.DAY_LEFT, event, late + until, reader, fighter.name)

    def asked_of_gms(self) -> Iterator[News]:
        combat, awaited = self.combat, self.scene.awaited
        if awaited.need is Need.RULING:
            yield self.for_gms(f"ruling:{self.round}:{self.last_play()}", _("A GM's ruling is needed."))
        elif awaited.need is Need.ENDING:
            yield self.for_gms(f"ending:{self.round}", _("The fight is decided. A GM can end the combat."))
        elif (
            awaited.need is Need.RESOLVING
            and awaited.declared
            and (combat.pause or not combat.moves_by_itself)
        ):
            ready = _("Everyone has declared. A GM can resolve round {round}.").format(round=self.state.round)
            yield self.for_gms(f"declared:{self.round}", ready)

    def outcome(self) -> str:
        if self.combat.kind != Kind.DUEL:
            return _("The combat is over.")
        if len(sides := self.state.standing_sides()) == 1:
            return _("The duel is over. Victory goes to {side}.").format(side=sides.pop())
        return _("The duel is over.")

    def last_play(self) -> int:
        """Names a question, which may outlast other steps, such as a narration."""
        played = self.combat.steps.filter(kind__in=PLAYED, number__lte=self.scene.step.number)
        return played.values_list("number", flat=True).last() or 0

    def reader(self, fighter: Fighter) -> Reader:
        seat = self.scene.history.seat(fighter)
        return Reader(seat.get_absolute_url(), self.owners.get(seat.pk), seat.character_id, seat.pk)

    def gm_reader(self, member: Member) -> Reader:
        return Reader(self.combat.get_absolute_url(), member.pk)

    def readers(self, fighters: Iterable[Fighter]) -> tuple[Reader, ...]:
        return tuple(self.reader(one) for one in fighters if self.scene.history.seat(one).for_player)

    def players(self) -> tuple[Reader, ...]:
        return self.readers(self.state.present())

    def for_players(self, topic: Topic, event: str, sentence: str) -> News:
        return self.news(topic, event, sentence, self.players())

    def for_gms(self, event: str, sentence: str) -> News:
        return self.news(Topic.GM, event, sentence, tuple(map(self.gm_reader, gms_of(self.combat))))

    def for_referees(self, event: str, sentence: str) -> News:
        """They have no dashboard yet. Their home page lists the duel."""
        readers = tuple(Reader("/", one.pk) for one in referees_for(self.combat))
        return self.news(Topic.REFEREES, event, sentence, readers)

    def news(
        self, topic: Topic, event: str, sentence: str, readers: tuple[Reader, ...], name: str = ""
    ) -> News:
        combat = self.combat
        return News(topic, f"{combat.pk}:{event}", combat.title, combat.log_url, sentence, readers, name)


def of_challenge(challenge: Challenge) -> Iterator[News]:
    duellists = list(challenge.duellists.select_related("character"))
    page = challenge.get_absolute_url()
    public_page = challenge.combat.log_url if challenge.combat else page
    for one in duellists:
        sentence = _invitation(challenge, one, duellists) if challenge.is_open else _answer(challenge, one)
        if sentence and (sheet := one.character):
            invitation = f"{Topic.CHALLENGE}:{challenge.pk}:{Challenge.Status.OPEN}:{sheet.pk}"
            yield News(
                Topic.CHALLENGE,
                f"{challenge.pk}:{challenge.status}:{sheet.pk}",
                challenge.title,
                public_page,
                sentence,
                readers=(Reader(page, sheet.owner_id, sheet.pk),),
                name=sheet.name,
                follows="" if challenge.is_open or one.accepted else invitation,
            )


def _invitation(challenge: Challenge, to: Duellist, duellists: list[Duellist]) -> str:
    earlier = Challenge.objects.filter(
        author=challenge.author_id,
        duellists__character=to.character_id,
        pk__lt=challenge.pk,
        created_at__gt=challenge.created_at - timedelta(days=1),
        combat=None,
    )
    if to.agrees or earlier.count() >= MOST_CHALLENGES:
        return ""
    if to.is_challenger:
        return _("You are invited to join a team in a duel.")
    challengers = listed(one for one in duellists if one.is_challenger)
    return _("You are challenged to a duel by {names}.").format(names=challengers)


def _answer(challenge: Challenge, to: Duellist) -> str:
    """Nothing for whoever declined or withdrew it."""
    is_theirs = to.is_challenger and to.accepted
    if challenge.status == Challenge.Status.ACCEPTED:
        return _("Your challenge is accepted.") if is_theirs else ""
    if challenge.status == Challenge.Status.WITHDRAWN:
        return "" if to.member_id == challenge.author_id else _("This challenge was withdrawn.")
    if to.accepted is False:
        return ""
    return _("Your challenge is declined.") if is_theirs else _("This challenge was declined.")


def test(forum_name: str) -> News:
    return News(Topic.TEST, "", forum_name, "/", _("This is a test. Notices of combats will come here."))
