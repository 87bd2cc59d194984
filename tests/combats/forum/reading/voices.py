"""Scores the reader on a file of tests/posts/voices/, whose posts are invented and model-labelled."""

from collections import defaultdict

from combats.forum.reading.reader import read
from combats.forum.reading.roster import Roster
from rpgcombat.rules import codec, scenario_runs

from .pastes import POSTS, cases_in, phpbb


def score(name):
    """The names of the cases, by outcome. A file is for the roster of the same name, if there is one."""
    own = POSTS / f"{name}.toml"
    scenario = scenario_runs.read(own if own.exists() else POSTS / "roster.toml")
    roster = Roster(scenario.system, scenario_runs.starting_state(scenario))
    outcomes = defaultdict(list)
    for case in cases_in(POSTS / "voices" / f"{name}.toml"):
        outcomes[_outcome(roster, case)].append(case["name"])
    return outcomes


def _outcome(roster, case):
    findings = read(phpbb((case["by"], case["text"])), roster).findings
    proposals = [finding.answers[0] for finding in findings if not finding.doubt]
    actions = [_plain(roster, keys) for answer in proposals for keys in _keys(roster, answer)]
    stances = [answer.stance for answer in proposals if answer.stance]
    if not any(one.fighter and roster.state.fighter(one.fighter).name == case["by"] for one in findings):
        return "passed over"
    if actions not in ([], [_plain(roster, keys) for keys in case.get("actions", [])]):
        return "misread"
    if stances not in ([], [case.get("stance")]):
        return "misread"
    if "actions" not in case:
        return "rightly asked"
    whole = actions and len(proposals) == len(findings) and bool(stances) == ("stance" in case)
    return "read" if whole else "asked"


def _keys(roster, answer):
    fighter = roster.state.fighter(answer.fighter)
    for action in roster.phrasebook.for_scenario(roster.state, fighter, answer.actions):
        target = {"target": roster.state.fighter(action.target).name} if action.target else {}
        yield {"by": fighter.name, **codec.dump(action), **target}


def _plain(roster, keys):
    """Without what goes without saying: oneself, an area spell's target, the weapon's first way to strike."""
    areas = {entry.name for one in roster.interpreters.values() for entry in one.entries if entry.area}
    implied = {"target": keys.get("target") if keys.get("spell") in areas else keys["by"], "strike": "Taille"}
    return {key: value for key, value in keys.items() if implied.get(key) != value}
