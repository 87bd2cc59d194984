"""What each kind of spreadsheet offers. Reading, previewing and exporting need nothing more."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from ..rows import tables_of
from ..rulebooks import Rulebook
from ..rulesets import Ruleset
from .columns import Column

AT_ONCE = 200
"""How many rows are in memory together."""

Values = Mapping[str, Any]
"""A row's cells once read, by column key, without those that change nothing."""


class SpreadsheetKind(ABC):
    identity: ClassVar[tuple[str, ...]] = ("name",)
    """The columns that tell which row a line is about."""
    identity_fields: ClassVar[tuple[str, ...]] = ("name",)
    """Where a stored row has what those columns show."""
    for_gms: ClassVar[bool] = False
    limit: object = ""
    """A sentence, if the site holds fewer rows than a file may."""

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
        """With all that the columns show, and every list that a line may change."""

    def in_order(self) -> Iterable[Model]:
        """A few at a time, since each comes with its possessions."""
        names = sorted((fold(name), pk) for name, pk in self.rows().values_list("name", "pk"))
        for start in range(0, len(names), AT_ONCE):
            keys = [pk for _name, pk in names[start : start + AT_ONCE]]
            yield from filter(None, map(self.rows().in_bulk(keys).get, keys))

    def template_rows(self) -> Sequence[Model]:
        """The rows that a blank template names, for a kind to which none can be added."""
        return []

    def caution(self, row: Any) -> str:
        """A warning for a line that changes `row`, if it may only share its name by chance."""
        return ""

    @abstractmethod
    def batch(self, author: Member | None) -> "Batch":
        """Made anew for each file."""


class Batch(ABC):
    """One file's changes. Nothing before `lock` may write, or open a transaction.

    With no author, it is `rpgcombat import`: whoever runs the server may import anything.
    """

    def __init__(self, kind: SpreadsheetKind, author: Member | None) -> None:
        self.kind, self.author = kind, author
        self._planned_on = self._read_basis()

    @abstractmethod
    def stage(self, line: int, row: Any, values: Values) -> Model:
        """`row`, or a new one, with `values`: see `equipment.staging`. Raises ValidationError, by column."""

    def keep(self, line: int, row: Any) -> list[str]:
        """The row that was just staged is new or changed, and will be written. Returns warnings."""
        return []

    def faults(self) -> Iterable[tuple[int, ValidationError]]:
        """Errors that only show among several lines, each with its line."""
        return ()

    def consequences(self) -> list[str]:
        """Warnings about the rest of the site."""
        return []

    def basis(self) -> list[QuerySet[Model]]:
        """The plan is outdated as soon as any of these rows changes: by default, its system's catalogue."""
        return tables_of(self.kind.rulebook.system)

    def _read_basis(self) -> list[object]:
        """As the database gives them, which is several times faster than making models."""
        with connection.cursor() as cursor:
            queries = (rows.order_by("pk").query.sql_with_params() for rows in self.basis())
            return [cursor.execute(*query).fetchall() for query in queries]

    def lock(self, keys: Sequence[int]) -> None:
        """The rows to change, in the order that combats lock sheets. Raises ValidationError."""
        if ruleset := self.kind.rulebook.ruleset:
            newest = Ruleset.objects.filter(pk=ruleset.pk, newest=ruleset.newest_id)
            if not newest.select_for_update(no_key=True).values_list("pk"):
                raise ValidationError(_("A new version of the rules was published a moment ago. Try again."))
        rows = self.kind.rows().model._base_manager.filter(pk__in=keys).order_by("pk")
        list(rows.select_for_update(no_key=True).values_list("pk"))

    def check_author(self) -> None:
        """Under the lock, since a role can be withdrawn while a file is checked. Raises PermissionDenied."""
        if self.author and not self.author.is_still_staff():
            raise PermissionDenied(_("Only staff can do this."))

    def is_current(self) -> bool:
        return self._read_basis() == self._planned_on

    def finish(self) -> None:  # noqa: B027
        """Once the rows are written, and still under the lock."""
