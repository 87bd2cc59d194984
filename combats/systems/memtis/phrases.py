"""How players word Memtis actions in their posts: "avance, attaque Loup B ×2"."""

from collections.abc import Sequence
from typing import Any

from rpgcombat.rules.memtis import checks
from rpgcombat.rules.memtis.profile import MAX_ACTIONS
from rpgcombat.rules.memtis.state import Action, Fighter, State
from rpgcombat.rules.memtis.system import SYSTEM

from ...forum.reading.phrasebook import COMMON_VERBS, Aside, Entry, Phrasebook, Verb, Wording

GO = Verb(
    "va en position, se déplace en position, me déplace en position, vais en position, va en, vais en, "
    "se déplace en, me déplace en, avance en, recule en, avance en position, recule en position",
    "moves to position, move to position, goes to position, moves to, move to",
    ("move",),
    takes_number=True,
)
ADVANCE = Verb(
    "avance, avancer, s'avance, m'avance, approche, s'approche, m'approche, s'approche de, s'approche du, "
    "m'approche de, m'approche du, se rapproche, se rapproche de, se rapproche du, avance d'un pas",
    "advances, advance, approaches, approach, moves forward, move forward, steps forward, closes in",
    ("move",),
    takes_number=True,
)
RETREAT = Verb(
    "recule, reculer, s'éloigne, m'éloigne, s'éloigne de, s'éloigne du, recule d'un pas",
    "retreats, retreat, moves back, move back, steps back, step back, backs away",
    ("move",),
    takes_number=True,
)
MOVE = Verb("se déplace, me déplace, se déplacer, déplacement, bouge", "moves, move", ("move",))
GO_ROUND = Verb(
    "contourne l'obstacle, contourne un obstacle", "goes round the obstacle, rounds the obstacle", ("move",)
)
FINISH = Verb("achève, achever", "finishes off, finish off, finishes", ("attack", "cast"), {"finish": True})
GIVE = Verb("donne, donner, tend, tends", "gives, give, hands", ("give",))
SWITCH = Verb(
    "dégaine, dégainer, s'équipe, m'équipe, équipe, change d'arme, change d'arme pour, changer d'arme, "
    "prend en main",
    "switches to, switch to, draws, draw, equips, equip, switches weapon, switches weapons",
    ("switch",),
)
AID = Verb(
    "porte secours, secourt, secours, secourir, premiers secours, premiers soins, stabilise",
    "gives first aid, give first aid, first aid, stabilises, stabilizes",
    ("aid",),
)


class MemtisPhrasebook(Phrasebook):
    system = SYSTEM
    verbs = (*COMMON_VERBS, GO, ADVANCE, RETREAT, MOVE, GO_ROUND, FINISH, GIVE, SWITCH, AID)
    asides = (Aside("pour l'achever", "to finish them off", "finish", ("attack", "cast"), value=True),)
    orders = (
        Wording(
            "défense, parade, pare, parer, parerai, esquive, esquiver, esquiverai, posture, réaction",
            "defence, defense, parry, parries, dodge, dodges, stance, standing order",
        ),
    )

    def entries(self, state: Any, fighter: Fighter) -> list[Entry]:
        """The menu leaves out what is of no use as the turn starts, which a later action may still name."""
        actions = [one for one in SYSTEM.menu(state, fighter) if one.do not in ("move", "switch", "aid")]
        actions += [Action(do="switch", weapon=key) for key in fighter.profile.weapons]
        return [
            Entry(one, self.name_in(fighter, one)) for one in [*actions, Action(do="aid")] if not one.finish
        ]

    def name_in(self, fighter: Fighter, action: Action) -> str:
        if weapon := fighter.profile.weapons.get(action.weapon):
            return weapon.name or action.weapon
        gift = fighter.gifts.get(action.item)
        return gift.name if gift else super().name_in(fighter, action)

    def wielded(self, state: Any, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [checks.after(state, fighter, before).in_hand.name]

    def spelt_out(
        self,
        state: Any,
        fighter: Fighter,
        before: Sequence[Action],
        verb: Verb,
        number: int | None,
        times: int,
        target: int,
        next_target: int,
    ) -> list[list[Any]] | None:
        """M6: a move is one distance, so going further takes several."""
        if verb.does != ("move",):
            return None
        here = checks.after(state, fighter, before).position
        if verb is GO_ROUND or (verb is GO and number == here):
            return [[Action(do="move", to=here)] * times]
        if verb is GO and number is not None:
            steps = min(abs(number - here), MAX_ACTIONS + 1)
            return [_walk(here, 1 if number > here else -1, steps)] if times == 1 and not target else []
        steps = min(times * (1 if number is None else number), MAX_ACTIONS + 1)
        if steps < 1:
            return []
        goal = target or (next_target if verb is ADVANCE and next_target != fighter.id else 0)
        if goal and verb is not RETREAT:
            return [[Action(do="move", target=goal)] * steps]
        return [_walk(here, way, steps) for way in _ways(state, fighter, here, verb, target)]

    def points(self, state: Any, fighter: Fighter, actions: Sequence[Action]) -> tuple[int, int]:
        spent = sum(checks.cost(fighter, action) for action in actions)
        return spent, checks.after(state, fighter, actions).actions

    def verb_for(self, action: Action) -> Verb:
        if action.do == "move":
            return ADVANCE if action.target else GO
        return FINISH if action.do == "attack" and action.finish else super().verb_for(action)

    def complement(self, fighter: Fighter, action: Action) -> str:
        return str(action.to) if action.do == "move" and not action.target else self.name_in(fighter, action)

    def for_scenario(self, state: Any, fighter: Fighter, actions: Sequence[Action]) -> list[Any]:
        """There, a move says where it leads."""
        return [
            Action(do="move", to=checks.after(state, fighter, actions[:count]).position)
            if action.do == "move"
            else action
            for count, action in enumerate(actions, 1)
        ]


def _walk(start: int, way: int, steps: int) -> list[Action]:
    return [Action(do="move", to=start + way * step) for step in range(1, steps + 1)]


def _ways(state: State, fighter: Fighter, here: int, verb: Verb, target: int) -> list[int]:
    """Forward is where the enemies are, if they are all on one side."""
    others = [state.fighter(target)] if target else state.enemies(fighter)
    sides = {checks.step_towards(here, other.position) - here for other in others}
    if verb not in (ADVANCE, RETREAT) or sides not in ({1}, {-1}):
        return [1, -1]
    return [sides.pop() * (1 if verb is ADVANCE else -1)]


PHRASEBOOK = MemtisPhrasebook()
