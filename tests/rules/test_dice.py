from collections import Counter

import pytest

from rpgcombat.rules.dice import TWO_D6, Dice, DiceError, totals
from rpgcombat.rules.rollers import SealedRoller, seal_of, sealed_face
from rpgcombat.rules.state import State

SECRET = "0123456789abcdef" * 4


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("3D4 + 3", "3d4+3"),
        (" d20 ", "1d20"),
        ("2d6\u00a0−\u00a01", "2d6-1"),
        ("２ｄ６", "2d6"),
        ("2 d 6+0", "2d6"),
        ("30", "30"),
        ("0", "0"),
    ],
)
def test_dice_are_read_as_people_type_them(typed, read):
    assert str(Dice.parse(typed)) == read


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("9999999d999999999", "count"),
        ("9" * 5000 + "d6", "count"),
        ("0d6", "count"),
        ("1d0", "sides"),
        ("1d6+100000", "bonus"),
        ("1d6 3", "notation"),
        ("2d6+1d4", "notation"),
        ("-3", "notation"),
        ("", "notation"),
    ],
)
def test_impossible_dice_are_refused_with_their_fault(typed, fault):
    with pytest.raises(DiceError) as refused:
        Dice.parse(typed)
    assert refused.value.fault == fault


def test_totals_counts_the_ways():
    assert totals(TWO_D6) == {total: 6 - abs(7 - total) for total in range(2, 13)}


def test_the_sealed_test_vector():
    """The figures come from `openssl dgst -sha256 [-hmac SECRET]`."""
    assert seal_of(SECRET) == "a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e"
    roller = SealedRoller(SECRET)
    roller.faces(State(round=3), 2, "hit", 0, 2, 6)
    roller.faces(State(round=3), 2, "armour", 5, 1, 100)
    assert roller.rolled == [
        ("1/3/2/hit/0/1/1", 6, 4),
        ("1/3/2/hit/0/1/2", 6, 4),
        ("1/3/2/armour/5/1/1", 100, 14),
    ]


def test_each_roll_of_a_kind_has_its_own_address_and_leaves_other_kinds_alone():
    state, roller = State(), SealedRoller(SECRET)
    for purpose in ("damage", "armour", "damage"):
        roller.faces(state, 1, purpose, 0, 1, 6)
    assert [die.address for die in roller.rolled] == [
        "1/1/1/damage/0/1/1",
        "1/1/1/armour/0/1/1",
        "1/1/1/damage/0/2/1",
    ]


def test_sealed_faces_are_even():
    counts = Counter(sealed_face(SECRET, str(address), 6) for address in range(12_000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((count - 2000) ** 2 / 2000 for count in counts.values()) < 20.5  # χ², 5 degrees, p = 0.001


def test_a_blow_keeps_its_damage_dice_whether_or_not_the_one_before_did_damage():
    def last_address(*purposes):
        state, roller = State(), SealedRoller(SECRET)
        for purpose in purposes:
            roller.faces(state, 1, purpose, 0, 1, 6)
        return roller.rolled[-1].address

    assert (
        last_address("hit", "damage", "hit", "damage")
        == last_address("hit", "hit", "damage")
        == "1/1/1/damage.2/0/1/1"
    )


def test_correcting_the_size_of_a_die_does_not_roll_it_again():
    assert {sealed_face(SECRET, str(at), 21) - sealed_face(SECRET, str(at), 20) for at in range(200)} == {
        0,
        1,
    }
