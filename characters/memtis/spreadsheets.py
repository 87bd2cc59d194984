"""The columns of a Memtis sheet."""

from django.core.exceptions import ValidationError
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.kinds import Kind
from equipment.memtis.items import MemtisFamily, MemtisItem
from equipment.memtis.labels import SCORE_NAMES
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary, read_list
from rpgcombat.community.names import fold

from ..models.character import Character
from ..spreadsheets.entries import once_each, read_rating, stage_ratings
from ..spreadsheets.sheets import HP
from ..spreadsheets.slots import SlotColumns
from .models import MemtisMastery, MemtisSheet

_ADJUSTMENTS = {"passive": _("{score}: passives"), "override": _("{score}: set value")}


def _masteries_column() -> Column:
    families = Vocabulary.of_rows(MemtisFamily.objects)

    def read(text: str) -> list[MemtisMastery]:
        rated = read_list(text, lambda entry: read_rating(entry, families))
        return once_each([MemtisMastery(family=family, bonus=bonus) for family, bonus in rated], "family")

    def show(character: Character) -> str:
        return families.join(sorted(map(str, character.memtis.masteries.all()), key=fold))

    hint = _("Such as: Épées 10, Dagues 5")
    return Column(
        "masteries", pgettext_lazy("spreadsheet", "masteries"), read, show, ("maîtrises d’armes",), hint
    )


class MemtisColumns(SlotColumns[MemtisSheet]):
    model, items = MemtisSheet, MemtisItem
    gauges = {"hp": HP}
    slots = (Kind.WEAPON, Kind.ARMOUR)
    shown_with = ("possessions__item", "masteries__family", "spells", "states")

    def own_columns(self) -> list[Column]:
        return [
            *map(self.figure, ("strength", "agility")),
            self.figure("constitution", "con"),
            self.figure("magic", "mag"),
            self.figure("mental", "men"),
            *map(self.figure, ("actions", "survival", "search")),
            self.slot_column(Kind.WEAPON, "arme principale"),
            self.slot_column(Kind.ARMOUR),
            self.bag_column(),
            _masteries_column(),
            self.figure("spells"),
            self.figure("states", "états"),
            self.figure("stance", "consigne", "défense", "standing order"),
            *(
                self.figure(f"{prefix}_{score}", label=format_lazy(label, score=name))
                for prefix, label in _ADJUSTMENTS.items()
                for score, name in SCORE_NAMES.items()
            ),
            *([] if self.monsters else [self.figure("dead", "mort", "décès")]),
        ]

    def check(self, row: Character | None, values: Values) -> None:
        borne = row.memtis.states.all() if row else ()
        for state in values.get("states", ()):
            if not state.lasting and state not in borne:
                raise ValidationError({"states": _("“{name}” is not a lasting state.").format(name=state)})

    def stage_possessions(self, sheet: MemtisSheet, values: Values, is_new: bool) -> None:
        super().stage_possessions(sheet, values, is_new)
        if "masteries" in values:
            stage_ratings(sheet, "masteries", (one for one in values["masteries"] if one.bonus))
