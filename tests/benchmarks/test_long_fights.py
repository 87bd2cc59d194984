"""CI runs no benchmark, so this is what notices when the services have left one behind."""

from combats.models import Combat
from tests.benchmarks.long_fights import fight


def test_the_server_s_benchmark_can_make_its_fights(gm):
    fight(gm, fighters=4, round_number=3)
    head = Combat.objects.get().head
    assert (len(head.state["fighters"]), head.round_after) == (4, 3)
