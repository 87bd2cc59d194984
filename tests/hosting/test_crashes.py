"""`kill -9`."""

import random
import signal
import threading
from http.client import HTTPException
from itertools import count

import pytest

from tests import rigged

from .visitors import GM, query

KILLS = 5


def steps(site):
    """Each step's kind and events, after checking that the combat and its steps agree."""
    rows = query(
        site, "SELECT id, number, kind, events FROM combats_step WHERE combat_id = 1 ORDER BY number"
    )
    assert [row[1] - rows[0][1] for row in rows] == list(range(len(rows)))
    assert query(site, "SELECT head_id, published_id FROM combats_combat WHERE id = 1") == [
        (rows[-1][0],) * 2
    ]
    return [(kind, str(events)) for _, _, kind, events in rows]


def play_until_killed(gm, delay):
    """What was acknowledged: for each step its kind, and words that it holds."""
    acknowledged = []
    killer = threading.Timer(delay, gm.site.process.kill)
    try:
        for turn in count():
            gm.narrate(words := f"Scene {gm.revision}.")
            acknowledged.append(("narrate", words))
            gm.do("resolve")
            acknowledged.append(("round", ""))
            gm.do("undo", count=1)
            acknowledged.append(("undo", ""))
            if turn == 0:
                killer.start()
    except (ConnectionError, HTTPException):
        assert gm.site.process.wait() == -signal.SIGKILL
    return acknowledged


def test_every_acknowledged_step_survives_repeated_kills(new_site, database):
    site, delays = new_site(database, demo=True), random.Random(7)
    gm = GM(site)
    site.start()
    gm.sign_in()
    for _ in range(KILLS):
        before, revision = steps(site), gm.revision
        acknowledged = play_until_killed(gm, delays.uniform(0, 0.3))
        site.start()
        after = steps(site)
        added = after[len(before) :]
        assert after[: len(before)] == before
        assert len(added) - len(acknowledged) in (0, 1)  # the last may have been stored, and not answered
        for (kind, events), (expected, words) in zip(added, acknowledged, strict=False):
            assert (kind, words in events) == (expected, True)
        gm.look()
        assert gm.revision == revision + len(added)
        if added[-1][0] == "round":
            gm.do("undo", count=1)  # or the fight would come to its end


def test_a_step_killed_half_way_leaves_nothing(new_site, database):
    site = new_site(database, demo=True)
    gm = GM(site)
    site.start(rig=rigged.death_between_two_writes)
    gm.sign_in().narrate("Tout va bien.")
    before = steps(site)
    with pytest.raises(ConnectionError):
        gm.narrate(rigged.FATAL_WORDS)
    assert site.process.wait() == -signal.SIGKILL
    site.start()
    assert steps(site) == before
    gm.narrate("On reprend.")  # with the revision that the page showed before the crash
    assert len(steps(site)) == len(before) + 1
