import pytest

from rpgcombat import rate_limit


@pytest.fixture(autouse=True)
def _nobody_has_asked_yet(monkeypatch):
    monkeypatch.setattr(rate_limit, "tally", rate_limit.RequestCounter())
