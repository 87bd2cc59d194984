from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgcombat.rules import codec
from rpgcombat.rules.kiukuni.potential import Load, action_potential
from rpgcombat.rules.kiukuni.profile import Profile
from tests.rules.kiukuni.table import SWORD, Table, hero, stored


def profile(**keys):
    return Table(hero(**keys))[1].profile


def test_the_working_lists_what_weighs():
    shown = action_potential(
        profile(strength=6, agility=3, weapon=SWORD, armour={"weight": 5.9}, shield={}, extra_weight=0.1)
    )
    assert (str(shown.might), str(shown.burden), str(shown.value)) == ("4.24", "2.83", "1.41")
    assert (shown.carried, shown.second) == (8, None)
    assert shown.loads == (
        Load("weapon", "", Decimal(2)),
        Load("armour", "", Decimal("5.9")),
        Load("extra", "", Decimal("0.1")),
    )


def test_five_gives_a_second_action():
    assert str(action_potential(profile(strength=5, agility=5)).second) == "1.25"


@pytest.mark.parametrize(
    ("strength", "weight", "expected"),
    [(4, 1.010025, "1.00"), (1, 1.010025, "-0.01"), (1, 1.001, "0.00"), (2, 2, "0.00"), (3, 0.1, "1.42")],
)
def test_the_difference_is_rounded_half_up_and_zero_has_no_sign(strength, weight, expected):
    assert str(action_potential(profile(strength=strength, extra_weight=weight)).value) == expected


@given(st.integers(1, 144), st.integers(0, 400))
def test_it_is_the_nearest_hundredth(product, tenths):
    value = Fraction(action_potential(profile(strength=product, extra_weight=tenths / 10)).value)
    assert abs(value - (product**0.5 - (tenths / 10) ** 0.5)) <= 0.005


def test_a_stored_profile_keeps_its_exact_weights():
    first = profile(weapon=SWORD | {"weight": 0.3}, shield={}, spells=["bolt"], items={"balm": 1})
    again = codec.load(stored(codec.dump(first)), Profile)
    assert again == first
    assert again.weapon.weight == Decimal("0.3")
