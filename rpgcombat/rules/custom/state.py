"""What moves in a combat under a forum's own rules."""

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from .. import fight, flight, state
from ..formulas.mistakes import Mistake
from ..formulas.values import Stored
from .definitions import Row, StepKind
from .profile import Profile
from .ruleset import BLANK, Rules


class Options(state.Options, frozen=True, kw_only=True):
    retarget: bool = True


class Held(Struct, omit_defaults=True):
    """One stack of an effect."""

    key: str
    turns: int | None = None
    """None until it is removed."""
    lasting: bool = False
    fresh: bool = False
    """X13: whether it was begun, refreshed or extended since its bearer's last turn began."""


class Fighter(state.Fighter, kw_only=True):
    profile: Profile
    gauges: dict[str, int]
    """Health first. Write them with `store`, which keeps `hp` in step."""
    out: bool = False
    effects: list[Held] = []
    cooldowns: dict[str, int] = {}
    """The turns left, by `tally_key`."""
    used: dict[str, int] = {}
    """By `tally_key`, for what has limited uses."""
    score: Stored | None = None
    """X12: its first score, if the order is kept."""

    @property
    def status(self) -> str:
        return "out" if self.out else "standing"

    @property
    def stands(self) -> bool:
        return not (self.out or self.removed)

    def stacks(self, effect: str) -> int:
        return [held.key for held in self.effects].count(effect) if self.effects else 0

    def twin(self) -> "Fighter":
        """A copy that can pay for things. It shares its effects."""
        return replace(
            self,
            gauges=self.gauges.copy(),
            items=self.items.copy(),
            cooldowns=self.cooldowns.copy(),
            used=self.used.copy(),
        )

    def store(self, gauge: str, value: int) -> None:
        self.gauges[gauge] = value
        self.hp = self.gauges[self.profile.health]

    def move_gauge(self, gauge: str, by: int) -> int:
        """Within its bounds. Returns how far it moved."""
        profile, before = self.profile, self.gauges[gauge]
        after = before + by
        if by > 0 and after > profile.maxima[gauge]:
            after = profile.maxima[gauge]
        elif by < 0 and after < profile.minima.get(gauge, 0):
            after = profile.minima.get(gauge, 0)
        self.gauges[gauge] = after
        if gauge == profile.health:
            self.hp = after
        return after - before


def tally_key(move: str, entry: str = "") -> str:
    """X14: cooldowns and uses count for each entry."""
    return f"{move}/{entry}" if entry else move


class Action(state.Action, frozen=True, kw_only=True, cache_hash=True):
    """`do` is an action's key, `wait` or `free`. `spell` or `item` is its entry."""

    input: int | None = None


WAIT, FREE, FLEE = Action(do="wait"), Action(do="free"), Action(do=flight.FLEE)


class Answered(Action, frozen=True, kw_only=True):
    """A scenario's action, with its targets' answer. No declaration has one: the attacker would choose it."""

    defence: str


class Use(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An action that has been paid for. It holds its entry, so that it outlives a refreshed profile."""

    action: str
    entry: Row | None = None
    input: int = 0
    answer: str = ""
    tally: str = ""
    """See `tally_key`. By default, an entry goes by its name."""

    def __post_init__(self) -> None:
        if not self.tally:
            force_setattr(self, "tally", tally_key(self.action, self.entry.name if self.entry else ""))


class Change(Struct, frozen=True, omit_defaults=True, gc=False):
    """X16: a step that is worked out, and not yet applied."""

    fighter: int
    kind: StepKind
    key: str
    amount: int | None = None
    """For `add`, its turns."""
    tells_gauges: tuple[int, ...] = ()
    """The fighters whose gauges the amount comes from."""


Veil = tuple[tuple[int, ...], tuple[int, ...]]
"""The fighters that a value tells of, and those among them whose gauges it tells of."""


class Blow(Struct, frozen=True, kw_only=True):
    """X17: a blow that is worked out, and that its target may answer."""

    actor: int
    target: int
    use: Use
    outcome: int
    changes: tuple[Change, ...]
    values: dict[str, Stored]
    veils: dict[str, Veil] = {}


class Question(state.Question, frozen=True, kw_only=True):
    """`defence` asks how `fighter` meets the `blow`. `failure` asks for a ruling on a formula (X19)."""

    blow: Blow | None = None
    mistake: Mistake | None = None


class Turn(state.Turn, kw_only=True):
    """What is left to play of X13, in this order."""

    lists: list[str] = []
    """The effects whose `each_turn` is still to come. Nothing stands for the round's own."""
    skips: list[str] | None = None
    points: int | None = None
    use: Use | None = None
    targets: list[int] = []
    """One for each blow that `use` has still to strike."""
    actions: list[Action] = []
    over: bool = False
    """Whether only a question is left."""

    blows: int = 0
    cooling: list[str] = []
    """The cooldowns begun in this turn."""


class State(state.State[Fighter], kw_only=True):
    ruleset: Rules = BLANK
    options: Options = Options()
    turn: Turn | None = None
    question: Question | None = None


Fight = fight.Fight[State]
