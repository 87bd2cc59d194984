import pytest

from characters.services.samples import prepare_demo
from combats import samples
from combats.odds import runs
from rpgcombat.rules.registry import KEYS
from tests.combats.table import Table
from tests.replaying import replayed


@replayed
def _samples(gm):
    prepare_demo()
    return {combat.system: combat.pk for combat in samples.make_samples(gm)}


@pytest.fixture(params=KEYS)
def sample(request, gm):
    """Each system's sample combat, whose foes are veiled."""
    pk, table = _samples(gm)[request.param], Table(gm)
    table.pk = pk
    return table


@pytest.fixture
def workers(monkeypatch):
    """The processes that simulations have started."""
    started, start = [], runs._start

    def noting():
        started.append(start())
        return started[-1]

    monkeypatch.setattr(runs, "_start", noting)
    yield started
    for process in started:
        process.kill()
