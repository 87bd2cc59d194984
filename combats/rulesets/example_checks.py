"""Whether a ruleset's worked examples hold, in the reader's language."""

from dataclasses import dataclass
from functools import lru_cache

from equipment.custom.mistakes import explained, sentence
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents, example_runs, examples
from rpgcombat.rules.custom.cursor import Findings
from rpgcombat.rules.custom.example_runs import Played
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.system import SYSTEM

from ..narration.lines import Line
from ..systems.registry import presenter_for
from .catalogue import sound_ids


@dataclass(frozen=True)
class Verdict:
    rules: Rules
    run: example_runs.Verdict

    @property
    def label(self) -> str:
        return self.run.example.label

    @property
    def misses(self) -> list[str]:
        """A formula that fails is named. The example's own place is not."""
        return [
            sentence(one)
            if one.place[:1] == ("examples",) or one.code.startswith("example")
            else explained(self.rules.definitions, one)
            for one in self.run.misses
        ]

    @property
    def lines(self) -> list[Line]:
        return narrated(self.run.played) if self.run.played else []


def narrated(played: Played) -> list[Line]:
    return presenter_for(SYSTEM.key).narrate(played.events, played.state, played.state.round, gm=True)


@lru_cache(maxsize=16)
def verdicts(rules: Rules) -> list[Verdict]:
    found = examples.read(documents.read(rules.text), rules.definitions, Findings())
    return [Verdict(rules, example_runs.verdict(rules, one)) for one in found]


def verdicts_of(ruleset: Ruleset) -> list[Verdict]:
    """On the last draft that had no mistake."""
    return verdicts(sound_ids(ruleset).rules)
