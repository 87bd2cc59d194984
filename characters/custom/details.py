"""What the page of a sheet shows, in its ruleset's labels. The rules work out its formulas."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from equipment.custom.labels import maximum_label, row_summary, value_in_words
from equipment.custom.mistakes import sentence
from equipment.custom.rows import RowList
from equipment.custom.wording import Wording
from rpgcombat.community.names import fold
from rpgcombat.rules.custom.definitions import NEVER, Rule
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.scopes import Reckoning
from rpgcombat.rules.custom.sheets import fighter_of
from rpgcombat.rules.custom.state import Fighter, Held
from rpgcombat.rules.formulas.mistakes import FormulaError
from rpgcombat.rules.formulas.tree import Name

from ..details import Details, WorkedScore
from ..models.character import Character
from ..models.possessions import BAG
from .figures import stance_name
from .models import CustomPossession, CustomSheet
from .profiles import shown_profile


def details(character: Character) -> Details:
    sheet = character.custom
    rules, profile = sheet.ids.rules, shown_profile(sheet)
    lists = RowList.all_of(sheet.ruleset)
    books = [(rows.listed.label, sheet.known(rows)) for rows in lists if rows.is_known]
    held = Counter(profile.start.effects)
    own = {
        "worn": [_worn(sheet, rows) for rows in lists if rows.key in rules.gear],
        "books": [(label, [(row, row.summary_in(sheet.ids)) for row in known]) for label, known in books],
        "bag": sorted(
            (one for one in sheet.belongings() if one.slot == BAG), key=lambda one: fold(one.label)
        ),
        "has_bag": any(not rows.is_known for rows in lists),
        "effects": [(rules.effects[key], count) for key, count in held.items()],
        "stance": stance_name(rules, profile.stance) if rules.defences else "",
        "never_defends": profile.stance == NEVER,
    }
    stats = [stat for stat in rules.stats.values() if not stat.formula]
    return Details(
        scores=_scores(rules, fighter_of(profile)),
        figures=[(stat.label, value_in_words(rules, sheet.stat(stat.key))) for stat in stats],
        books=[(label, [row.name for row in known]) for label, known in books],
        own=own,
    )


def _worn(sheet: CustomSheet, slot: RowList) -> tuple[str, CustomPossession | None, str]:
    """An empty slot gives its fields' defaults."""
    if held := sheet.piece_in(slot):
        return slot.listed.label, held, held.summary
    return slot.listed.label, None, row_summary(sheet.ids.rules, slot.listed, {})


def _scores(rules: Rules, fighter: Fighter) -> list[WorkedScore]:
    """X9: a maximum knows no effect. The stats are as the next combat will start, with the lasting ones."""
    scores = [
        _worked(rules, fighter, maximum_label(gauge.label), gauge.maximum, "")
        for gauge in rules.gauges.values()
        if gauge.maximum and gauge.maximum.formula.names
    ]
    fighter.effects = [Held(key) for key in fighter.profile.start.effects]
    return scores + [
        _worked(rules, fighter, stat.label, stat.formula, key)
        for key, stat in rules.stats.items()
        if stat.formula
    ]


@dataclass(frozen=True, kw_only=True)
class _Working(Wording):
    """Each name is followed by its value: "20 + 3 × Agility 5"."""

    fighter: Fighter

    def _name(self, name: Name) -> str:
        try:
            value = value_in_words(self.rules, Reckoning(self.rules, 0).scope(self.fighter).own(name))
        except FormulaError:
            value = "?"
        return f"{super()._name(name)} {value}"


def _worked(rules: Rules, fighter: Fighter, label: str, rule: Rule, stat: str) -> WorkedScore:
    """`stat` is its key, or nothing for a maximum."""
    working, scope = _Working(rules, fighter=fighter).number(rule), Reckoning(rules, 0).scope(fighter)
    try:
        plain = scope.work(rule)
        total = scope.stat(stat) if stat else scope.rounded(plain)
    except FormulaError as error:
        return WorkedScore(label, "?", f"{working} · {sentence(error.mistake)}")
    if stat and total != plain:
        working = _("{working}, changed by a lasting effect").format(working=working)
    return WorkedScore(label, value_in_words(rules, total), working)
