"""A ruleset's characters and monsters as spreadsheets, with its labels for headers."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from equipment import staging
from equipment.custom.labels import maximum_label
from equipment.custom.rows import CustomRow, RowList, ids_of
from equipment.custom.spreadsheets import labels_and_keys, read_choice
from equipment.spreadsheets import cells
from equipment.spreadsheets.columns import Column, LeftAlone, amount
from equipment.spreadsheets.grids import Shown
from equipment.spreadsheets.headers import with_own_columns
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary
from rpgcombat.community.names import tidy
from rpgcombat.rules.custom.definitions import Gauge, Stat
from rpgcombat.rules.custom.ids import Ids

from ..models.character import Character
from ..spreadsheets.entries import BAG_SYNONYMS, counted, read_bag
from ..spreadsheets.gauges import read_gauge
from ..spreadsheets.named_gear import HINT, Named, only_gear, read_named, show_named
from ..spreadsheets.sheets import HP, SheetColumns
from . import figures
from .models import CustomSheet
from .staging_lines import piles_of, stage_line

_WORKED_OUT = gettext_lazy("The rules work it out, so it is not imported.")


class CustomColumns(SheetColumns):
    """The key of a column that the ruleset gives is its kind and its own key, such as `stat:force`."""

    model = CustomSheet
    shown_with = ("possessions__item", "spells")

    @cached_property
    def lists(self) -> list[RowList]:
        assert self.rulebook.ruleset
        return RowList.all_of(self.rulebook.ruleset)

    @cached_property
    def ids(self) -> Ids:
        assert self.rulebook.version
        return ids_of(self.rulebook.version)

    def columns(self) -> list[Column]:
        every = super().columns()
        own = [one for one in every if ":" in one.key]
        start = every.index(own[0])
        return with_own_columns(every[:start], own, every[start + len(own) :])

    def figure_columns(self) -> list[Column]:
        rules = self.ids.rules
        return [
            *(column for gauge in rules.gauges.values() for column in self._gauge(gauge)),
            *map(self._stat, rules.stats.values()),
            *(_slot(rows) for rows in self.lists if rows.key in rules.gear),
            *(_book(rows) for rows in self.lists if rows.is_known),
            *self._bag(),
            *self._effects(),
            *self._stance(),
        ]

    def _gauge(self, gauge: Gauge) -> Iterator[Column]:
        key, is_carried = gauge.key, not (gauge.start or self.monsters)
        names = (key, gauge.label, *(HP if key == self.ids.rules.health else ()))
        tops = tuple(f"{name} {word}" for name in names for word in ("max", "total"))
        out_of = ("max", "total", *tops)
        if is_carried:
            hint = _("Such as 87/121. On a new sheet, one number alone is a full gauge.")
            hint = _("Its present value. Left empty on a new sheet, it is full.") if gauge.maximum else hint
            show = partial(_gauge_value, key)
            yield Column(f"gauge:{key}", gauge.label, amount(read_gauge), show, names, hint, out_of=out_of)
        label, synonyms = maximum_label(gauge.label), tops if is_carried else (*tops, *names)
        if gauge.maximum:
            yield Column(
                f"worked:{key}", label, lambda text: LeftAlone(), None, synonyms, _WORKED_OUT, out_of=out_of
            )
        else:
            yield Column(
                f"max:{key}",
                label,
                amount(lambda text: read_gauge(text)[-1]),
                lambda row: row.custom.given_maximum(key),
                synonyms,
                after=(f"gauge:{key}",) if is_carried else (),
                short=("max",) if is_carried else (),
                out_of=out_of,
            )

    def _stat(self, stat: Stat) -> Column:
        if stat.formula:
            return Column(
                f"worked:{stat.key}", stat.label, lambda text: LeftAlone(), None, (stat.key,), _WORKED_OUT
            )

        def show(row: Character) -> Shown:
            value = row.custom.stat(stat.key)
            if isinstance(value, str):
                return tidy(stat.choices[value])
            return value if isinstance(value, int) else figures.as_typed(value)

        read: Callable[[str], object] = read_choice(stat.choices) if stat.choices else amount(cells.number)
        hint = ", ".join(stat.choices.values()) or figures.bounds_in_words(self.ids.rules, stat)
        return Column(f"stat:{stat.key}", stat.label, read, show, (stat.key,), hint)

    def _bag(self) -> Iterator[Column]:
        if not (carried := [rows for rows in self.lists if not rows.is_known]):
            return
        names = Vocabulary.of_rows(carried[0].ruleset.rows.filter(of__in=[rows.id for rows in carried]))

        def read(text: str) -> Named:
            item, own_name = read_named(text, names.get, names, listed=True)
            if own_name and not self.ids.key_of("gear", item.of):
                raise only_gear(item)
            return Named(item, own_name)

        def show(row: Character) -> str:
            piles = piles_of(row.custom).items()
            return names.join(
                counted(show_named(one.own_name, one.item.name, names), count) for one, count in piles
            )

        hint = _("Items and spare gear, such as “Potion ×3”.")
        synonyms = (
            *BAG_SYNONYMS,
            *(rows.listed.label for rows in carried if rows.key not in rows.ids.rules.gear),
        )
        yield Column("bag", gettext_lazy("Bag"), lambda text: read_bag(text, read), show, synonyms, hint)

    def _effects(self) -> Iterator[Column]:
        if not (labels := {key: one.label for key, one in self.ids.rules.effects.items() if one.lasting}):
            return
        names = labels_and_keys(labels)

        def read(text: str) -> Counter[str]:
            return read_bag(text, names.get)

        def show(row: Character) -> str:
            held = ((label, row.custom.stacks(key)) for key, label in labels.items())
            return names.join(counted(tidy(label), stacks) for label, stacks in held if stacks)

        hint = ", ".join(labels.values())
        yield Column("effects", gettext_lazy("Lasting effects"), read, show, ("effets", "états"), hint)

    def _stance(self) -> Iterator[Column]:
        rules = self.ids.rules
        if not rules.defences:
            return
        labels: dict[str, Any] = {
            **figures.STANCES,
            **{key: one.label for key, one in rules.defences.items()},
        }
        names = Vocabulary([(name, key) for key, label in labels.items() for name in (label, key)])
        yield Column(
            "stance",
            gettext_lazy("default standing order"),
            lambda text: names.get_or_none(text) or LeftAlone(),
            lambda row: tidy(figures.stance_name(rules, row.custom.stance_in(self.ids))),
            ("consigne", "consigne de défense", "standing order"),
            ", ".join(map(str, labels.values())),
        )

    def stage_figures(self, character: Character, values: Values, is_new: bool) -> None:
        sheet = staging.new(CustomSheet(character=character)) if is_new else character.custom
        stage_line(sheet, self.lists, values, is_new)


def _gauge_value(key: str, row: Character) -> int:
    return next(gauge.value for gauge in row.custom.gauges() if gauge.key == key)


def _slot(rows: RowList) -> Column:
    names: Vocabulary[CustomRow] = Vocabulary.of_rows(rows.rows())

    def read(text: str) -> Named:
        if cells.holds_nothing(text):
            return Named(names.find(text))
        return Named(*read_named(text, names.get, names))

    def show(row: Character) -> str:
        held = row.custom.piece_in(rows)
        return show_named(held.own_name, held.item.name, names) if held else ""

    return Column(f"gear:{rows.key}", rows.listed.label, read, show, (rows.key,), HINT)


def _book(rows: RowList) -> Column:
    names: Vocabulary[CustomRow] = Vocabulary.of_rows(rows.rows())

    def show(row: Character) -> str:
        return names.join(one.name for one in row.custom.known(rows))

    hint = _("Names, with commas between them.")
    return Column(f"known:{rows.key}", rows.listed.label, names.get_all, show, (rows.key,), hint)
