from pathlib import Path

import pytest
from django.utils import translation

from combats.narration.lines import plain
from combats.systems.registry import PRESENTERS, presenter_for
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.events import COMMON_EVENTS

SCENARIOS = Path(__file__).parents[2] / "scenarios"


def told(path, language="en"):
    run = scenario_runs.run(scenario_runs.read(path))
    with translation.override(language):
        lines = presenter_for(run.scenario.system).narrate(run.events, run.state, 1, gm=True)
    return [" | ".join(map(plain, [line.sentence, *line.working])).replace("\u00a0", " ") for line in lines]


@pytest.mark.parametrize("system", PRESENTERS)
def test_every_kind_of_event_has_its_sentence(system):
    presenter = presenter_for(system)
    kinds = [event.__struct_config__.tag for event in COMMON_EVENTS + presenter.system.event_types]
    assert [kind for kind in kinds if not hasattr(presenter.narrator, f"on_{kind}")] == []


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_die_of_every_worked_paliers_fight_is_shown(language):
    for path in (SCENARIOS / "paliers").glob("*.toml"):
        text = " ".join(told(path, language))
        faces = [face for rolled in scenario_runs.read(path).dice.values() for face in rolled]
        assert [face for face in set(faces) if text.count(f"[{face}]") < faces.count(face)] == [], path.name


def test_a_result_is_a_sentence_with_its_dice_and_modifiers_beneath():
    path = SCENARIOS / "paliers" / "p11-factors-round-once-on-each-side-of-armour.toml"
    assert told(path)[:2] == [
        "Aude lands a critical hit on Loup: −5 HP. | To hit [6] [6] = 12, threshold 4 | "
        "Damage 29 | Critical × 2 | Mini ÷ 5, rounded to 11 | Armour 4, leaving 7 | "
        "Sleep × 1.5 | Protect ÷ 2, rounded to 5",
        "Loup is no longer under Sleep.",
    ]
    assert told(path, "fr")[0] == (
        "Aude porte un coup critique à Loup : −5 PV. | Toucher [6] [6] = 12, seuil 4 | "
        "Dégâts 29 | Critique × 2 | Minimum ÷ 5, arrondi à 11 | Armure 4, reste 7 | "
        "Morphée × 1,5 | Carapace ÷ 2, arrondi à 5"
    )


@pytest.mark.parametrize("system", PRESENTERS)
def test_every_refused_action_of_the_worked_fights_is_named(system):
    lines = [
        line for path in (SCENARIOS / system).glob("*.toml") for line in told(path) if "cannot do" in line
    ]
    assert lines
    assert [line for line in lines if "declared: " not in line] == []
