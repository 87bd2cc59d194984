import pytest

from combats.records import checking
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS, duel, play_sensibly

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_duel_plays_to_its_end_with_no_gm_and_its_dice_check(system, pace):
    table = duel(system, ends_at=75, pace=pace)
    for _ in range(200):
        if (scene := table.scene()).state.ended:
            break
        play_sensibly(table, scene.awaited.holding_up[0])

    assert table.combat.ended_at
    assert not table.combat.steps.exclude(author=None).exists()
    assert checking.check(export(table.scene(gm=False))).faults == []
