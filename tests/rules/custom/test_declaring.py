"""What may be declared, its chances, and what is proposed."""

from fractions import Fraction

import pytest

from rpgcombat.rules import odds
from rpgcombat.rules.custom import forecasts, memos, menus
from rpgcombat.rules.custom.commands import SetEffect
from rpgcombat.rules.custom.state import Action
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.refusals import Refusal
from tests.rules.custom.duel import Duel, hitting_for

HIT = Action(do="hit", target=2)


def rolling(roll, when, more=""):
    outcomes = f'[{{ when = "{when}", then = [{{ lose = "hp", amount = "1d4" }}] }}, {{}}]'
    return f'{more}\nactions.hit = {{ values.roll = "{roll}", outcomes = {outcomes} }}'


@pytest.mark.parametrize(
    ("roll", "when", "chance"),
    [
        ("1d100", "roll <= 65", Fraction(65, 100)),
        ("2d6 + force", "roll >= 14", Fraction(6, 36)),
        ("1d20 - 1d20", "roll > 0", Fraction(190, 400)),
        ("highest(2d20)", "roll > 10", Fraction(3, 4)),
        ("count(3d6; 5)", "roll", Fraction(19, 27)),
        ("(1d2)d4", "roll = 4", Fraction(1, 8) + Fraction(3, 32)),
        ("coin", "roll", Fraction(2, 3)),
        ("1d100 - 1d100", "roll > 0", None),
        ("1d6", "1 / (roll - 1)", None),
    ],
)
def test_the_chance_to_hit_is_exact_or_not_given(roll, when, chance):
    duel = Duel(rolling(roll, when, "dice.coin.faces = [0, 1, 1]"))
    assert SYSTEM.chance(duel.state, duel[1], HIT) == chance


def test_chances_are_sampled_past_the_effort_allowed():
    duel = Duel(rolling("1d100 - 1d100", "roll > 0"))
    aim = menus.aim_of(duel.state, duel[1], HIT, ())
    exact = forecasts.outcome_chances(aim, forecasts.THOROUGH)
    sampled = forecasts.outcome_chances(aim, forecasts.Effort(100, 2000))
    assert (exact.is_exact, exact.results[0], sampled.is_exact) == (True, Fraction(99, 200), False)
    assert sampled.results[0] == pytest.approx(0.495, abs=0.03)
    [harm] = forecasts.expected_changes(aim, forecasts.Effort(40_000, 1)).results
    assert harm == (False, "lose", "hp", pytest.approx(0.495 * 2.5))


def test_a_remembered_chance_follows_the_target_and_its_effects():
    duel = Duel(rolling("1d10", "roll > cible.force", "effects.guard.modifiers.force = 2"))
    duel.join("foes", stats={"force": 1})

    def chances():
        return [SYSTEM.chance(duel.state, duel[1], Action(do="hit", target=one)) * 10 for one in (2, 3)]

    assert chances() == [6, 9]
    duel.run(SetEffect(3, "guard"))
    assert chances() == [6, 7]


CASTER = """
gauges = { hp.default = 20, mp = { max = 10, start = 2 } }
round = { actions = 3, each_turn = [{ gain = "mp", amount = 2 }] }
actions.hit = { cost.mp = 4, outcomes = [{ then = [{ lose = "hp", amount = 5 }] }] }
actions.rest = { target = "self", cooldown = 1, outcomes = [{ then = [{ gain = "mp", amount = "1d4" }] }] }
"""


def test_a_declaration_counts_on_what_the_turn_s_start_and_earlier_actions_bring():
    duel, rest = Duel(CASTER), Action(do="rest")

    def check(*actions):
        return SYSTEM.check(duel.state, duel[1], actions[-1], actions[:-1])

    assert check(HIT) is None
    assert check(HIT, HIT) == Refusal("cannot_pay", 4, "mp")
    assert check(HIT, rest, HIT) is None
    assert check(rest, rest) == Refusal("cooling_down", 1)
    assert [SYSTEM.has_room(duel.state, duel[1], (HIT, rest, HIT)[:count]) for count in (2, 3)] == [
        True,
        False,
    ]
    assert duel[1].gauges["mp"] == 2


def proposed(duel):
    return [one.spell or one.item or one.do for one in SYSTEM.propose(duel.state, duel[1]).actions]


SPELLS = """
gauges = { hp.default = 40, mp.default = 10 }
effects.venom = { turns = 3, each_turn = [{ lose = "hp", amount = 4 }] }
[actions.cast]
entries = "known"
fields = { harm = {}, odds.default = 100, price = {}, gives.effect = true }
cost.mp = "action.price"
values.roll = "1d100"
[[actions.cast.outcomes]]
when = "roll <= action.odds"
then = [{ lose = "hp", amount = "action.harm" }, { add = "action.gives" }]
[[actions.cast.outcomes]]
[actions.drink]
target = "ally"
entries = "carried"
outcomes = [{ then = [{ gain = "hp", amount = 20 }] }]
[actions.raise]
target = "fallen"
outcomes = [{ then = [{ gain = "hp", amount = 5 }] }]
[catalogue]
drink.Potion = {}
cast.Wild = { harm = 50, odds = 10 }
cast.Sure.harm = 8
cast.Dear = { harm = 18, price = 6 }
cast.Bite.gives = "venom"
"""


def test_the_proposal_has_the_greatest_expected_effect_that_can_be_paid_for():
    duel = Duel(SPELLS)
    assert proposed(duel) == ["Dear"]
    duel[1].store("mp", 5)
    assert proposed(duel) == ["Bite"]
    duel.run(SetEffect(2, "venom"))
    assert proposed(duel) == ["Sure"]


def test_the_low_are_healed_and_the_fallen_raised_but_not_in_every_round():
    duel = Duel(SPELLS)
    duel.join("party", gauges={"hp": 30})
    assert proposed(duel) == ["Dear"]
    duel[3].store("hp", 6)
    assert SYSTEM.propose(duel.state, duel[1]).actions == (Action(do="drink", item="Potion", target=3),)
    duel[3].store("hp", 0)
    duel[3].out = True
    assert proposed(duel) == ["raise"]
    duel.state.round = 2
    assert proposed(duel) == ["Dear"]


def test_a_proposal_fills_the_turn_and_recovers_when_it_cannot_strike():
    assert proposed(Duel(CASTER, {"gauges": {"mp": 8}}, {}))[:2] == ["hit", "hit"]
    assert proposed(Duel(CASTER, {"gauges": {"mp": 0}}, {}))[0] == "rest"


def test_a_proposal_declares_the_best_input_that_it_can_pay_for():
    duel = Duel(
        hitting_for("3 * n", input={"key": "n"}, cost={"mp": "n"}) + "[gauges]\nhp = {}\nmp.default = 6"
    )
    assert [one.input for one in SYSTEM.propose(duel.state, duel[1]).actions] == [5]


def test_an_attack_that_seems_to_do_nothing_is_still_tried():
    assert proposed(Duel(hitting_for(0))) == ["hit"]
    assert proposed(Duel("")) == ["wait"]


@pytest.mark.parametrize(
    "turn", ['each_turn = [{ gain = "hp", amount = "6 / (6 - 1d6)" }]', 'actions = "1 / (force - 4)"']
)
def test_a_turn_that_may_fail_does_not_count_as_one_without_points(turn):
    duel = Duel(f"round.{turn}\n{hitting_for(1)}")
    assert SYSTEM.check(duel.state, duel[1], HIT) is None


def test_odds_that_run_out_of_time_rest_on_fewer_samples(monkeypatch):
    duel = Duel(rolling("1d100", "roll <= 65"))
    aim = menus.aim_of(duel.state, duel[1], HIT, ())
    hurried = forecasts.outcome_chances(aim, forecasts.THOROUGH._replace(seconds=0))
    assert (hurried.is_exact, hurried.results[0]) == (False, Fraction(13, 20))
    monkeypatch.setattr(odds, "_SECONDS", 0)
    assert odds.estimate(SYSTEM, duel.state, 1, [HIT], {}).samples == 1


def test_the_numbers_that_players_try_are_not_all_remembered(monkeypatch):
    monkeypatch.setattr(memos, "_MOST_KEYS", 3)
    duel = Duel(rolling("1d10", "roll <= bet").replace("values.", 'input.key = "bet", values.'))
    found = [SYSTEM.chance(duel.state, duel[1], Action(do="hit", target=2, input=n)) for n in range(1, 9)]
    assert found == [Fraction(n, 10) for n in range(1, 9)]
    assert len(duel[1].profile.memo.results) <= 3


def test_a_proposal_allows_for_an_effect_that_the_turn_s_start_adds():
    dazing = """
        round.each_turn = [{ add = "dazed", if = "round = 2" }]
        effects.dazed.blocks = ["hit"]
    """
    duel = Duel(dazing + hitting_for(1))
    assert proposed(duel) == ["hit"]
    duel.state.round = 2
    assert proposed(duel) == ["wait"]
