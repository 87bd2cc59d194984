"""The columns and checks that every system's sheets share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar, Generic, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from equipment import staging
from equipment.rulebooks import Rulebook
from equipment.rulesets import Ruleset
from equipment.spreadsheets.catalogue import checked
from equipment.spreadsheets.cells import is_nothing
from equipment.spreadsheets.columns import Column, LeftAlone, field_column
from equipment.spreadsheets.grids import brief
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Guesses
from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from ..facts import Facts
from ..forms.figures import FiguresForm
from ..models.character import Character, Figures
from ..models.figures import FixedFigures
from ..models.own_fields import OwnField, OwnValue
from .gauges import check_against_sheet, gauge_columns, with_gauges
from .own_fields import OwnCell, other_loot_column, own_column

Sheet = TypeVar("Sheet", bound=FixedFigures)

HP = ("PV", "PDV", "vie", "points de vie", "santé", "hit points", "health", "life")
_OWN_COLUMNS = ("name", "owner", "xp", "other_loot", "retired")


def _player_column() -> Column:
    @cache
    def everyone() -> tuple[dict[str, Member], Guesses]:
        members = {member.folded_name: member for member in Member.objects.all()}
        return members, Guesses({key: member.username for key, member in members.items()})

    def read(text: str) -> Member | LeftAlone | None:
        members, guesses = everyone()
        member = members.get(fold(text)) or members.get(fold(text).removeprefix("@"))
        if member or is_nothing(text):
            return member
        warning = _("“{name}” has no account yet.").format(name=brief(text))
        advice = _(
            "Sheets are imported without the players who have no account. Once they have one, "
            "choose it on the sheet, or import a file with two columns, Name and Player."
        )
        return LeftAlone(warning + guesses.about(text), advice)

    synonyms = ("joueur", "joueuse", "joueur/joueuse", "joueur(se)", "pseudo", "membre", "compte", "member")
    hint = _("The pseudonym of the player's account.")
    return Column(
        "owner",
        pgettext_lazy("spreadsheet", "player"),
        read,
        lambda row: str(row.owner or ""),
        synonyms,
        hint,
    )


class Move(NamedTuple):
    """What a line does to the part of a sheet that the forum limits."""

    line: int
    pk: int
    name: str
    before: Facts
    after: Facts


def _stage_own_values(character: Character, cells: list[OwnCell]) -> None:
    values = {one.field_id: one for one in character.own_values.all()}
    for field, text in cells:
        values.setdefault(field.pk, staging.new(OwnValue(character=character, field=field))).text = text
    staging.hold(character, "own_values", (one for one in values.values() if one.text))


class SheetColumns(ABC):
    """The columns of a system's characters, or of its monsters, and how a row of them is staged."""

    model: type[Figures]
    shown_with: ClassVar[tuple[str, ...]] = ()
    """What the columns show and change, from the statistics model."""

    def __init__(self, *, monsters: bool, ruleset: Ruleset | None = None) -> None:
        self.monsters, self.rulebook = monsters, Rulebook(self.model.SYSTEM, ruleset)

    @abstractmethod
    def figure_columns(self) -> list[Column]:
        """All but the name, the player, the level, XP, other loot, retirement and the forum's own fields."""

    @abstractmethod
    def stage_figures(self, character: Character, values: Values, is_new: bool) -> None:
        """The level and those columns, in memory only. Raises ValidationError, by column key."""

    def check(self, row: Character | None, values: Values) -> None:  # noqa: B027
        """Before the row is changed. Raises ValidationError, by column key."""

    def limited(self, character: Character) -> Facts:
        """What it has of the things that the forum limits: see `SheetSystem.check_limits`."""
        return {}

    def over_limits(self, moves: Sequence[Move]) -> Iterator[tuple[int, ValidationError]]:
        """The lines that would take more than there is, once every line has given up its own."""
        return iter(())

    def lock_limits(self) -> None:  # noqa: B027
        """Whoever else would gain such a thing waits."""

    def figure(self, name: str, *synonyms: str, label: object = "") -> Column:
        return field_column(self.model, name, *synonyms, of=self.model.relation(), label=label)

    def columns(self) -> list[Column]:
        nouns = (
            ("monstre", "monster", "créature")
            if self.monsters
            else ("personnage", "perso", "PJ", "character")
        )
        columns = [
            field_column(
                Character, "name", *nouns, *(f"{word} {noun}" for noun in nouns for word in ("nom", "name"))
            )
        ]
        if self.monsters:
            columns.append(self.figure("level"))
        else:
            columns += [
                _player_column(),
                self.figure("level"),
                field_column(Character, "xp", "expérience", "exp", "PX"),
            ]
        loot = [] if self.monsters else [other_loot_column()]
        own = map(own_column, OwnField.in_use())
        return [*columns, *self.figure_columns(), field_column(Character, "retired"), *loot, *own]

    def stage(self, character: Character, values: Values, is_new: bool) -> None:
        for name in values.keys() & _OWN_COLUMNS:
            setattr(character, name, values[name])
        character.clean_fields(exclude=["id", "owner", "ruleset"])
        self.stage_figures(character, values, is_new)
        _stage_own_values(character, [one for one in values.values() if isinstance(one, OwnCell)])


class FixedSheetColumns(SheetColumns, Generic[Sheet]):
    """For a `FixedFigures`. A subclass adds its other figures and its possessions."""

    model: type[Sheet]
    gauges: ClassVar[dict[str, tuple[str, ...]]]
    """With their synonyms."""

    @abstractmethod
    def own_columns(self) -> list[Column]: ...

    @abstractmethod
    def stage_possessions(self, sheet: Sheet, values: Values, is_new: bool) -> None:
        """And whatever else is not in a field of the statistics model."""

    def figure_columns(self) -> list[Column]:
        columns = []
        for gauge, synonyms in self.gauges.items():
            columns += gauge_columns(
                self.model, gauge, synonyms, of=self.model.relation(), whole=self.monsters
            )
        if self.monsters:
            columns.append(self.figure("natural_name", "attaque", "attack"))
            columns.append(self.figure("natural_dice", "dés", "dégâts", "dice", "damage"))
        return [*columns, *self.own_columns()]

    def stage(self, character: Character, values: Values, is_new: bool) -> None:
        figures = with_gauges(self.model, values, is_new)
        if not (is_new or self.monsters):
            check_against_sheet(self.model, character, figures)
        super().stage(character, figures, is_new)

    def stage_figures(self, character: Character, values: Values, is_new: bool) -> None:
        sheet = staging.new(self.model(character=character)) if is_new else self.model.of(character)
        former_dice = sheet.natural_dice
        fields = {field.name for field in self.model._meta.fields} & values.keys()
        if not self.monsters:
            fields |= {*self.model.GAUGES, *self.model.GAUGES.values()}
        checked(FiguresForm, sheet, sorted(fields), {name: values[name] for name in fields & values.keys()})
        sheet.settle()
        for field in self.model._meta.many_to_many:
            if field.name in values:
                staging.hold(sheet, field.name, values[field.name])
        self.stage_possessions(sheet, values, is_new)
        is_armed = any(held.slot == "weapon" for held in sheet.possessions.all())
        if sheet.natural_dice not in ("", former_dice) and is_armed:
            raise ValidationError({"natural_dice": _("Give a monster free dice or a weapon, not both.")})
        if sheet.natural_name and not sheet.natural_dice:
            raise ValidationError({"natural_dice": _("Give this attack its dice, or erase its name.")})
