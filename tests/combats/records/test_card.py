"""The layout of the status card, from made-up sides."""

from itertools import combinations

import pytest

from characters.drawing.canvas import Canvas
from characters.drawing.lettering import Type, has_letter
from characters.drawing.scenery import Scenery
from combats.audiences.roster import Bar, Card
from combats.audiences.stage import StageCard, StageSide
from combats.records import card
from combats.records.fighter_cards import FighterCard
from combats.systems.presenter import Chip
from rpgcombat.community.models import Forum


def side(number, count, bosses=0):
    bars, chips = [Bar(-5, 9_999_999, "HP", health=True)], [Chip("Poison · 3 rounds", "bad")]
    cards = [
        Card(
            100 * number + rank,
            f"Gobelin des cavernes {rank}",
            True,
            False,
            Chip(""),
            chips,
            bars=bars[: rank % 2],
        )
        for rank in range(count)
    ]
    staged = [StageCard(one, [], rank < bosses, 12, 3, up_to=False) for rank, one in enumerate(cards)]
    return StageSide(f"Side {number}", staged, 1)


@pytest.fixture
def places(monkeypatch):
    """Draws sides, and gives the box of each fighter by its id."""

    def draw(*sides):
        boxes, heights = {}, []

        def note(self, canvas, left, top, height):
            boxes[self.card.id] = (left, top, left + self.width, top + height)

        monkeypatch.setattr(FighterCard, "draw", note)
        monkeypatch.setattr(Canvas, "png", lambda self: heights.append(self.image.height / 2))
        card.draw(Scenery.of(Forum()), "W " * 60, ["Round 1"], list(sides))
        assert all(
            0 < left < right < card.WIDTH and foot < heights[0] for left, _, right, foot in boxes.values()
        )
        for one, other in combinations(boxes.values(), 2):
            assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
        return boxes

    return draw


@pytest.mark.parametrize("counts", [[1], [1, 1], [5, 7], [20, 20], [1, 39], [3, 2, 1], [9, 9, 9], [1] * 40])
def test_everyone_has_a_place_of_their_own(places, counts):
    sides = [side(number, count, bosses=3 * (number % 2)) for number, count in enumerate(counts)]

    assert len(places(*sides)) == sum(counts)


def test_two_sides_face_each_other_and_a_boss_is_large(places):
    boxes = places(side(0, 4), side(1, 3, bosses=1))
    boss, minion = (boxes[one][2] - boxes[one][0] for one in (100, 101))

    assert (
        max(boxes[one][2] for one in range(4))
        < card.WIDTH / 2
        < min(boxes[one][0] for one in (100, 101, 102))
    )
    assert boss > 2 * minion


def test_a_crowd_gives_way_to_its_foes(places):
    assert set(places(side(0, 60), side(1, 3))) == {*range(37), 100, 101, 102}


def test_the_fonts_have_accents_and_a_heading_falls_back_for_other_scripts():
    heading = Type(20, "Heading")

    assert not has_letter("Regular", "狼")
    for family in ("Regular", "Semibold", "Bold"):
        assert all(has_letter(family, letter) for letter in "ÉéèêëàâçîïôùûœŒñßøł’«»−·…≤ΩЖ")
    assert "Garamond" in heading.font("Cœur d’Éléonore").getname()[0]
    assert heading.font("Волк Ω").getname()[0] == "Source Sans Pro"


def test_a_name_that_is_cut_keeps_its_letter():
    lines = Type(14).wrap("Loup gris des hautes montagnes enneigées B", 80)

    assert len(lines) == 2
    assert lines[1].endswith("… B")
    assert all(Type(14).width(line) <= 80 for line in lines)
