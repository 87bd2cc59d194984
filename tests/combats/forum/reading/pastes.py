"""Reading a paste against the rosters of tests/posts/, with the outcome in a few words."""

import tomllib
from pathlib import Path

from combats.forum.reading.reader import read
from combats.forum.reading.roster import Roster
from rpgcombat.rules import codec, scenario_runs

POSTS = Path(__file__).parents[3] / "posts"
FILES = {"paliers": "roster.toml", "memtis": "memtis.toml", "kiukuni": "kiukuni.toml"}


def cases_in(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))["cases"]


def roster(system="paliers", **known):
    return Roster(system, scenario_runs.starting_state(scenario_runs.read(POSTS / FILES[system])), **known)


def words(state, answer):
    """ "Brann: attack Loup A, use Potion"."""

    def one(action):
        keys = codec.dump(action)
        target = keys.pop("target", 0)
        name = [state.fighter(target).name] if target not in (0, answer.fighter) else []
        return " ".join([*map(str, keys.values()), *name])

    return f"{state.fighter(answer.fighter).name}: {', '.join(map(one, answer.actions))}"


def outcome(paste, against=None, is_html=False):
    """Each proposal in words, and "Brann?" for a question about Brann."""
    against = against or roster()
    state = against.state
    return [
        f"{state.fighter(one.fighter).name if one.fighter else ''}?"
        if one.doubt
        else words(state, one.answers[0])
        for one in read(paste, against, is_html=is_html).findings
    ]


def answers(paste, against=None):
    against = against or roster()
    [question] = [one for one in read(paste, against).findings if one.doubt]
    return [words(against.state, answer) for answer in question.answers]


def phpbb(*posts):
    """A page, from pairs of an author and a text."""
    return "".join(
        f"Re: Les loups du col\nMessage par {author} » 03 mars 2026, 21:0{number % 10}\n{text}\nHaut\n"
        for number, (author, text) in enumerate(posts)
    )
