"""The columns and checks that every system's sheets share."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from equipment.spreadsheets.catalogue import checked
from equipment.spreadsheets.cells import is_nothing
from equipment.spreadsheets.columns import Column, LeftAlone, field_column
from equipment.spreadsheets.grids import brief
from equipment.spreadsheets.kind import SpreadsheetKind, Values
from equipment.spreadsheets.vocabulary import did_you_mean
from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from ..history import recording
from ..models.character import Character
from ..models.figures import Figures, FiguresForm
from .gauges import gauge_columns, with_gauges

HP = ("PV", "PDV", "vie", "points de vie", "santé", "hit points", "health", "life")
_OWN_COLUMNS = ("name", "owner", "xp", "retired")


def _player_column() -> Column:
    members = {member.folded_name: member for member in Member.objects.all()}
    pseudonyms = {key: member.username for key, member in members.items()}

    def read(text: str) -> Member | LeftAlone | None:
        member = members.get(fold(text)) or members.get(fold(text).removeprefix("@"))
        if member or is_nothing(text):
            return member
        warning = _("“{name}” has no account yet.").format(name=brief(text))
        advice = _(
            "Sheets are imported without the players who have no account. Once they have one, "
            "choose it on the sheet, or import a file with two columns, Name and Player."
        )
        return LeftAlone(warning + did_you_mean(text, pseudonyms), advice)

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


class SheetKind(SpreadsheetKind):
    """A system's characters, or its monsters. Its subclass adds its own figures and its possessions."""

    for_gms = True
    system: ClassVar[str]
    model: ClassVar[type[Figures]]
    gauges: ClassVar[dict[str, tuple[str, ...]]]
    """With their synonyms."""
    shown_with: ClassVar[tuple[str, ...]]
    """What the columns fetch, from the statistics model."""

    def __init__(self, *, monsters: bool) -> None:
        self.monsters = monsters
        if monsters:
            super().__init__(self.system, "monsters", pgettext_lazy("spreadsheet", "monsters"))
        else:
            super().__init__(self.system, "characters", pgettext_lazy("spreadsheet", "characters"))

    def own_columns(self) -> list[Column]:
        raise NotImplementedError

    def store_possessions(self, sheet: Any, values: Values, is_new: bool) -> None:
        """And whatever else is not in a field of the statistics model."""
        raise NotImplementedError

    def figure(self, name: str, *synonyms: str, label: object = "") -> Column:
        return field_column(self.model, name, *synonyms, of=self.system, label=label)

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
        for gauge, synonyms in self.gauges.items():
            columns += gauge_columns(self.model, gauge, synonyms, of=self.system, whole=self.monsters)
        if self.monsters:
            columns.append(self.figure("natural_name", "attaque", "attack"))
            columns.append(self.figure("natural_dice", "dés", "dégâts", "dice", "damage"))
        return [*columns, *self.own_columns(), field_column(Character, "retired")]

    def list_url(self) -> str:
        return reverse("characters:bestiary" if self.monsters else "characters:list")

    def rows(self) -> QuerySet[Character]:
        sheets = Character.objects.filter(system=self.system, is_monster=self.monsters)
        paths = (f"{self.system}__{path}" for path in self.shown_with)
        return sheets.select_related("owner", self.system).prefetch_related(*paths)

    def caution(self, row: Character) -> str:
        if not row.approved:
            found = _("“{name}” is a player's sheet that awaits approval.")
        elif row.key and not row.is_monster:
            found = _("“{name}” is a sample sheet.")
        elif row.key and not row.revision:
            found = _("“{name}” is a monster of the starter bestiary.")
        else:
            return ""
        advice = _(
            "This row changes it, and it keeps whatever the file does not give. "
            "To have two sheets, rename one."
        )
        return f"{found.format(name=row.name)} {advice}"

    def prepare(self, row: Character | None, values: Values, author: Member | None) -> Callable[[], Any]:
        def write() -> Any:
            character = Character(pk=row.pk if row else None, system=self.system, is_monster=self.monsters)
            with recording(character, author, cause="import"):
                if row:
                    character.refresh_from_db()
                    if character.revision != row.revision:
                        raise ValidationError(_("This sheet was changed a moment ago. Try again."))
                self._write(character, with_gauges(self.model, values, is_new=not row))
            return character.pk

        return write

    def _write(self, character: Character, values: Values) -> None:
        is_new = character.pk is None
        for name in values.keys() & _OWN_COLUMNS:
            setattr(character, name, values[name])
        character.full_clean(validate_unique=False)
        character.save()
        sheet: Any = self.model() if is_new else character.figures
        sheet.character = character
        fields = {field.name for field in self.model._meta.fields} & values.keys()
        if not self.monsters:
            fields |= {*self.model.GAUGES, *self.model.GAUGES.values()}
        checked(
            FiguresForm, sheet, sorted(fields), {name: values[name] for name in fields & values.keys()}
        ).save()
        for field in self.model._meta.many_to_many:
            if field.name in values:
                listed = getattr(sheet, field.name)
                if is_new:
                    listed.add(*values[field.name])
                else:
                    listed.set(values[field.name])
        self.store_possessions(sheet, values, is_new)
        if sheet.natural_dice and sheet.possessions.filter(slot="weapon").exists():
            raise ValidationError({"natural_dice": _("Give a monster free dice or a weapon, not both.")})
        if sheet.natural_name and not sheet.natural_dice:
            raise ValidationError({"natural_dice": _("Give this attack its dice, or erase its name.")})
