"""A combat as one audience finds it now: the GM at the newest step, everyone else at the published one."""

from copy import copy
from dataclasses import dataclass, replace

from django.db.models import Count, QuerySet
from django.utils.functional import cached_property

from rpgcombat.rules import extra_turns
from rpgcombat.rules.state import Fighter, State

from .. import planning
from ..awaiting import Awaited, awaited
from ..history import History
from ..models import GM_CHANGES, Combat, Step, StepKind
from ..narration.lines import Change
from ..systems.registry import presenter_for


@dataclass(frozen=True)
class Heading:
    pk: int | None
    title: str
    banner: str
    system: str
    old_version: int | None
    """The number of the ruleset's version, if a newer one has been published since."""
    topic_url: str
    log_url: str
    round: int
    ended: bool
    awaits_approval: bool
    held: bool
    kind: str
    flashback: bool
    draft: bool
    revision: int
    seal: str
    secret: str


class Scene:
    """Holds secrets: it is for the modules of this package, never for a template."""

    def __init__(
        self, combat: Combat, *, gm: bool, step: Step | None = None, history: History | None = None
    ) -> None:
        """`history` may be that of another scene of this combat, whose profiles are then not read again."""
        step = step or (combat.head if gm else combat.published)
        assert step
        self.combat, self.gm, self.step = combat, gm, step
        self.history = history or History(combat)
        self.system = self.history.system
        self.presenter = presenter_for(combat.system)
        self.state = self._stored = self.history.state(step)
        self.revision = combat.revision if gm else combat.public_revision
        self.changes: dict[int, list[Change]] = {}
        """Of the rounds that `round_html` has given. Ask for those first, and the stage reads none again."""

    @cached_property
    def _steps(self) -> QuerySet[Step]:
        return self.combat.steps.filter(number__lte=self.step.number)

    @property
    def steps(self) -> QuerySet[Step]:
        """Those that this audience may know of."""
        return self._steps.all()

    def state_after(self, step: Step) -> State[Fighter]:
        """As it was stored."""
        return self._stored if step.pk == self.step.pk else self.history.state(step)

    def back_at(self, step: Step) -> "Scene":
        """A veil that is on now covers that moment too: players may never have seen it."""
        then = Scene(self.combat, gm=self.gm, step=step, history=self.history)
        then.state = then.state.copy()
        veiled = {one.id for one in self.state.fighters if one.veiled}
        for one in then.state.fighters:
            one.veiled |= one.id in veiled
        return then

    @cached_property
    def intents(self) -> dict[int, planning.Intent]:
        """While results are held back, declarations belong to steps that players have not seen."""
        behind = self.combat.is_held and self.step.pk == self.combat.published_id
        return planning.intents(self.history, self.state, propose=self.gm, declared=not behind)

    def for_turn(self, fighter_id: int, extra: int) -> "Scene":
        """As if that extra turn, which is still to come, were the fighter's only one."""
        if not extra:
            return self
        scene, intent = copy(self), self.intents[fighter_id]
        scene.awaited = self.awaited
        scene.state = extra_turns.foreseen(self.system, self.state, fighter_id, extra)
        own = next(one for one in intent.extras if one.extra == extra)
        scene.intents = self.intents | {fighter_id: replace(own, fighter=scene.state.fighter(fighter_id))}
        return scene

    @cached_property
    def awaited(self) -> Awaited:
        rows = {one.seat.pk: one.declaration for one in self.intents.values() if one.declaration}
        return awaited(self.history, self.state, rows)

    @cached_property
    def interventions(self) -> dict[str, int]:
        """Counted in the index of kinds, so the rounds that were simply played cost nothing."""
        steps = self.steps.filter(kind__in=(StepKind.UNDO, *GM_CHANGES))
        return dict(steps.order_by().values_list("kind").annotate(count=Count("*")))

    @property
    def has_undos(self) -> bool:
        return StepKind.UNDO in self.interventions

    @cached_property
    def withheld(self) -> set[int]:
        """The steps whose content the public never gets: see `Step.withheld`."""
        if self.gm or not self.has_undos:
            return set()
        undos = self.steps.filter(kind=StepKind.UNDO).exclude(withheld=[]).order_by()
        return {number for numbers in undos.values_list("withheld", flat=True) for number in numbers}

    @property
    def identity(self) -> tuple[object, ...]:
        """A key for what is read from the steps alone. The time tells a step from one lost in a restore."""
        return self.combat.slug, self.gm, self.step.number, self.step.created_at

    @property
    def last_round(self) -> int:
        """Of the log: what was undone can lie beyond the present round."""
        return max(self.state.round, self.combat.replayed_until + 1)

    @cached_property
    def heading(self) -> Heading:
        combat, version = self.combat, self.combat.version
        return Heading(
            pk=combat.pk if self.gm else None,
            title=combat.title,
            banner=combat.banner,
            system=combat.rulebook.name,
            old_version=version.number if version and version.pk != version.ruleset.newest_id else None,
            topic_url=combat.topic_url,
            log_url=combat.log_url,
            round=self.state.round,
            ended=self.state.ended,
            awaits_approval=combat.awaits_approval,
            held=combat.is_held,
            kind=combat.kind,
            flashback=combat.flashback,
            draft=combat.draft,
            revision=self.revision,
            seal=combat.seal,
            secret=combat.secret if self.state.ended else "",
        )
