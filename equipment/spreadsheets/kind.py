"""What each kind of spreadsheet offers. Reading, previewing and exporting need nothing more."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from ..rulebooks import Rulebook
from ..rulesets import Ruleset
from .columns import Column

Values = Mapping[str, Any]
"""A row's cells once read, by column key, without those that change nothing."""
Line = tuple[Any, Values]
"""The row that a line changes, or None for a new one, and its values."""


class SpreadsheetKind(ABC):
    identity: ClassVar[tuple[str, ...]] = ("name",)
    """The columns that tell which row a line is about."""
    for_gms: ClassVar[bool] = False

    def __init__(self, system: str, slug: str, noun: object, ruleset: Ruleset | None = None) -> None:
        self.rulebook = Rulebook(system, ruleset)
        self.key = f"{self.rulebook.key}-{slug}"
        self.system_name = self.rulebook.name
        self.noun = noun

    @property
    def title(self) -> str:
        return str(capfirst(str(self.noun)))

    def __str__(self) -> str:
        return _("{system}: {kind}").format(system=self.system_name, kind=self.noun)

    def list_url(self) -> str:
        """Where to see what was imported."""
        meta = self.rows().model._meta
        return reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")

    def open_to(self, member: Member) -> bool:
        return member.is_staff or (self.for_gms and member.may_run_combats)

    @abstractmethod
    def columns(self) -> list[Column]:
        """Made anew for each file, since they remember the catalogue's names."""

    @abstractmethod
    def rows(self) -> QuerySet[Model]:
        """With all that the columns show."""

    def in_order(self) -> Sequence[Model]:
        return sorted(self.rows(), key=lambda row: (fold(str(row)), row.pk))

    def template_rows(self) -> Sequence[Model]:
        """The rows that a blank template names, for a kind to which none can be added."""
        return []

    def caution(self, row: Any) -> str:
        """A warning for a line that changes `row`, if it may only share its name by chance."""
        return ""

    def undone(self, row: Any) -> str:
        """A warning if the line just written to `row` has undone newer work."""
        return ""

    def consequences(self, changed: Sequence[Any]) -> list[str]:
        """Warnings about the rest of the site, once every line is written."""
        return []

    def check_together(self, lines: Sequence[Line]) -> Iterable[tuple[int, ValidationError]]:
        """Errors that only show among several lines, each with its line's place. Nothing is written yet."""
        return ()

    @abstractmethod
    def prepare(self, row: Any, values: Values, author: Member | None) -> Callable[[], object]:
        """A function that writes `values` to `row`, or to a new one, and returns its primary key.

        Either step may raise `ValidationError`, by column key. Every line is prepared before any is written.
        """
