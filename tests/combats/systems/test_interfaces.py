"""Shared code asks only what the interfaces declare, so a system can define its gauges at run time."""

from types import SimpleNamespace

import pytest

from characters.models.possessions import Possession
from combats.forms.tools import AdjustForm
from combats.forum.reading.phrasebook import Entry, Phrasebook
from combats.narration.lines import plain
from combats.narration.narrator import Narrator
from combats.systems.presenter import Presenter
from combats.systems.registry import PRESENTERS
from equipment.paliers.spells import PaliersSchool
from rpgcombat.rules import codec, commands, odds
from rpgcombat.rules.registry import KEYS
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Action, Condition, Fighter, Gauge, Profile, State
from rpgcombat.rules.system import System


class NinjaProfile(Profile, frozen=True, kw_only=True):
    maxima: dict[str, int]


class Ninja(Fighter, kw_only=True):
    pools: dict[str, int]

    @property
    def status(self):
        return "standing"


def ninja(chakra):
    gauges = {"life": 10, "chakra": chakra}
    return NinjaProfile(max_hp=10, maxima=gauges, start=Condition(gauges=gauges))


class Ninjas(System):
    """No gauge is an attribute, and a profile has no spells, items or weapon."""

    key = name = "ninjas"
    state_type, action_type = State, Action
    condition = aims_at = has_room = check = chance = propose = play_turn = resume_turn = set_effect = None

    def improvise(self, state, level, hp, dice):
        return ninja(50)

    def enlist(self, fighter_id, name, side, profile):
        return Ninja(id=fighter_id, name=name, side=side, profile=profile, hp=10, pools=dict(profile.maxima))

    def gauges(self, fighter):
        return [Gauge(key, value, fighter.profile.maxima[key]) for key, value in fighter.pools.items()]

    def store_gauge(self, fighter, key, value):
        fighter.pools[key] = value
        fighter.hp = fighter.pools["life"]

    def menu(self, state, fighter, before=()):
        return [Action(do="cast", spell="clone")]


class NinjaPhrasebook(Phrasebook):
    system = Ninjas()


class NinjaPresenter(Presenter):
    system, narrator, phrasebook = NinjaPhrasebook.system, Narrator, NinjaPhrasebook()
    effect_name = chips = None

    def unit(self, state, gauge):
        return gauge.title()


PRESENTER = NinjaPresenter()
SYSTEM = PRESENTER.system


def run(state, command):
    return commands.execute(SYSTEM, state, command, QuickRoller())


@pytest.fixture
def state():
    return run(codec.new_state(SYSTEM, {}), commands.Join("Iruka", "Leaf", ninja(8), veiled=True))[0]


def test_every_rule_system_has_a_presenter_in_the_same_order():
    assert tuple(PRESENTERS) == KEYS


def test_the_gm_adjusts_a_gauge_that_is_no_attribute(state):
    form = AdjustForm({"chakra_change": "-3"}, PRESENTER, state, fighter=state.fighter(1))
    assert form.is_valid()

    state, events = run(state, form.command())

    assert state.fighter(1).pools == {"life": 10, "chakra": 5}
    [line] = PRESENTER.narrate(events, state, 1, gm=True)
    assert "5 Chakra" in plain(line.sentence).replace("\u00a0", " ")


def test_health_is_the_first_gauge_whatever_its_key(state):
    narrator = Narrator(PRESENTER, state, gm=True)

    assert narrator.amount(1, 3)[:2] == ("heal", "+3\u00a0Life")
    assert narrator.amount(1, 3, "chakra").kind == "magic"


def test_a_refresh_lowers_such_a_gauge_and_its_start(state):
    profile = commands.refreshed(SYSTEM, state, 1, ninja(6))

    state, _ = run(state, commands.Refresh(1, profile))

    assert state.fighter(1).pools == profile.start.gauges == {"life": 10, "chakra": 6}


def test_a_veil_covers_such_a_gauge_in_the_odds(state):
    assert odds.without_secrets(SYSTEM, state, viewer=2).fighter(1).pools["chakra"] == 50


def test_the_reader_and_the_summary_need_no_spells_weapon_or_blows(state):
    phrasebook, fighter = PRESENTER.phrasebook_for(state), state.fighter(1)

    assert phrasebook.entries(state, fighter) == [Entry(Action(do="cast", spell="clone"), "clone")]
    assert phrasebook.wielded(state, fighter, ()) == []
    assert (list(PRESENTER.blows([])), PRESENTER.whereabouts(state)) == ([], {})


def test_a_bag_can_hold_a_row_with_no_kind_and_no_summary():
    held = SimpleNamespace(item=PaliersSchool(name="Feu"))

    assert (Possession.is_gear.fget(held), Possession.summary.fget(held)) == (False, "")
