"""What moves in a Kiùkuni combat."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .. import fight, state
from .profile import Profile

Percent = Annotated[int, Meta(ge=0, le=100)]

PENALTY, EFFECT = "aim_penalty", "aim_effect"
"""K15: the kinds of question that an aimed blow asks the GM. Both concern the blow's target."""


class Options(state.Options, frozen=True, kw_only=True):
    retarget: bool = True
    critical_rate: Percent = 5
    fumble_rate: Percent = 5
    lethal_criticals: bool = True


class Action(state.Action, frozen=True, kw_only=True):
    """`do` is `attack`, `cast`, `support`, `use`, `rest`, `guard`, `restrain`, `wait` or `free`.

    `support` casts a spell that is for a friend (K17): it is no attack, so it has no aim and no modifier.
    """

    strike: str = ""
    """The name of a way to strike; by default the weapon's first."""
    part: str = ""
    """K15: the body part that an attack or a spell is aimed at. `text` then says why."""
    modifier: int = 0
    """K9 and K16: added to the rate. It is the GM's to give, never a player's."""


class Fighter(state.Fighter, kw_only=True):
    profile: Profile
    energy: int
    potential: int
    """K1, in hundredths."""
    dead: bool = False
    actions_taken: int = 0
    in_extra_turn: bool = False
    """Whether the last place that it began was that of an extra turn."""
    winded: bool = False
    """K4: it took two actions last round."""
    restrained: bool = False
    ward: int = 0
    """K16: the ally that it guards."""
    fumbled_in: int = 0
    """K10: the round of its last fumble, until the GM narrates it."""

    @property
    def status(self) -> str:
        return "standing" if self.hp > 0 else "dead" if self.dead else "down"

    @property
    def stands(self) -> bool:
        return self.hp > 0 and not self.removed

    def count_action(self) -> None:
        """K4. That of an extra turn winds nobody."""
        self.actions_taken += not self.in_extra_turn


class Ambush(Struct, frozen=True, tag_field="kind", tag="ambush"):
    """K5: `side` lies in wait. The GM may settle it without rolls, as `unseen` or `spoiled`."""

    side: str
    outcome: Literal["rolled", "unseen", "spoiled"] = "rolled"


class Surprise(Struct, frozen=True, tag_field="kind", tag="surprise"):
    """K6."""


class Turn(state.Turn, kw_only=True):
    aimed: Action | None = None
    """K15: the blow that waits for the GM, before its roll or after."""
    target: int = 0
    """Whom that blow reaches, after C5 and any guard."""
    penalty: int | None = None
    rolled: bool = False


class State(state.State[Fighter], kw_only=True):
    options: Options = Options()
    turn: Turn | None = None
    opening: Ambush | Surprise | None = None
    """What makes this round other than ordinary."""

    def fumblers(self) -> list[Fighter]:
        """K10: those whose fumble is flagged. One that the GM lets pass goes with the next round."""
        recent = max(self.round - 1, 1)
        return [one for one in self.present() if one.fumbled_in >= recent and not self.ended]


Fight = fight.Fight[State]
