"""The line that a player ends their post with."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from rpgcombat.community.names import tidy
from rpgcombat.rules.state import Action, Fighter

from .phrasebook import SUPPLIES
from .reader import read
from .results import Answer, Queue
from .roster import Roster

# A zero-width space keeps these from being a tag, a smiley, a mention or a strike.
_MARKUP = re.compile(r"[\[:@~](?=\S)")


def own_line(roster: Roster, fighter: Fighter, actions: Sequence[Action], language: str) -> str:
    """Nothing if it would not be read back as these very actions, as when two names differ only by a sign."""
    queue = comparable(roster, fighter, actions)
    clauses = []
    for action, run in groupby(queue):
        clause, times = _clause(roster, fighter, action, language), len(list(run))
        clauses += [f"{clause} ×{times}"] if 1 < times < 10 and action.target else [clause] * times
    line = _MARKUP.sub("\\g<0>\u200b", f"{fighter.name} {', '.join(clauses)}")
    # A name may look like the start of a quote or of a header.
    for wording in (line, f"Action : {line}"):
        findings = read(wording, roster).findings
        if [(one.doubt, one.answers) for one in findings] == [(None, [Answer(fighter.id, queue)])]:
            return wording
    return ""


def comparable(roster: Roster, fighter: Fighter, actions: Sequence[Action]) -> Queue:
    """The actions as the reader would give them: oneself by id, any text on one line."""
    queue = []
    for action in actions:
        texts = {aside.sets for aside in roster.phrasebook.asides if aside.value is None} | {"text"}
        fields = {name: _quotable(getattr(action, name)) for name in texts}
        aimed = roster.phrasebook.system.aims_at(roster.state, fighter, action)
        queue.append(replace(action, target=action.target or (fighter.id if aimed else 0), **fields))
    return tuple(queue)


def _quotable(text: str) -> str:
    return tidy(text).replace("«", "“").replace("»", "”").replace("\u200d", "").replace("\ufe0f", "")


def _clause(roster: Roster, fighter: Fighter, action: Action, language: str) -> str:
    phrasebook = roster.phrasebook
    verb = phrasebook.verb_for(action)
    words = [verb.written(language), phrasebook.complement(fighter, action)]
    if action.do == "free":
        words.append(f"« {action.text} »")
    if action.target not in (0, fighter.id) or (action.target and phrasebook.kind(action) not in SUPPLIES):
        words += ["→", roster.state.fighter(action.target).name]
    written = set(verb.sets)
    for aside in phrasebook.asides:
        value = getattr(action, aside.sets)
        if value and action.do in aside.does and aside.sets not in written and aside.value in (None, value):
            words += [aside.written(language), "" if aside.value else f"« {value} »"]
            written.add(aside.sets)
    return " ".join(word for word in words if word)
