"""A request that waits for the database holds up no other."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from threading import Barrier

from combats import planning
from tests.combats.table import Table
from tests.services import PATIENCE


def test_two_requests_can_read_their_scenes_at_once(gm, monkeypatch):
    scene, both_reading = Table(gm).scene(), Barrier(2, timeout=PATIENCE)
    monkeypatch.setattr(planning, "intents", lambda *args, **options: both_reading.wait())
    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(lambda one: one.intents, [scene, copy(scene)])) == {0, 1}
