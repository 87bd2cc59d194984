"""How players word Memtis actions in their posts: "avance, attaque Loup B ×2"."""

from collections.abc import Sequence

from rpgcombat.rules.memtis import checks
from rpgcombat.rules.memtis.profile import MAX_ACTIONS
from rpgcombat.rules.memtis.state import Action, Fighter, State
from rpgcombat.rules.memtis.system import SYSTEM

from ...forum.reading.phrasebook import (
    ASK_ME,
    ATTACK,
    COMMON_VERBS,
    NEVER_DEFEND,
    Aside,
    Entry,
    Kind,
    Move,
    Phrasebook,
    Verb,
    Wording,
)

GO = Verb(
    "va en position, va en, vais en, se déplace en, avance en, recule en, position, case",
    "moves to position, moves to, square",
    (Kind.MOVE,),
    weak=True,
)
ADVANCE = Verb(
    "avance, s'avance, approche, s'approche, se rapproche, avance d'un pas, fait un pas, va au contact, "
    "vais au contact, rejoint, court, un pas",
    "advances, approaches, moves forward, moves up, steps forward, steps up, closes in, closes",
    (Kind.MOVE,),
)
RETREAT = Verb(
    "recule, s'éloigne, recule d'un pas, recul", "retreats, moves back, steps back, backs away", (Kind.MOVE,)
)
MOVE = Verb("se déplace, déplacement, bouge", "moves", (Kind.MOVE,))
GO_ROUND = Verb(
    "contourne l'obstacle, contourne un obstacle",
    "goes round the obstacle, rounds the obstacle",
    (Kind.MOVE,),
)
FINISH = Verb("achève, coup de grâce", "finishes off, finishes", ATTACK.does, {"finish": True})
GIVE = Verb("donne, tend, file", "gives, gave, hands", ("give",))
SWITCH = Verb(
    "dégaine, s'équipe, équipe, change d'arme, change d'arme pour, prend en main, sors, switch, sort son",
    "switches to, draws, equips, switches weapon, switches weapons, swaps to",
    (Kind.SWITCH,),
)
AID = Verb(
    "porte secours, secourt, secours, secourir, premiers secours, premiers soins, stabilise",
    "gives first aid, first aid, stabilises, stabilizes",
    ("aid",),
)


class MemtisPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM
    kinds = {**Phrasebook.kinds, "move": Kind.MOVE, "switch": Kind.SWITCH}
    verbs = (*COMMON_VERBS, GO, ADVANCE, RETREAT, MOVE, GO_ROUND, FINISH, GIVE, SWITCH, AID)
    asides = (Aside("pour l'achever", "to finish them off", "finish", ("attack", "cast"), value=True),)
    stances = {
        "parry": Wording("parade, pare", "parries"),
        "dodge": Wording("esquive", "dodges"),
        "best": Wording("au mieux, meilleure chance, la meilleure", "best chance, best defence, best odds"),
        "never": NEVER_DEFEND,
        "ask": ASK_ME,
    }

    def entries(self, state: State, fighter: Fighter) -> list[Entry]:
        """The menu leaves out what is of no use as the turn starts, which a later action may still name."""
        actions = [one for one in SYSTEM.menu(state, fighter) if one.do not in ("move", "switch", "aid")]
        actions += [Action(do="switch", weapon=key) for key in fighter.profile.weapons]
        return [self.entry(fighter, one) for one in [*actions, Action(do="aid")] if not one.finish]

    def entry(self, fighter: Fighter, action: Action) -> Entry:
        if weapon := fighter.profile.weapons.get(action.weapon):
            return Entry(action, weapon.name or action.weapon)
        profile = fighter.profile
        owned = (
            fighter.gifts.get(action.item)
            or profile.spells.get(action.spell)
            or profile.items.get(action.item)
        )
        return Entry(action, owned.name, heals=bool(owned.heal)) if owned else super().entry(fighter, action)

    def wielded(self, state: State, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [checks.after(state, fighter, before).in_hand.name]

    def moves(
        self, state: State, fighter: Fighter, before: Sequence[Action], move: Move
    ) -> list[list[Action]]:
        """M6: a move is one distance, so going further takes several."""
        verb, number, times, target = move.verb, move.number, move.times, move.target
        here = checks.after(state, fighter, before).position
        if verb is GO_ROUND or (verb is GO and number == here):
            return [[Action(do="move", to=here)] * times]
        if verb is GO and number is not None:
            steps = min(abs(number - here), MAX_ACTIONS + 1)
            return [_walk(here, 1 if number > here else -1, steps)] if times == 1 and not target else []
        steps = min(times * (1 if number is None else number), MAX_ACTIONS + 1)
        if steps < 1:
            return []
        goal = target or (move.next_target if verb is not MOVE and move.next_target != fighter.id else 0)
        if goal and verb is not RETREAT:
            return [[Action(do="move", target=goal)] * steps]
        return [_walk(here, way, steps) for way in _ways(state, fighter, here, verb, target)]

    def step_towards(self, target: int) -> Action:
        return Action(do="move", target=target)

    def points(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> tuple[int, int]:
        spent = sum(checks.cost(fighter, action) for action in actions)
        return spent, checks.after(state, fighter, actions).actions

    def verb_for(self, action: Action) -> Verb:
        if action.do == "move":
            return ADVANCE if action.target else GO
        return FINISH if action.do == "attack" and action.finish else super().verb_for(action)

    def complement(self, fighter: Fighter, action: Action) -> str:
        to_a_place = action.do == "move" and not action.target
        return str(action.to) if to_a_place else super().complement(fighter, action)

    def for_scenario(self, state: State, fighter: Fighter, actions: Sequence[Action]) -> list[Action]:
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
