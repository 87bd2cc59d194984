"""The templates that a ruleset starts from: valid, alike in both languages, and good games."""

import re
from functools import cache
from itertools import product

import pytest
from django.core.exceptions import ValidationError
from msgspec import to_builtins
from msgspec.structs import replace

from characters.custom.profiles import profile_of
from characters.custom.starters import TEMPLATES, start_from
from combats.forum.reading import reader
from combats.forum.reading.roster import Roster
from rpgcombat.community.models import Forum
from rpgcombat.rules.custom import documents, keys
from rpgcombat.rules.custom.forecasts import QUICK, Aim, outcome_chances
from rpgcombat.rules.custom.scenario import Scenario
from rpgcombat.rules.custom.state import Use
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.scenario_runs import starting_state
from rpgcombat.rules.simulation import Simulation

every_template = pytest.mark.parametrize("key", TEMPLATES)
every_language = pytest.mark.parametrize("language", ["fr", "en"])


@every_template
@every_language
def test_a_template_starts_an_unpublished_ruleset_whose_sheets_can_fight(db, key, language):
    forum = Forum.current()
    forum.language = language
    forum.save()
    ruleset = start_from(key, None)
    assert (ruleset.template, ruleset.is_published) == (key, False)
    assert ruleset.name == TEMPLATES[key].document(language)["name"]
    characters = list(ruleset.characters.all())
    assert sum(one.is_monster for one in characters) >= 3 <= sum(not one.is_monster for one in characters)
    assert all(profile_of(one).max_hp > 0 for one in characters)


def test_a_template_can_be_used_twice_but_a_name_only_once(db):
    assert [start_from("chakra", None).name for _ in range(2)] == ["Ninjas", "Ninjas 2"]
    assert start_from("chakra", None, "Konan").name == "Konan"
    with pytest.raises(ValidationError):
        start_from("d20", None, "konan")


@cache
def scenario(key, language):
    """The sample combat."""
    template = TEMPLATES[key]
    fighters = [
        replace(
            sheet, name=f"{name.title()} {'B' * copy}".strip(), side="foes" if sheet.is_monster else "party"
        )
        for name, sheet in template.sheets(language).items()
        for copy in range(sheet.foes if sheet.is_monster else 1)
    ]
    text = documents.write(template.document(language))
    return Scenario(system="custom", ruleset_text=text, fighters=fighters)


@cache
def tally(key, language, fights):
    simulation = Simulation(SYSTEM, starting_state(scenario(key, language)), QuickRoller(1))
    for _ in range(fights):
        simulation.play()
    return simulation.tally


def shape(part):
    """All but its words."""
    if isinstance(part, dict):
        return [shape(one) for key, one in part.items() if key not in ("label", "help", "verbs", "name")]
    if isinstance(part, list | tuple):
        return [shape(one) for one in part]
    return re.sub(r"\b[^\W\d][\w ]*\b", "word", part) if isinstance(part, str) else part


@every_template
def test_both_languages_have_the_same_figures_and_play_alike(key):
    template = TEMPLATES[key]
    assert shape(template.document("fr")) == shape(template.document("en"))
    french, english = (
        {name: shape(to_builtins(one)) for name, one in template.sheets(language).items()}
        for language in ("fr", "en")
    )
    assert french == english
    assert tally(key, "fr", 20) == tally(key, "en", 20)


@every_template
def test_the_sample_party_usually_wins_in_a_few_rounds(key):
    played = tally(key, "fr", 100)
    assert played.wins["party"] >= 70
    assert 3 <= sum(rounds * count for rounds, count in played.lengths.items()) / played.fights <= 8
    assert played.failures == 0


@every_template
def test_every_outcome_can_happen_in_the_sample_combat(key):
    state = starting_state(scenario(key, "fr"))
    rules, met = state.ruleset, set()
    for actor, target in product(state.fighters, repeat=2):
        for action in rules.actions.values():
            for entry in actor.profile.entries(action).values() if action.entries else [None]:
                aim = Aim(rules, 1, actor, target, Use(action=action.key, entry=entry, input=1))
                met |= {(action.key, index) for index in outcome_chances(aim, QUICK).results}
    assert met == {(key, index) for key, one in rules.actions.items() for index in range(len(one.outcomes))}


@every_template
@every_language
def test_keys_follow_labels_and_every_move_has_help_and_verbs(key, language):
    document = TEMPLATES[key].document(language)
    for section in (*keys.NAMES, *keys.MOVES):
        for own_key, one in document.get(section, {}).items():
            assert own_key == keys.key_for(one["label"], section)
            assert all(
                name == keys.key_for(field["label"], "fields")
                for name, field in one.get("fields", {}).items()
            )
            assert section not in keys.MOVES or (one["help"] and one["verbs"])


@every_template
@every_language
def test_the_verbs_that_the_rules_page_offers_are_read_in_a_post(key, language):
    state = starting_state(scenario(key, language))
    roster, party, foe = Roster("custom", state), state.fighters[:3], state.fighters[-1]
    for action in state.ruleset.actions.values():
        actor = next(one for one in party if not action.entries or one.profile.entries(action))
        entry = next(iter(actor.profile.entries(action).values())).name if action.entries else ""
        target = f"→ {foe.name}" if action.target == "enemy" else ""
        for verb in action.verbs:
            post = f"{actor.name} {verb} {entry} {'2' if action.input else ''} {target}"
            read = [
                one.answers[0].actions[0].do for one in reader.read(post, roster).findings if not one.doubt
            ]
            assert read == [action.key], post
